"""From a download to the LMS's own sheet, and the class report. All the students are simulated."""

import csv
import io
import json
import zipfile

import pytest

from autograder.errors import UserError
from autograder.files import write_zip
from autograder.lms.exporting import export_lab
from autograder.lms.importing import import_download
from autograder.pages.report import write_report
from classroom import ADABOOST, grade, mark, notebook, partly_right, run

# 1 earns 23 + 5, and 2 earns 20 + 1. 3 awaits marks, 4 is unreadable, 5 is absent, 6 is unlisted.
WORKS = {
    1: notebook(why_descent="Mine."),
    2: partly_right(),
    3: partly_right(),
    4: None,
    6: notebook(),
}
CANVAS = """Student,ID,SIS User ID,Section,Quiz (7),Lab 1: AdaBoost (8),Current Score
    Points Possible,,,,10.00,100.00,(read only)
"01, Student",1,007,A,9.50,{},95.00
"02, Étudiant",2,008,A,EX,{},
=03,3,009,A,,,
"04, Student",4,010,A,,,
"05, Student",5,011,A,,,
"""
MOODLE = """Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 1,Student 01,Submitted,{},100.00,-,"Good, thanks"
Participant 2,Étudiant 02,Submitted,{},100.00,-,
Participant 3,Student 03,Submitted,,100.00,-,
Participant 4,Student 04,Submitted,,100.00,-,
Participant 5,Student 05,No submission,,100.00,-,
"""
SHEETS = {"Canvas": CANVAS, "Moodle": MOODLE}
PREFIXES = {
    "Canvas": "student0{0}_{0}_90{0}_",
    "Moodle": "<i>Student 0{0}_{0}_assignsubmission_file_/",
}


@pytest.fixture(scope="module", params=SHEETS)
def taught(request, new_course):
    lab, lms = new_course().lab(ADABOOST), request.param
    files = {
        PREFIXES[lms].format(n) + f"{ADABOOST}.ipynb": json.dumps(work).encode()
        for n, work in WORKS.items()
    }
    write_zip(lab.course.root / "download.zip", files)
    import_download(lab, lab.course.root / "download.zip")
    grade(lab)
    mark(lab, "1", "why_descent", 5)
    mark(lab, "2", "why_descent", 1, "Only for student 2.")
    return lab, lms


def fill(lab, sheet, column=None):
    into, out = lab.course.root / "sheet.csv", lab.course.root / "filled.csv"
    into.write_bytes(sheet.encode() if isinstance(sheet, str) else sheet)
    said = export_lab(lab, out, into, column, None)
    return out.read_bytes(), said


def test_sheet_is_filled_and_the_rest_are_listed(taught):
    lab, lms = taught
    (lab.course.root / "sheet.csv").write_bytes(SHEETS[lms].format("", "").encode())
    said = run(
        lab.course.root,
        "ensemble-labs",
        "export",
        ADABOOST,
        "--into",
        "sheet.csv",
        "-o",
        "out.csv",
        "--feedback",
        "back.zip",
    )
    assert (lab.course.root / "out.csv").read_bytes().decode() == SHEETS[lms].format(
        "100.00", "75.00"
    )
    for listed in (
        "): awaits manual marks",
        "): needs attention",
        "5: in the sheet only",
        "not in the sheet:\n  6 (",
    ):
        assert listed in said
    with zipfile.ZipFile(lab.course.root / "back.zip") as bundle:
        pages = {name: bundle.read(name).decode() for name in bundle.namelist()}
    assert list(pages) == [
        PREFIXES[lms].format(n) + f"{ADABOOST}_feedback.html" for n in (1, 2, 3, 6)
    ]
    assert ["Only for student 2." in page for page in pages.values()] == [False, True, False, False]


def with_delimiter(text, delimiter, mark="."):
    out = io.StringIO()
    rows = ([cell.replace(".", mark) for cell in row] for row in csv.reader(io.StringIO(text)))
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return out.getvalue()


