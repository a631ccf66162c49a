"""Brings a course that an earlier release made up to date, whenever it is opened."""

import sys

from autograder.course import replacing
from autograder.course.layout import Layout
from autograder.course.migration import config, labs


def migrate(course: Layout) -> None:
    config.use_whole_path(course)
    if not (replacing.unfinished(course) or labs.old(course) or config.missing(course)):
        return
    with course.lock():  # Look again, as whoever held it may have done the work.
        for lab in replacing.unfinished(course):
            replacing.finish(course, lab)
        config.complete(course)
        if old := labs.old(course):
            said = [line for lab in old for line in labs.migrate(course, lab)]
            print(labs.NEWS, *said, sep="\n", file=sys.stderr)
