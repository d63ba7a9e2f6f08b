"""From a table to a reading of it: what each column is for, and how its cells are written."""
