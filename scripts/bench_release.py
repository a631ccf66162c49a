"""Time `grade` against another checkout's, on a class that is all right and on a mixed one.

Each version makes its own course, and its own release is filled in with the same answers. The
last column counts the tests whose scores differ between the versions. Linux only.
"""

import argparse
import json
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

from autograder.batch.demo import answered, usual_samples
from autograder.files import write_whole
from autograder.lab.notebooks import notebook_bytes, read_notebook
from autograder.lab.rehearsal import reference_answers
from bench_grading import CHANCE_RIGHT
from environment import ROOT
from timing import Cost, compile_checkout, cost_of

Answers = dict[str, str]


class Version:
    """One checkout, and a course that it has made."""

    def __init__(self, checkout: Path, course: Path) -> None:
        self.command, self.course = str(checkout / ".venv" / "bin" / "ensemble-labs"), course
        compile_checkout(checkout)
        subprocess.run([self.command, "init", course], check=True, stdout=subprocess.DEVNULL)

    def grade(self, lab: str, students: list[Answers]) -> tuple[Cost, dict[str, float]]:
        """Return what it costs to grade these students in a copy of the course, and every score."""
        course = shutil.copytree(self.course, self.course.with_name("copy"))
        released = read_notebook(course / "release" / lab / f"{lab}.ipynb")
        for number, answers in enumerate(students, 1):
            # No two are the same text, so that nothing is gained by remembering one.
            numbered = {name: f"{code}\n# {number}" for name, code in answers.items()}
            path = course / "submitted" / f"student{number:03}" / lab / f"{lab}.ipynb"
            write_whole(path, notebook_bytes(answered(released, numbered)))
        cost = cost_of([self.command, "grade", lab], course)
        scores = {
            f"{record.stem} {test}": score
            for record in (course / "grading" / lab).glob("*.json")
            for test, score in json.loads(record.read_text())["scores"].items()
            if score is not None
        }
        shutil.rmtree(course)
        return cost, scores


def mixed_class(lab: str, size: int) -> list[Answers]:
    """Return answers from the bank, each right with the same chance."""
    rng, bank = random.Random(0), usual_samples(lab)

    def draw(exercise: str) -> str:
        right = rng.random() < CHANCE_RIGHT
        return rng.choice([s.code for s in bank if (s.exercise, s.right) == (exercise, right)])

    return [{name: draw(name) for name in reference_answers(lab)} for _ in range(size)]


def compare(versions: list[Version], lab: str, students: list[Answers], repeats: int) -> str:
    """Return the cells of one row of the table."""
    runs = [[version.grade(lab, students) for version in versions] for _ in range(repeats)]
    before, after = (min(cost for cost, _ in theirs) for theirs in zip(*runs))
    (_, old), (_, new) = runs[0]
    differ = sum(old[test] != new[test] for test in old.keys() & new.keys())
    ratios = f"{after.seconds / before.seconds:.2f} | {after.cpu / before.cpu:.2f}"
    return f"{before.seconds:.1f} | {after.seconds:.1f} | {ratios} | {differ}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="a checkout whose .venv is set up")
    parser.add_argument("labs", nargs="*", help="default: all that the other one has")
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--repeats", type=int, default=4, help="the quickest run counts")
    args = parser.parse_args()
    print("| Lab | Class | Other, s | This, s | Ratio | Ratio of processor time | Other scores |")
    with tempfile.TemporaryDirectory() as folder:
        other = Version(args.other.resolve(), Path(folder, "other"))
        versions = [other, Version(ROOT, Path(folder, "this"))]
        for lab in args.labs or sorted(path.name for path in (other.course / "source").iterdir()):
            right = [reference_answers(lab)] * args.students
            for kind, students in (("right", right), ("mixed", mixed_class(lab, args.students))):
                cells = compare(versions, lab, students, args.repeats)
                print(f"| {lab} | {kind} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
