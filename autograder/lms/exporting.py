"""Takes final scores, and feedback, back to the LMS. A score that is not final is left out."""

from pathlib import Path

from autograder.course.folders import Lab
from autograder.course.gradebook import LabBook
from autograder.course.standing import Standing, standings
from autograder.course.upload import Upload
from autograder.errors import UserError, printable
from autograder.files import write_whole, write_zip
from autograder.lms.sheet import Sheet
from autograder.lms.tables import write_lab_table
from autograder.pages.feedback import refresh_feedback


def export_lab(
    lab: Lab, out: Path | None, into: Path | None, column: str | None, feedback: Path | None
) -> str:
    out = out or lab.course.root / "exports" / f"{lab.name}.csv"
    if column and not into:
        raise UserError("--column names a column of the sheet that --into gives.")
    paths = [path.resolve() for path in (out, into, feedback) if path]
    if len(set(paths)) < len(paths):
        raise UserError(
            "Give -o, --into and --feedback different files, so that your sheet is kept."
        )
    with lab.course.lock(), lab.course.gradebook() as book:
        everyone = standings(LabBook(book, lab))
        if into:
            sheet = Sheet(into, {one.student for one in everyone})
            lines = _fill(lab, everyone, sheet, column, out)
        else:
            write_lab_table(lab, everyone, out)
            blank = [f"{one.label}: {one.explanation}" for one in everyone if one.state != "graded"]
            lines = [
                f"Wrote {len(everyone) - len(blank)} total(s) to {out}",
                *_listed("Left blank", blank),
            ]
        if feedback:
            lines += _bundle(lab, everyone, feedback)
    return printable("\n".join(lines))


def _listed(heading: str, items: list[str]) -> list[str]:
    return [f"{heading}:", *(f"  {item}" for item in items)] if items else []


def _fill(
    lab: Lab, everyone: list[Standing], sheet: Sheet, asked: str | None, out: Path
) -> list[str]:
    column = sheet.column(lab.name, asked)
    maximum, mark = sheet.maximum(column) or lab.points, sheet.decimal_mark()
    ours = {one.student: one for one in everyone}
    rows = [(sheet.student(row), row) for row in sheet.body]
    if not any(student in ours for student, _ in rows):
        raise UserError(
            f"None of the ids in {sheet.path} is among this lab's students. Is it the sheet of "
            "another assignment, or was the download anonymous?"
        )
    filled, blank = 0, []
    for student, row in rows:
        one, old = ours.get(student), sheet.cell(row, column)
        if one and one.marks and one.state == "graded" and old.upper() != "EX":
            row += [""] * (column + 1 - len(row))
            row[column] = f"{one.marks.total * maximum / lab.points:.2f}".replace(".", mark)
            filled += 1
        else:
            why = one.explanation if one else "in the sheet only, with no submission here"
            why = "excused" if old.upper() == "EX" else why
            blank.append(
                f"{one.label if one else student}: {why}"
                + f" (the sheet's {old!r} stays)" * bool(old)
            )
    write_whole(out, sheet.encode())
    listed = {student for student, _ in rows}
    absent = [
        one.label for one in everyone if one.student not in listed and one.state != "did not submit"
    ]
    return [
        f"Filled {filled} score(s), out of {maximum:g}, into {sheet.rows[sheet.top][column]!r} of "
        f"{out}",
        *_listed("Left blank", blank),
        *_listed("Submitted, but not in the sheet", absent),
    ]


def _bundle(lab: Lab, everyone: list[Standing], path: Path) -> list[str]:
    pages, left_out = {}, []
    for one in everyone:
        page = lab.notebook("feedback", one.student).with_suffix(".html")
        if one.is_autograded:
            refresh_feedback(lab, one)
        if one.is_autograded and page.is_file():
            prefix = Upload.load(lab.path("submitted", one.student)).prefix or f"{one.student}/"
            pages[f"{prefix}{lab.name}_feedback.html"] = page.read_bytes()
        elif one.state != "did not submit":
            left_out.append(f"{one.label}: {one.explanation}")
    write_zip(path, pages)
    return [f"Wrote {len(pages)} feedback page(s) to {path}", *_listed("No feedback for", left_out)]
