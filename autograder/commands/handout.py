"""`handout`: a lab, ready for an LMS."""

import argparse
from pathlib import Path

from autograder.errors import UserError
from autograder.judging.judges import judges


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lab", help="for example 03_mcbagging")
    parser.add_argument("-o", "--out", type=Path, help="default: handouts/LAB.zip or LAB.ipynb")
    parser.add_argument(
        "--single-file",
        action="store_true",
        help="one notebook that needs no other file, for Colab",
    )


def run(args: argparse.Namespace) -> None:
    """Verify the released lab, and write it as a zip or as one notebook."""
    judges()  # Its imports run on another core during ours.
    from autograder.course.folders import Course
    from autograder.course.handouts import released_files, write_handout
    from autograder.course.verifying import verify
    from autograder.files import write_whole
    from autograder.platforms.single_file import single_file

    lab = Course.at(Path.cwd()).lab(args.lab)
    if args.single_file and not lab.is_lab:
        raise UserError(f"{lab.name} has no labkit folder. Only labs can be made a single file.")
    files = released_files(lab)
    print(findings := verify(lab), flush=True)
    if not findings.is_sound:
        raise UserError("No handout was written.")
    if args.single_file:
        path = args.out or lab.course.root / "handouts" / f"{lab.name}.ipynb"
        write_whole(path, single_file(lab.name, files))
    else:
        path = write_handout(lab, args.out)
    print(f"Wrote {path}")
