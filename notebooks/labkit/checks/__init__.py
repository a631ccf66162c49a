"""The visible checks. Every module here is found and loaded by `labkit.checking.registry`."""
