"""Downloads as Canvas, Moodle and people make them. All the students are simulated."""

import io
import zipfile

import pytest

from autograder.errors import UserError
from autograder.lms import archive
from autograder.lms.importing import import_download
from classroom import ADABOOST, grade, results, snapshot

NAME = f"{ADABOOST}.ipynb"


def zipped(files, year=2030):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as written:
        for name, content in files.items():
            written.writestr(
                zipfile.ZipInfo(name, (year, 1, 1, 0, 0, 0)), content, zipfile.ZIP_DEFLATED
            )
    return packed.getvalue()


def bring(lab, files, **options):
    path = lab.course.root.parent / "download.zip"
    path.write_bytes(zipped(files, **options))
    return import_download(lab, path)


def submitted(lab):
    files = snapshot(lab.course.root / "submitted").items()
    return {
        path.as_posix().replace(f"/{ADABOOST}/", ":"): data.decode()
        for path, data in files
        if "/." not in path.as_posix()
    }


def names(lab):
    return {student: one.name for student, one in results(lab).items()}


FOLDER = zipped(
    {
        f"lab/{NAME}": "z",
        "lab/mine.py": "h",
        f"lab/.ipynb_checkpoints/{NAME}": "old",
        "__MACOSX/lab/._x": "",
    }
)


@pytest.mark.parametrize("wrapper", ["", "submissions/"])
def test_canvas(lab, wrapper):
    files = {
        f"student01_101_9001_{NAME}": "a",
        "student01_101_9002_mine-1.py": "h",
        f"student01_LATE_102_9003_{ADABOOST}-1.ipynb": "b",
        "学生03_103_9004_lab.zip": FOLDER,
        f"LATE_anon_Xy7z9_9005_{NAME}": "c",
        f"_104_9006_{NAME}": "d",
        "student05_105_link.html": "",
        f"__MACOSX/._student01_101_9001_{NAME}": "",
    }
    said = bring(lab, {wrapper + name: content for name, content in files.items()})
    assert submitted(lab) == {
        f"101:{NAME}": "a",
        "101:mine.py": "h",
        f"102:{NAME}": "b",
        f"103:{NAME}": "z",
        "103:mine.py": "h",
        f"Xy7z9:{NAME}": "c",
        f"104:{NAME}": "d",
    }
    assert names(lab) == {
        "101": "student01",
        "102": "student01",
        "103": "学生03",
        "104": "",
        "Xy7z9": "",
    }
    assert "(Canvas): 5 new" in said and "here: 102, Xy7z9" in said
    assert "student05_105_link.html: its name has no Canvas" in said and "MACOSX" not in said


def test_moodle(lab):
    said = bring(
        lab,
        {
            f"E\u0301tudiant 01_201_assignsubmission_file_/{NAME}": "a",
            f"Étudiant 01_202_assignsubmission_file/{NAME}": "b",
            f"Student 03_203_assignsubmission_file_{NAME}": "c",
            "Participant_204_assignsubmission_file_/lab.zip": FOLDER,
            "Student 05_205_assignsubmission_onlinetext_/onlinetext.html": "",
        },
    )
    assert submitted(lab) == {
        f"201:{NAME}": "a",
        f"202:{NAME}": "b",
        f"203:{NAME}": "c",
        f"204:{NAME}": "z",
        "204:mine.py": "h",
    }
    assert names(lab) == {
        "201": "Étudiant 01",
        "202": "Étudiant 01",
        "203": "Student 03",
        "204": "",
    }
    assert "onlinetext, not an uploaded file" in said
    assert names(lab.course.lab("03_mcbagging")) == {}


@pytest.mark.parametrize(
    "path",
    [
        "{}/" + NAME,
        "class/{}/" + NAME,
        f"{{}}/{ADABOOST}/{NAME}",
        f"submitted/{{}}/{ADABOOST}/{NAME}",
        "{}\\" + NAME,
    ],
)
@pytest.mark.parametrize("students", [["student01"], ["student01", "student02"]])
def test_one_folder_for_each_student(lab, path, students):
    bring(lab, {path.format(student): student for student in students})
    assert submitted(lab) == {f"{student}:{NAME}": student for student in students}


