"""The error that a user can act on."""


class UserError(Exception):
    """Names what is wrong and what to do. The command line prints it with no traceback."""
