"""Each module's `run` makes the arrays that labkit ships under that module's name."""
