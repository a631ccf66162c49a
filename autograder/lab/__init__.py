"""Reads a lab: its cells, exercises, files and release."""