FORMS = {
    "bom-and-crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "semicolons": lambda text: with_delimiter(text, ";").encode(),
    "decimal-commas": lambda text: with_delimiter(text, ";", ",").encode(),
    "quoted-decimal-commas": lambda text: with_delimiter(text, ",", ",").encode(),
    "tabs": lambda text: with_delimiter(text, "\t").encode(),
    "upper-case": lambda text: text.upper().encode(),
    "empty-rows": lambda text: text.replace("\n", "\n\n,,,,,,\n").encode(),
    "title-row": lambda text: f"Grades for lab 1,,,,,,\n\n{text}".encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_sheet_as_a_spreadsheet_saves_it(taught, form):
    lab, lms = taught
    assert fill(lab, FORMS[form](SHEETS[lms].format("", "")))[0] == FORMS[form](
        SHEETS[lms].format("100.00", "75.00")
    )


def test_translated_worksheet_needs_its_column_named(taught):
    sheet = "Kennung;Name;Bewertung;Bestwertung\nTeilnehmer/in1;Student 01;{};14,00\n"
    with pytest.raises(UserError, match="--column: 'Name', 'Bewertung'"):
        fill(taught[0], sheet.format(""))
    assert fill(taught[0], sheet.format(""), "bewertung")[0].decode() == sheet.format("14,00")


def test_sheet_with_no_maximum_gets_points_and_keeps_what_it_has(taught):
    sheet = f"Student,ID,{ADABOOST} (8)\na,1,EX\nb,2,{{}}\nc,3,12\n"
    filled, said = fill(taught[0], sheet.format("3"))
    assert filled.decode() == sheet.format("21.00") and "the sheet's '12' stays" in said


@pytest.mark.parametrize(
    "sheet, cause",
    [
        ("Student,ID,Quiz (7)\na,1,\n", "no column for 01_adaboost"),
        ("Student,ID,AdaBoost (7),AdaBoost again (8)\na,1,,\n", "more than one column"),
        ("Student,ID,Lab 1 (7)\na,77,\n", "None of the ids"),
        ("Name,Score\na,1\n", "no header row"),
        ("", "no header row"),
        ("Student,ID,Lab 1 (7)\nPoints Possible,,1.000\na,1,\n", "maximum as '1.000'"),
        ("Identifier,Grade,Scale\nParticipant 1,,Pass\n", "on a scale"),
    ],
)
def test_sheet_that_cannot_be_filled_says_why(taught, sheet, cause):
    with pytest.raises(UserError, match=cause):
        fill(taught[0], sheet)


def test_own_sheet_is_not_scaled_by_a_neighbouring_column(lab):
    grade(lab, {"student01": notebook()})
    assert (
        fill(lab, "ID,Lab 1,Lab 2\nstudent01,,10\n")[0] == b"ID,Lab 1,Lab 2\nstudent01,23.00,10\n"
    )


def test_instructor_s_sheet_is_never_overwritten(taught, tmp_path):
    with pytest.raises(UserError, match="different files"):
        export_lab(taught[0], tmp_path / "a.csv", tmp_path / "a.csv", None, None)


def test_plain_table_has_a_column_for_each_exercise_and_only_final_totals(taught, tmp_path):
    export_lab(taught[0], tmp_path / "plain.csv", None, None, None)
    with (tmp_path / "plain.csv").open(encoding="utf-8") as file:
        rows = [
            (r["student_id"], r["learner_weight"], r["why_descent"], r["total"])
            for r in csv.DictReader(file)
        ]
    assert rows == [
        ("1", "2", "5", "28"),
        ("2", "0", "1", "21"),
        ("3", "0", "", ""),
        ("4", "", "", ""),
        ("6", "2", "0", "23"),
    ]


def test_report(taught, page):
    page.goto(write_report(taught[0]).as_uri())
    mistake = page.locator("tr", has_text="no-half").inner_text()
    assert mistake.startswith("2") and "1. The recipe" in mistake and "3 (" in mistake
    assert "50%\t2 of 4" in page.locator("tr", has_text="Exercise 2: learner_weight").inner_text()
    assert "no list of notebook cells" in page.locator("tr", has_text="4 (").inner_text()
    assert "1 to mark" in page.inner_text("body")
    assert page.locator("script, [src], [href], .who i, td i").count() == 0
