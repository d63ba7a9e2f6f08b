"""Tables in, the same rows with predictions out. One path serves every interface."""
