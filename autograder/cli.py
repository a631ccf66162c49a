"""The `ensemble-labs` command. Each subcommand imports what it needs, as imports take seconds."""

import argparse
import atexit
import gc
import io
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.errors import UserError
from autograder.execution.launcher import launcher

if TYPE_CHECKING:
    from autograder.course import Lab

STOPPED, NEEDS_ATTENTION, INTERRUPTED = 1, 3, 130
FINISH = "Nothing is lost: run the same command again to finish."


def _lab(args: argparse.Namespace) -> "Lab":
    from autograder.course import Course

    return Course.at(Path.cwd()).lab(args.lab)


def start(args: argparse.Namespace) -> int:
    """Copy the labs to a workspace, never over your work, and open JupyterLab there."""
    from autograder.scaffold import make_workspace

    added = make_workspace(args.dir)
    print(f"Your labs are in {args.dir.resolve()}. New: {', '.join(added) or 'none'}.", flush=True)
    if args.no_launch:
        return 0
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    command = [sys.executable, "-m", "jupyterlab", *["--allow-root"] * is_root, *args.jupyter]
    command += [f"--{name}={value}" for name in ("port", "ip") if (value := getattr(args, name))]
    # This makes `python3` our own kernel, whatever else on the machine goes by that name.
    env = os.environ | {"JUPYTER_PREFER_ENV_PATH": "1"}
    os.chdir(args.dir)
    if os.name == "posix":
        os.execve(sys.executable, command, env)
    return subprocess.call(command, env=env)


def demo(args: argparse.Namespace) -> None:
    """Take a simulated class from release to grades, feedback and reports."""
    launcher()
    from autograder.demo import run_demo

    run_demo(args.dir)


def init(args: argparse.Namespace) -> None:
    """Make an nbgrader course with every lab ready to release, or add the labs that one lacks."""
    from autograder.scaffold import make_course

    added = make_course(args.dir)
    print(f"The course is in {args.dir.resolve()}. New: {', '.join(added) or 'none'}.")


def handout(args: argparse.Namespace) -> None:
    """Write the released lab as a zip, for an LMS."""
    from autograder.scaffold import write_handout

    print(f"Wrote {write_handout(_lab(args), args.out)}")


def import_(args: argparse.Namespace) -> None:
    """Put a Canvas or Moodle download, or one folder for each student, into submitted/."""
    from autograder.lms.importing import import_download

    print(import_download(_lab(args), args.zip))


def grade(args: argparse.Namespace) -> int:
    """Grade what is new or changed, and write feedback. Exits with 3 if anyone needs attention."""
    if not args.scheduler:
        launcher()  # Its imports run on another core during ours.
    from autograder.grading import batch
    from autograder.grading.summary import needing_attention, summary

    lab = _lab(args)
    students = lab.course.submitters(lab.name)
    if unknown := set(args.student or ()) - set(students):
        raise UserError(f"There is no submission of {lab.name} from {', '.join(sorted(unknown))}.")
    if not students:
        raise UserError(
            f"Nobody has submitted {lab.name}. Use `ensemble-labs import` or `nbgrader collect`."
        )
    if args.accept:
        batch.accept(lab, args.accept)
    wanted = sorted(set(args.student or students))
    outcome = batch.grade(lab, wanted, force=args.force, jobs=args.jobs, scheduler=args.scheduler)
    print(summary(lab, outcome))
    print(f"Feedback is in {lab.path('feedback', '<student>')}")
    return NEEDS_ATTENTION if needing_attention(outcome) else 0


def export(args: argparse.Namespace) -> None:
    """Write the scores as a CSV, or into the LMS's own sheet, and bundle the feedback."""
    from autograder.lms.exporting import export_lab

    print(export_lab(_lab(args), args.out, args.into, args.column, args.feedback))


def report(args: argparse.Namespace) -> None:
    """Write one HTML page on the class: scores, common mistakes, and who needs attention."""
    from autograder.pages.report import write_report

    print(f"Wrote {write_report(_lab(args), args.out)}")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(text)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="ensemble-labs", description="Labs on bagging and boosting.")
    top.add_argument("--version", action="version", version=version("ensemble-labs"))
    commands, add = top.add_subparsers(required=True, metavar="COMMAND"), {}
    for run in (start, demo, init, handout, import_, grade, export, report):
        command = commands.add_parser(
            run.__name__.rstrip("_"), help=run.__doc__, description=run.__doc__
        )
        command.set_defaults(run=run)
        add[run] = command.add_argument
        if run not in (start, demo, init):
            add[run]("lab", help="for example 03_mcbagging")
    add[start]("dir", type=Path, nargs="?", default="my-labs", help="default: my-labs")
    add[start]("--no-launch", action="store_true", help="only copy; other options go to JupyterLab")
    add[start]("--port", help="JupyterLab's port")
    add[start]("--ip", help="JupyterLab's address")
    add[demo]("dir", type=Path, nargs="?", default="demo-course", help="default: demo-course")
    add[init]("dir", type=Path)
    add[handout]("-o", "--out", type=Path, help="default: handouts/LAB.zip")
    add[import_]("zip", type=Path, help="the download, zipped or not")
    add[grade]("--jobs", type=_positive, help="submissions at once; default: one for each core")
    add[grade]("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler's workers")
    add[grade](
        "--student", action="append", metavar="ID", help="only this student; may be repeated"
    )
    add[grade](
        "--accept", action="append", metavar="ID", help="lift this student's flag; may be repeated"
    )
    add[grade]("--force", action="store_true", help="grade again even if nothing changed")
    add[export]("--into", type=Path, metavar="CSV", help="a Canvas gradebook or Moodle worksheet")
    add[export]("-o", "--out", type=Path, help="default: exports/LAB.csv")
    add[export]("--column", help="the header of the column to fill")
    add[export](
        "--feedback", type=Path, metavar="ZIP", help="also zip the feedback, named for the LMS"
    )
    add[report]("-o", "--out", type=Path, help="default: reports/LAB.html")
    return top


def _skip_needless_work() -> None:
    """Two costs that would be nearly a third of a run with nothing to grade."""
    # jsonschema builds this optional parser on import, for a format that notebooks do not use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    atexit.register(gc.freeze)  # Python would sweep every object of the libraries as it exits.


def main() -> int:
    _skip_needless_work()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every console can show every name.
    args, unknown = parser().parse_known_args()
    if unknown and args.run is not start:
        parser().error(f"unrecognized arguments: {' '.join(unknown)}")
    args.jupyter = unknown
    try:
        return args.run(args) or 0
    except KeyboardInterrupt:
        print(f"\nInterrupted. {FINISH}", file=sys.stderr)
        return INTERRUPTED
    except UserError as error:
        print(error, file=sys.stderr)
    except OSError as error:
        print(f"Stopped: {error}. {FINISH}", file=sys.stderr)
    except Exception as error:
        from sqlalchemy.exc import DatabaseError

        if not isinstance(error, DatabaseError):
            raise
        print(f"Stopped by the gradebook: {error.orig}. {FINISH}", file=sys.stderr)
    return STOPPED
