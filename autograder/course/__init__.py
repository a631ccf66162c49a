"""A course on disk: its folders, gradebook and records, and where each student stands."""
