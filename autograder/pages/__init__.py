"""The HTML pages: each is one file and needs no network. Only the marking page has a script."""
