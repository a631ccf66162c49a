"""Grades what is new or changed: read, repair, execute, score, record, feedback."""

import errno
import hashlib
import json
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc
from sqlalchemy.exc import DatabaseError
from tqdm import tqdm

from autograder.course import records
from autograder.course.folders import Lab
from autograder.course.gradebook import LabBook, Marks
from autograder.course.settings import Grading
from autograder.course.standing import Standing, standings, submission_digest
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.judging.grading import Prepared, conclude, prepare
from autograder.judging.pools import Pool, checks_digest, open_pool
from autograder.judging.score import Scored
from autograder.pages.feedback import refresh_feedback
from autograder.submission.reading import EXCHANGE_FILES, Unusable, digest, read_folder

COMMENTED = "changed after it was commented on"


@dataclass
class Outcome:
    standings: list[Standing]
    graded: list[str]
    unchanged: list[str]


@dataclass
class _Running:
    student: str
    digest: str
    prepared: Prepared
    exchange_files: dict[str, bytes]
    handed_in: datetime | None


def grade(
    lab: Lab,
    students: list[str],
    *,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    feedback: bool = True,
) -> Outcome:
    with lab.course.lock(), lab.course.gradebook() as book:
        batch = _Batch(LabBook(book, lab), feedback)
        due = [student for student in students if not batch.is_up_to_date(student) or force]
        if due:
            with open_pool(batch.limits, jobs, scheduler) as pool:
                batch.run(due, pool)
        found = [s for s in standings(batch.book, batch.digests) if s.student in students]
        for standing in found if feedback else ():
            refresh_feedback(lab, standing.student, standing.marks, standing.record)
        return Outcome(found, batch.graded, [student for student in students if student not in due])


def accept(lab: Lab, students: list[str]) -> None:
    """Lift these students' flags. Do it before grading, so that anything new sets them again."""
    with lab.course.lock(), lab.course.gradebook() as gradebook:
        book = LabBook(gradebook, lab)
        if without := set(students) - set(book.marks()):
            raise UserError(f"There is no result to accept for {', '.join(sorted(without))}.")
        for student in students:
            book.flag(student, False)


class _Batch:
    def __init__(self, book: LabBook, feedback: bool) -> None:
        self.book, self.lab, self.feedback = book, book.lab, feedback
        self.settings = Grading.of(self.lab.course.config)
        self.limits = self.settings.limits()
        decisive = (self.lab.digest(), checks_digest(), self.limits, book.due)
        self.tests = hashlib.sha256(repr(decisive).encode()).hexdigest()
        self.marked = set(book.marks())
        self.digests: dict[str, str] = {}
        self.graded: list[str] = []

    def is_up_to_date(self, student: str) -> bool:
        record = records.load(self.lab, student)
        has_result = student in self.marked and self.lab.notebook("autograded", student).is_file()
        if not has_result or record.problem or record.tests != self.tests:
            return False
        self.digests[student] = submission_digest(self.lab, student)
        return record.submission == self.digests[student]

    def run(self, students: list[str], pool: Pool) -> None:
        """Keep just enough in flight to fill the pool, so that memory stays flat."""
        waiting = students[::-1]
        running: dict[Future, _Running] = {}
        with tqdm(
            total=len(students), desc=self.lab.name, unit="submission", disable=None, leave=False
        ) as bar:
            while waiting or running:
                while waiting and len(running) < 2 * pool.size:
                    student = waiting.pop()
                    if not self.attempt(student, self.start, student, pool, running):
                        bar.update()
                for future in pool.finished(list(running)) if running else ():
                    one = running.pop(future)
                    self.attempt(one.student, self.finish, one, future)
                    bar.update()

    def attempt(self, student: str, stage: Callable[..., None], *args: object) -> bool:
        """Trouble with one submission is that student's. Trouble with the machine stops the run."""
        try:
            stage(*args)
            return True
        except Unusable as problem:
            self.set_aside(student, str(problem))
        except (UserError, DatabaseError):
            raise
        except Exception as error:
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise
            self.set_aside(student, f"grading it failed with {type(error).__name__}: {error}")
        return False

    def start(self, student: str, pool: Pool, running: dict[Future, _Running]) -> None:
        files = read_folder(self.lab.path("submitted", student))
        self.digests[student] = digest(files)
        prepared = prepare(
            self.lab.package,
            files,
            limits=self.limits,
            secrets=self.secrets(),
            allow_uncontained=self.settings.allow_uncontained,
        )
        exchange_files = {name: files[name] for name in EXCHANGE_FILES if name in files}
        one = _Running(student, self.digests[student], prepared, exchange_files, _timestamp(files))
        running[pool.submit(prepared.job)] = one

    def secrets(self) -> list[str]:
        course = self.lab.course
        exchange = (course.config.Exchange.get(name) for name in ("root", "cache"))
        return [str(Path(folder).resolve()) for folder in (course.root, *exchange) if folder]

    def finish(self, one: _Running, future: Future) -> None:
        lab, student = self.lab, one.student
        scored = conclude(one.prepared, future.result())
        before = records.load(lab, student)
        marks = (
            self.book.marks(student).get(student, Marks()) if student in self.marked else Marks()
        )
        changed = {name for name, old in before.answers.items() if scored.answers.get(name) != old}
        attention, flagged = _attention(scored, changed, before, marks, one.digest)
        if before.submission:
            records.save(lab, student, replace(before, submission=""))
        notebook = scored.notebook(lab.template)
        write_whole(lab.notebook("autograded", student), json.dumps(notebook))
        for name, content in one.exchange_files.items():
            write_whole(lab.path("autograded", student) / name, content)
        self.book.record(student, scored, changed, flagged, one.handed_in)
        record = records.Record(
            one.digest,
            self.tests,
            "",
            attention,
            scored.repairs,
            scored.answers,
            scored.mistakes,
        )
        records.save(lab, student, record)
        self.graded.append(student)
        if self.feedback:
            refresh_feedback(lab, student, self.book.marks(student)[student], record, scored.cells)

    def set_aside(self, student: str, problem: str) -> None:
        """Any earlier result stays as it is."""
        before, now = records.load(self.lab, student), submission_digest(self.lab, student)
        self.digests[student] = now
        self.book.enrol(student)
        if (before.submission, before.problem) != (now, problem):
            self.book.flag(student)
        records.save(self.lab, student, replace(before, submission=now, problem=problem))


def _timestamp(files: dict[str, bytes]) -> datetime | None:
    try:
        text = files.get("timestamp.txt", b"").decode("utf-8-sig").strip()
        return parse_utc(text) if text else None
    except (ValueError, OverflowError):
        raise Unusable("timestamp.txt does not hold a date and time") from None


def _attention(
    scored: Scored, changed: set[str], before: records.Record, marks: Marks, submission: str
) -> tuple[list[str], bool]:
    """The reasons for a person to look, and whether the submission is to be flagged for them.

    A flag that the instructor lifted stays lifted until there is news. One that they set stays set.
    """
    reasons = scored.attention + [
        f"`{name}` {COMMENTED}" for name in sorted(changed & marks.comments.keys())
    ]
    if marks.flagged:
        reasons += [
            old for old in before.attention if old.endswith(COMMENTED) and old not in reasons
        ]
    is_news = submission != before.submission or not set(reasons) <= set(before.attention)
    by_instructor = marks.flagged and not (before.attention or before.problem)
    return reasons, by_instructor or (bool(reasons) and (is_news or marks.flagged))
