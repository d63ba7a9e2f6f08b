"""`dwellmap bench`: speed and memory through each interface, on real processes."""
