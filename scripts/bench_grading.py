"""Time grading and feedback for one simulated class: stock nbgrader, ours, and the floor.

The floor is the same answers and checks run bare in one warm process, divided by the cores.
Linux only, as it watches the grader's memory.
"""

import argparse
import compileall
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from threadpoolctl import threadpool_limits

from autograder import bare
from autograder.bank import samples
from autograder.course import CONFIG_FILE, Course, Lab
from autograder.grading.gradebook import LabBook
from autograder.labs import lab_names
from autograder.paths import PACKAGE
from autograder.scaffold import make_course
from autograder.simulate import hand_in, random_answers
from labkit import data

Scores = dict[str, dict[str, float]]
Answers = dict[str, dict[str, str]]
CORES = len(os.sched_getaffinity(0))
CHANCE_RIGHT = 0.7
STOCK_CONFIG = 'c = get_config()\nc.CourseDirectory.course_id = "ensemble-labs"\n'


def simulate(lab: Lab, size: int) -> Answers:
    """Distinct submissions. The one sample that predicts row by row would swamp every column."""
    rng, found = random.Random(0), list[dict[str, str]]()
    slow = {sample.code for sample in samples(lab.name) if sample.name == "row-by-row"}
    while len(found) < size:
        answers = random_answers(lab, rng, CHANCE_RIGHT)
        if answers not in found and not slow & set(answers.values()):
            found.append(answers)
    return {f"student{number:03}": answers for number, answers in enumerate(found, 1)}


def timed(lab: Lab, *commands: str) -> tuple[float, float]:
    """Seconds, and the peak memory in MB of the command's own process."""
    start, peak = time.perf_counter(), 0
    for command in commands:
        quiet = subprocess.DEVNULL
        process = psutil.Popen(
            [*command.split(), lab.name], cwd=lab.course.root, stdout=quiet, stderr=quiet
        )
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
        if process.returncode:
            sys.exit(f"`{command}` exited with {process.returncode}")
    return time.perf_counter() - start, peak / 2**20


def recorded(lab: Lab) -> Scores:
    tests = [name for e in lab.exercises if not e.is_written for name in e.cells]
    with lab.course.gradebook() as book:
        marks = LabBook(book, lab).marks()
    return {student: {name: one.scores[name] for name in tests} for student, one in marks.items()}


def floor(lab: Lab, answers: Answers) -> tuple[float, Scores]:
    worth = {name: points for e in lab.exercises for name, points in e.cells.items()}
    list(bare.run_checks(lab.name, bare.load(lab.name)))
    start, scores = time.perf_counter(), {}
    with threadpool_limits(1):
        for student, theirs in answers.items():
            verdicts = bare.run_checks(lab.name, bare.load(lab.name, theirs))
            scores[student] = {name: worth[name] * (v.status == "passed") for name, v in verdicts}
    return (time.perf_counter() - start) / CORES, scores


def copy_of(lab: Lab, name: str, answers: Answers) -> Lab:
    folder = shutil.copytree(lab.course.root, lab.course.root.with_name(f"{lab.name}-{name}"))
    copy = Course.at(folder).lab(lab.name)
    for student, theirs in answers.items():
        hand_in(copy, student, theirs)
    return copy


def compare(lab: Lab, size: int) -> None:
    answers = simulate(lab, size)
    stock, ours, serial = (copy_of(lab, name, answers) for name in ("stock", "ours", "serial"))
    (stock.course.root / CONFIG_FILE).write_text(STOCK_CONFIG)
    slow = timed(stock, "nbgrader autograde", "nbgrader generate_feedback")[0] / size
    fast = timed(ours, "ensemble-labs grade")[0] / size
    one = timed(serial, "ensemble-labs grade --jobs 1")[0] / size
    least, scores = floor(lab, answers)
    least /= size
    same = recorded(stock) == recorded(ours) == recorded(serial) == scores
    ratios = f"{slow / fast:.0f}× | {slow / one:.0f}× | {fast / least:.1f}×"
    print(
        f"| {lab.name} | {slow:.2f} | {fast:.2f} | {one:.2f} | {least:.2f} | {ratios} | {same} |",
        flush=True,
    )


def scale(lab: Lab, size: int) -> None:
    for students in (size, 10 * size):
        answers = simulate(lab, students)
        copy = copy_of(lab, str(students), answers)
        seconds, memory = timed(copy, "ensemble-labs grade")
        again, least = timed(copy, "ensemble-labs grade")[0], floor(lab, answers)[0]
        figures = f"{seconds / students:.2f} | {least / students:.2f} | {memory:.0f} | {again:.1f}"
        print(f"| {lab.name} | {students} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*", default=lab_names())
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--scale", action="store_true", help="compare with ten times the students")
    args = parser.parse_args()
    for package in (PACKAGE, Path(data.__file__).parent):
        compileall.compile_dir(package, quiet=1)
    print(f"Seconds a submission, on {CORES} cores.")
    if args.scale:
        print("| Lab | Students | grade | Floor | Grader's peak, MB | Re-run, s in all |")
    else:
        ratios = "Stock / grade | Stock / --jobs 1 | grade / floor"
        print(f"| Lab | Stock | grade | --jobs 1 | Floor | {ratios} | Same scores |")
    with tempfile.TemporaryDirectory() as folder:
        make_course(Path(folder, "course"), args.labs)
        for name in args.labs:
            (scale if args.scale else compare)(
                Course.at(Path(folder, "course")).lab(name), args.students
            )


if __name__ == "__main__":
    main()
