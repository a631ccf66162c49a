"""The instructor's side: courses, grading, feedback, and the way to and from an LMS."""
