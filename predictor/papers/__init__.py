"""The systems of the two CMCL 2022 papers, on the shared task's own files."""
