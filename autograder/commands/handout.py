"""`handout`: a lab, ready for an LMS."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lab", help="for example 03_mcbagging")
    parser.add_argument("-o", "--out", type=Path, help="default: handouts/LAB.zip")


def run(args: argparse.Namespace) -> None:
    """Write the released lab as a zip, for an LMS."""
    from autograder.course.folders import Course
    from autograder.course.scaffold import write_handout

    print(f"Wrote {write_handout(Course.at(Path.cwd()).lab(args.lab), args.out)}")
