"""A student's files: reading them, finding the work in them, and repairing it."""
