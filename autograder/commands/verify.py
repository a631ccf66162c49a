"""`verify`: an edited lab is sound."""

import argparse
from pathlib import Path

from autograder.judging.judges import judges


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lab", help="for example 03_mcbagging")


def run(args: argparse.Namespace) -> int:
    """Show that the reference earns everything, a blank nothing, and the release leaks nothing."""
    judges()  # Its imports run on another core during ours.
    from autograder.course.folders import Course
    from autograder.course.verifying import verify

    print(findings := verify(Course.at(Path.cwd()).lab(args.lab)))
    return 0 if findings.is_sound else 1
