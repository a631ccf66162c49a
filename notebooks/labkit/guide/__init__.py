"""Tells a student where they stand: which cell to run, why one stopped, and what is left to do."""
