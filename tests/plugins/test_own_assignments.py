"""An instructor's own cells in a lab, and their own assignments in the course."""

import shutil
import sys
from pathlib import Path

import nbgrader
import pytest
from nbconvert.writers import FilesWriter
from nbgrader.converters import Autograde, NbGraderException

from autograder.authoring.releasing import generate
from autograder.authoring.verifying import verify
from autograder.batch import grading
from autograder.course.course import Course
from autograder.errors import UserError
from autograder.pages.report import write_report
from classroom import FULL, feedback, grade, hand_in, linux_only, mark, notebook, results, total
from editing import add_assignment, answered, drop_demos, editing, graded, hidden, solution

EXAMPLE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
HALVE = [
    graded("answer", "cell-1", f"def halve(x):\n    {solution('    return x / 2')}"),
    graded("test", "cell-2", f"assert halve(4) == 2\n{hidden('assert halve(5) == 2.5')}", 2),
]


def autograde(course, name):
    course.folders.assignment_id = name
    Autograde(course.folders, config=course.config).start()


def gradebook_scores(course, name):
    with course.gradebook() as book:
        return {
            (work.student_id, one.name, cell.name): (cell.auto_score, cell.needs_manual_grade)
            for work in book.find_assignment(name).submissions
            for one in work.notebooks
            for cell in one.grades
        }


def test_nbgrader_s_example_class_and_partial_credit_get_stock_nbgrader_s_scores(
    new_course, tmp_path
):
    (tmp_path / "nbgrader_config.py").write_text("c = get_config()")
    header = "c.IncludeHeaderFooter.header = 'source/header.ipynb'"
    stock, ours = Course.at(tmp_path), new_course(header)
    stock.config.IncludeHeaderFooter.header = "source/header.ipynb"
    ends = ["0.5", "2", "0", "False", "'text'", "print(1)", "1/0"]
    ends.append("import sys\nprint(1, file=sys.stderr)")
    for course in (stock, ours):
        shutil.copytree(EXAMPLE / "source" / "ps1", course.path("source", "ps1"))
        shutil.copy(EXAMPLE / "source" / "header.ipynb", course.root / "source")
        shutil.copytree(EXAMPLE / "submitted", course.root / "submitted")
        tests = [graded("test", f"t{number}", end, 2) for number, end in enumerate(ends)]
        lab = add_assignment(course, "ps1", problem3=tests)
        hand_in(lab, "hacker", {"problem3.ipynb": answered(lab, "problem3")})
        autograde(course, "ps1")
    expected = gradebook_scores(stock, "ps1")
    assert gradebook_scores(ours, "ps1") == expected
    assert {score for score, _ in expected.values()} >= {0, 0.5, 1, 2, None}
    found = results(ours.assignment("ps1"))
    assert [one.state for one in found.values()] == ["awaits manual marks"] * 2
    assert grading.grade(ours.assignment("ps1"), ["hacker"]).graded == []
    page = ours.path("feedback", "ps1", "hacker") / "problem1.html"
    assert "This score is not final" in page.read_text(encoding="utf-8")


def test_notebooks_with_the_same_ids_are_kept_apart_and_may_come_and_go(new_course):
    course = new_course()
    essay = graded("written", "why", "Because.", 3)
    lab = add_assignment(course, "own", one=[*HALVE, essay], two=[*HALVE, essay])
    right, wrong = "def halve(x): return x / 2", "def halve(x): return x // 2"
    works = {
        "one.ipynb": answered(lab, "one", **{"cell-1": right}),
        "two.ipynb": answered(lab, "two", why="So.", **{"cell-1": wrong}),
    }
    renamed = {"one.ipynb": works["one.ipynb"], "two (1).ipynb": works["two.ipynb"]}
    grade(lab, {"both": works, "first": {"one.ipynb": works["one.ipynb"]}, "renamed": renamed})
    with course.gradebook() as book:
        found = book.find_grade("why", "two", "own", "both")
        found.manual_score, found.needs_manual_grade = 3, False
        book.db.commit()
    found = results(lab)
    assert found["both"].scorecard.scores == {
        "one/cell-2": 2,
        "one/why": 0,
        "two/cell-2": 0,
        "two/why": 3,
    }
    assert found["first"].is_final and found["first"].scorecard.total == 2
    assert found["renamed"].reasons == ["it lacks two.ipynb, but has two (1).ipynb"]

    away = lab.notebook("source", stem="two").rename(course.root / "two.ipynb")
    generate(course, "own")
    grade(lab)
    assert total(results(lab)["both"]) == 2
    away.rename(lab.notebook("source", stem="two"))
    generate(course, "own")
    grade(lab)
    assert results(lab)["both"].is_final and total(results(lab)["both"]) == 5


def test_cells_added_after_a_submission_are_graded_and_deleted_ones_wait(new_course):
    lab = add_assignment(new_course(), "own", own=HALVE)
    early = answered(lab, **{"cell-1": "def halve(x): return x / 2"})
    with editing(lab) as source:
        source.cells += [
            graded("test", "more", "assert halve(1)", 1),
            graded("written", "why", "So.", 3),
        ]
    deleted = answered(lab, **{"cell-1": "def halve(x): return x / 2"})
    del deleted.cells[1]
    grade(lab, {"early": early, "deleted": deleted})
    found = results(lab)
    assert (found["early"].state, total(found["early"])) == ("graded", 3)
    assert found["deleted"].explanation == "awaits manual marks: cell-2"


