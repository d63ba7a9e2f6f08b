"""Who is asking, and how much of the site they may take."""
