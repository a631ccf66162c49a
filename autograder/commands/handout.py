"""`handout`: a lab, ready for an LMS."""

import argparse
from pathlib import Path

from autograder.errors import UserError
from autograder.judging.judges import judges


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lab", help="for example 03_mcbagging")
    parser.add_argument("-o", "--out", type=Path, help="default: handouts/LAB.zip")


def run(args: argparse.Namespace) -> None:
    """Verify the released lab, and write it as a zip for an LMS."""
    judges()  # Its imports run on another core during ours.
    from autograder.course.folders import Course
    from autograder.course.handouts import write_handout
    from autograder.course.verifying import verify

    lab = Course.at(Path.cwd()).lab(args.lab)
    print(findings := verify(lab), flush=True)
    if not findings.is_sound:
        raise UserError("No handout was written.")
    print(f"Wrote {write_handout(lab, args.out)}")
