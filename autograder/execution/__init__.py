"""Runs a submission's code, contained and within limits. Nothing here can reach a course."""
