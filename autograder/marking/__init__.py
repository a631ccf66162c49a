"""Marking by hand: pages out to markers, their marks back in, and an instructor's overrides."""