def test_autotests_and_files_that_students_may_edit(new_course):
    course = new_course("c.Autograde.exclude_overwriting = {'own': ['mine.py']}")
    shutil.copy(EXAMPLE / "autotests.yml", course.root)
    course.path("source", "own").mkdir()
    for name in ("mine", "given"):
        (course.path("source", "own") / f"{name}.py").write_text("value = 0")
    cells = [
        HALVE[0],
        graded("test", "auto", "### AUTOTEST halve(5)", 1),
        graded("test", "files", "import mine, given\nmine.value + given.value", 2),
    ]
    lab = add_assignment(course, "own", own=cells)
    files = {"mine.py": "value = 1", "given.py": "value = 1"}
    works = {
        sign: {"own.ipynb": answered(lab, **{"cell-1": f"def halve(x): return x {code} 2"})} | files
        for sign, code in {"right": "/", "wrong": "//"}.items()
    }
    grade(lab, works)
    assert [total(one) for one in results(lab).values()] == [2, 1]


@linux_only
def test_its_students_can_neither_read_solutions_nor_write_the_gradebook(new_course):
    course = new_course()
    paths = [course.assignment("01_adaboost").notebook("source"), course.root / "gradebook.db"]
    cells = [graded("answer", "a", solution("refused = 2"))]
    lab = add_assignment(course, "own", own=[*cells, graded("test", "t", "assert refused == 2", 1)])
    code = f"""refused = 0
for path, mode in zip({list(map(str, paths))}, "ra"):
    try:
        open(path, mode)
    except PermissionError:
        refused += 1"""
    hand_in(lab, "student01", answered(lab, a=code))
    autograde(course, "own")
    assert total(results(lab)["student01"]) == 1


def test_what_cannot_be_contained_stops_unless_it_is_allowed(new_course, tmp_path):
    course = new_course("c.Grading.allow_uncontained = False")
    proof = tmp_path / "ran"
    lab = add_assignment(course, "own", own=[graded("test", "t", f"open({str(proof)!r}, 'w');", 1)])
    hand_in(lab, "student01", answered(lab))
    with editing(lab) as source:  # No other language's kernel is here, so Python's stands in.
        source.metadata.kernelspec.language = "R"
    with pytest.raises(UserError, match="allow_uncontained"):
        course.assignment("own")
    with pytest.raises(NbGraderException, match="allow_uncontained"):
        autograde(course, "own")
    assert not proof.exists()
    course.config.Grading.allow_uncontained = True
    autograde(course, "own")
    assert proof.exists()


@pytest.mark.parametrize("order", ["exporter first", "list made again"])
def test_plugin_refuses_if_nbgrader_s_order_of_events_changes(lab, tmp_path, order):
    proof = tmp_path / "ran"
    hand_in(lab, "student01", notebook(exp_loss=f"open({str(proof)!r}, 'w')"))
    lab.course.folders.assignment_id = lab.name
    converter = Autograde(lab.course.folders, config=lab.course.config, force=True)
    with pytest.raises(NbGraderException):
        if order == "list made again":
            converter.init_notebooks()
        converter.exporter = converter.exporter_class(parent=converter, config=converter.config)
        converter.writer = FilesWriter(parent=converter)
        converter.init_notebooks()
        converter.convert_notebooks()
    assert not proof.exists() or sys.platform != "linux"


def test_ordinary_nbgrader_cells_work_in_a_lab(lab):
    with editing(lab) as source:
        drop_demos(source)
        source.cells += [
            graded("answer", "cell-a1", solution("best_depth = 8")),
            graded("test", "cell-b2", "x = 1\nassert best_depth == 8, 'Look at the curve.'", 2),
            graded("marked code", "cell-c3", solution("print('a plot')"), 3),
            graded("task", "cell-d4", "Tidy your notebook.", 1),
        ]
    lab = lab.course.assignment(lab.name)
    assert (findings := verify(lab)).is_sound, str(findings)
    right = {
        cell["id"]: cell["source"] for cell in notebook()["cells"] if cell["cell_type"] == "code"
    }
    works = {
        student: answered(lab, **right, **{"cell-a1": code, "cell-c3": "print('my plot')"})
        for student, code in {"right": "best_depth = 8", "wrong": "best_depth = 1"}.items()
    }
    grade(lab, works)
    found = results(lab)
    assert [total(one) for one in found.values()] == [FULL + 2, FULL]
    assert found["right"].reasons == ["cell-c3", "cell-d4"]
    page = feedback(lab, "wrong")
    assert "Look at the curve." in page and "best_depth == 8" in page and "my plot" in page
    assert "Look at the curve." in write_report(lab).read_text(encoding="utf-8")
    for name in ("cell-c3", "cell-d4"):
        mark(lab, "right", name, 1)
    assert results(lab)["right"].is_final and total(results(lab)["right"]) == FULL + 4
