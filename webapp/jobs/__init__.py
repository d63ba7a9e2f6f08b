"""Jobs: how they are made, split into steps, stored and watched."""
