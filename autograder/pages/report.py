"""One page on the whole class, which tells the instructor what to teach again."""

import math
import statistics
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.folders import Lab
from autograder.course.gradebook import LabBook
from autograder.course.standing import Standing, standings
from autograder.files import write_whole
from autograder.lab.exercises import Exercise
from autograder.pages.render import render
from labkit.verdict import GENERIC

MOST_BARS = 26


@dataclass
class CommonMistake:
    exercise: Exercise
    name: str
    nudge: str
    students: list[Standing] = field(default_factory=list)


def write_report(lab: Lab, path: Path | None = None) -> Path:
    path = path or lab.course.root / "reports" / f"{lab.name}.html"
    with lab.course.gradebook() as book:
        everyone = standings(LabBook(book, lab))
    write_whole(path, report_page(lab, everyone))
    return path


def report_page(lab: Lab, everyone: list[Standing]) -> str:
    scored = [one for one in everyone if one.marks and one.state != "not graded yet"]
    coded = [exercise for exercise in lab.exercises if not exercise.is_written]
    earned = {exercise.name: [_score(one, exercise) for one in scored] for exercise in coded}
    totals = [sum(scores) for scores in zip(*earned.values())]
    most = sum(exercise.points for exercise in coded)
    mistakes = common_mistakes(lab, scored)
    return render(
        "report.html",
        lab=lab,
        scored=scored,
        most=most,
        median=statistics.median(totals) if totals else 0,
        bars=_histogram(totals, most),
        rates=[(e, sum(score >= e.points for score in earned[e.name])) for e in coded],
        mistakes=[mistake for mistake in mistakes if mistake.name not in GENERIC],
        unrecognised=[mistake for mistake in mistakes if mistake.name in GENERIC],
        having=lambda *states: [one for one in everyone if one.state in states],
    )


def _score(one: Standing, exercise: Exercise) -> float:
    return sum(one.marks.scores.get(name, 0) for name in exercise.cells) if one.marks else 0


def _histogram(totals: list[float], most: float) -> list[tuple[str, int]]:
    width = math.ceil((most + 1) / MOST_BARS)
    counts = Counter(int(min(total, most) // width) for total in totals)
    return [(f"{i * width}", counts[i]) for i in range(int(most // width) + 1)]


def common_mistakes(lab: Lab, scored: list[Standing]) -> list[CommonMistake]:
    """Commonest first. A student counts once, however many checks found the same mistake."""
    exercises = {exercise.name: exercise for exercise in lab.exercises}
    found: dict[tuple[str, str], CommonMistake] = {}
    for one in scored:
        theirs = {(m["exercise"], m["name"]): m["nudge"] for m in one.record.mistakes}
        for (exercise, name), nudge in theirs.items():
            if exercise in exercises:
                mistake = CommonMistake(exercises[exercise], name, nudge)
                found.setdefault((exercise, name), mistake).students.append(one)
    return sorted(found.values(), key=lambda mistake: -len(mistake.students))
