"""Time grading and feedback for one simulated class: stock nbgrader, ours, and the floor.

The floor is the same answers and checks run bare in one warm process, divided by the cores.
Like stock nbgrader it has no stand-ins, so it charges a wrong helper's callers too.
Linux only, as it watches the grader's memory.
"""

import argparse
import os
import random
import shutil
import tempfile
import time
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from autograder.authoring.creating import make_course
from autograder.batch.demo import hand_in, random_answers
from autograder.course.course import Assignment, Course
from autograder.course.folders import CONFIG_FILE
from autograder.grades.gradebook import AssignmentBook
from autograder.lab import rehearsal
from autograder.lab.shipped import lab_names
from environment import ROOT
from timing import Cost, compile_checkout, cost_of

Scores = dict[str, dict[str, float]]
Answers = dict[str, dict[str, str]]
CORES = len(os.sched_getaffinity(0))
CHANCE_RIGHT = 0.7
STOCK_STUDENTS = 3  # Stock nbgrader grades one at a time, and takes long over each.
GRADE = "ensemble-labs grade"
STOCK_CONFIG = 'c = get_config()\nc.CourseDirectory.course_id = "ensemble-labs"\n'


def simulate(lab: Assignment, size: int) -> Answers:
    """Return a class in which no two students have the same answers."""
    rng, found = random.Random(0), list[dict[str, str]]()
    while len(found) < size:
        answers = random_answers(lab, rng, CHANCE_RIGHT)
        if answers not in found:
            found.append(answers)
    return {f"student{number:03}": answers for number, answers in enumerate(found, 1)}


def timed(lab: Assignment, command: str) -> Cost:
    return cost_of([*command.split(), lab.name], lab.course.root)


def recorded(lab: Assignment) -> Scores:
    tests = [name for e in lab.exercises if not e.is_written for name in e.cells]
    with lab.course.gradebook() as book:
        marks = AssignmentBook(book, lab).scorecards()
    return {student: {name: got.scores[name] for name in tests} for student, got in marks.items()}


def floor(lab: Assignment, answers: Answers) -> tuple[float, Scores]:
    worth = {name: points for e in lab.exercises for name, points in e.cells.items()}
    list(rehearsal.run_checks(lab.name, rehearsal.load(lab.name)))
    start, scores = time.perf_counter(), {}
    with threadpool_limits(1):
        for student, theirs in answers.items():
            verdicts = rehearsal.run_checks(lab.name, rehearsal.load(lab.name, theirs))
            scores[student] = {
                name: worth[name] if v.status == "passed" else 0 for name, v in verdicts
            }
    return (time.perf_counter() - start) / CORES, scores


def copy_of(lab: Assignment, name: str, answers: Answers) -> Assignment:
    folder = shutil.copytree(lab.course.root, lab.course.root.with_name(f"{lab.name}-{name}"))
    copy = Course.at(folder).assignment(lab.name)
    for student, theirs in answers.items():
        hand_in(copy, student, theirs)
    return copy


def differences(ours: Scores, other: Scores, students: Answers) -> int:
    """A student who is missing from either is an error."""
    return sum(ours[who][test] != other[who][test] for who in students for test in ours[who])


def compare(lab: Assignment, size: int) -> None:
    answers = simulate(lab, size)
    ours, serial = (copy_of(lab, name, answers) for name in ("ours", "serial"))
    few = dict(list(answers.items())[:STOCK_STUDENTS])
    stock = copy_of(lab, "stock", few)
    (stock.course.root / CONFIG_FILE).write_text(STOCK_CONFIG)
    steps = ("nbgrader autograde", "nbgrader generate_feedback")
    slow = sum(timed(stock, step).seconds for step in steps) / len(few)
    fast = timed(ours, GRADE).seconds / size
    alone = timed(serial, f"{GRADE} --jobs 1").seconds / size
    least, scores = floor(lab, answers)
    least /= size
    graded = recorded(ours)
    others = (recorded(stock), few), (recorded(serial), answers), (scores, answers)
    differ = ", ".join(str(differences(graded, *other)) for other in others)
    ratios = f"{slow / fast:.0f}× | {slow / alone:.0f}× | {fast / least:.2f}×"
    seconds = " | ".join(f"{each:.2f}" for each in (slow, fast, alone, least))
    print(f"| {lab.name} | {seconds} | {ratios} | {differ} |", flush=True)


def scale(lab: Assignment, size: int) -> None:
    for students in (size, 10 * size):
        answers = simulate(lab, students)
        copy = copy_of(lab, str(students), answers)
        first, again, least = timed(copy, GRADE), timed(copy, GRADE), floor(copy, answers)[0]
        each = f"{first.seconds / students:.2f} | {least / students:.2f}"
        rest = f"{first.peak_mb:.0f} | {again.seconds:.1f}"
        print(f"| {lab.name} | {students} | {each} | {rest} |", flush=True)


def profile(lab: Assignment, size: int) -> None:
    """Where the processor's time goes. A run with nothing to grade stands for start-up."""
    answers = simulate(lab, size)
    copy = copy_of(lab, "profile", answers)
    whole, idle = timed(copy, GRADE), timed(copy, GRADE)
    bare_work, grader = floor(lab, answers)[0] * CORES, whole.own_cpu - idle.own_cpu
    parts = (bare_work, whole.cpu - idle.cpu - grader - bare_work, grader, idle.cpu)
    cells = " | ".join(f"{1000 * part / size:.0f}" for part in parts)
    print(f"| {lab.name} | {cells} | {bare_work / whole.cpu:.0%} |", flush=True)


HEADERS = {
    compare: "Stock, s | grade, s | --jobs 1, s | Floor, s | Stock / grade | Stock / --jobs 1 "
    "| grade / floor | Test scores unlike grade's: stock, --jobs 1, floor",
    scale: "Students | grade, s | Floor, s | Grader's peak, MB | Re-run, s in all",
    profile: "Answers and checks, ms | Rest of the kernel, ms | Grader, ms | Start-up, ms | Share",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*", default=lab_names())
    parser.add_argument("--students", type=int, default=30)
    other = partial(parser.add_argument, dest="table", action="store_const", default=compare)
    other("--scale", const=scale, help="compare with ten times the students")
    other("--profile", const=profile, help="split the processor's time")
    args = parser.parse_args()
    compile_checkout(ROOT)
    print(f"For each submission, on {CORES} cores.\n| Lab | {HEADERS[args.table]} |")
    with tempfile.TemporaryDirectory() as folder:
        make_course(Path(folder, "course"), args.labs)
        for name in args.labs:
            args.table(Course.at(Path(folder, "course")).assignment(name), args.students)


if __name__ == "__main__":
    main()
