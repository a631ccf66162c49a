"""The HTML pages: each is one file, needs no network and runs no script."""
