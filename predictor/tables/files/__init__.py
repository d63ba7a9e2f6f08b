"""From a file's bytes to a table: its sheet, encoding, separator and header row."""
