"""One module for each command. `autograder.cli` finds them here.

A module has `add_arguments` and `run`, whose docstring is the command's help. It imports what it
needs inside `run`, as imports take seconds.
"""