def test_folder_that_is_not_zipped(lab, tmp_path):
    zipfile.ZipFile(
        io.BytesIO(
            zipped(
                {f"student01/{NAME}": "a", "student02/lab_1_2_final.ipynb": "b", "loose.ipynb": ""}
            )
        )
    ).extractall(tmp_path)
    assert "loose.ipynb: it is in no student's folder" in import_download(lab, tmp_path)
    assert submitted(lab) == {f"student01:{NAME}": "a", "student02:lab_1_2_final.ipynb": "b"}


@pytest.mark.parametrize(
    "old, new",
    [(f"s_1_10_{NAME}", f"s_1_11_{ADABOOST}-1.ipynb"), (f"S_1_assignsubmission_file/{NAME}",) * 2],
)
def test_newer_upload_replaces_the_older_without_destroying_it(lab, old, new):
    bring(lab, {old: "first"})
    before = snapshot(lab.course.root)
    assert "0 new, 0 replaced, 1 unchanged" in bring(lab, {old: "first"})
    assert snapshot(lab.course.root) == before
    assert "1 replaced" in bring(lab, {new: "second"}, year=2031)
    assert "older than" in bring(lab, {old: "first"})
    assert submitted(lab) == {f"1:{NAME}": "second"}
    assert [path.read_text() for path in (lab.course.root / "replaced").rglob("*.ipynb")] == [
        "first"
    ]


def test_later_of_two_attachments_in_one_download_is_graded(lab):
    bring(lab, {f"s_1_11_{ADABOOST}-1.ipynb": "second", f"s_1_10_{NAME}": "first"})
    assert submitted(lab) == {f"1:{NAME}": "second"}
    assert b"first" in snapshot(lab.course.root / "submitted").values()


def test_nothing_is_written_outside_the_course(lab, tmp_path):
    outside = {"../escaped": "x", "student02/../../../../escaped": "x", f"{tmp_path}/escaped": "x"}
    said = bring(
        lab,
        {f"student01/{NAME}": "a", "student03/lab.zip": zipped(outside | {NAME: "b"}), **outside},
    )
    assert said.count("leads outside") == 6
    assert submitted(lab) == {f"student01:{NAME}": "a", f"student03:{NAME}": "b"}
    assert not [*lab.course.root.parent.rglob("escaped"), *tmp_path.iterdir()]


@pytest.mark.parametrize(
    "upload, cause",
    [(b"not a zip", "not a zip"), (zipped({NAME: bytes(101 * 2**20)}), "over the limit")],
    ids=["damaged", "huge"],
)
def test_student_whose_zip_cannot_be_opened_needs_attention(lab, upload, cause):
    assert cause in bring(lab, {"s_1_10_lab.zip": upload})
    assert "lab.zip (not imported)" in grade(lab).standings[0].explanation


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_FILES"])
def test_download_past_a_limit_is_refused_whole(lab, monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 2)
    with pytest.raises(UserError, match="which is the limit"):
        bring(lab, {f"student{n}/{NAME}": "a" for n in range(3)})
    assert not (lab.course.root / "submitted").exists()


def test_zips_inside_count_towards_the_limit(lab, monkeypatch):
    monkeypatch.setattr(archive, "MOST_BYTES", 10_000)
    with pytest.raises(UserError, match="which is the limit"):
        bring(lab, {"s_1_10_lab.zip": zipped({NAME: bytes(20_000)})})


def test_student_cannot_choose_an_odd_id_or_their_own_timestamp(lab):
    assert "cannot be a student id" in bring(
        lab, {f"a/{NAME}": "a", f" ../{NAME}": "", f"*/{NAME}": ""}
    )
    bring(lab, {"s_1_10_lab.zip": zipped({NAME: "b", "timestamp.txt": "2000-01-01"})})
    assert submitted(lab) == {f"a:{NAME}": "a", f"1:{NAME}": "b"}


def test_wrong_file_is_explained(lab, tmp_path):
    (tmp_path / "grades.csv").write_text("a,b")
    for name, cause in [("grades.csv", "not a zip"), ("missing.zip", "no file or folder")]:
        with pytest.raises(UserError, match=cause):
            import_download(lab, tmp_path / name)
    for files in ({}, {NAME: "a"}):
        with pytest.raises(UserError, match="No student's work"):
            bring(lab, files)
