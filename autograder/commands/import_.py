"""`import`: an LMS's download into the course."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lab", help="for example 03_mcbagging")
    parser.add_argument("zip", type=Path, help="the download, zipped or not")


def run(args: argparse.Namespace) -> None:
    """Put a Canvas or Moodle download, or one folder for each student, into submitted/."""
    from autograder.course.folders import Course
    from autograder.lms.importing import import_download

    print(import_download(Course.at(Path.cwd()).lab(args.lab), args.zip))
