"""What student code cannot do. Every target is a file, process or listener made by the test."""

import json
import os
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.judging.judges import Judges
from autograder.judging.pools import execute
from autograder.lab.shipped import solution_path
from autograder.paths import PACKAGE
from classroom import (
    ADABOOST,
    FULL,
    cells_job,
    grade,
    hand_in,
    linux_only,
    notebook,
    results,
    run,
    total,
    with_cell,
)

pytestmark = linux_only

# Runs a command as on a kernel that has no Landlock.
WITHOUT_LANDLOCK = """import errno, os, sys, pyseccomp as s
calls = s.SyscallFilter(s.ALLOW)
calls.add_rule(s.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
calls.load()
os.execvp(sys.argv[1], sys.argv[1:])"""


def attempt(code, kernels=None, secrets=()):
    """What the code printed, or its error."""
    job = replace(cells_job(f"import os, socket, subprocess\n{code}"), secrets=list(secrets))
    (result,) = (kernels.execute if kernels else execute)(job).cells.values()
    return "".join(out.get("text") or out["traceback"][-1] for out in result.outputs)


def test_ordinary_work_is_allowed():
    code = """import multiprocessing.pool, scipy.optimize, tempfile, threading
os.mkdir("a"); open("a/b", "w").write("x"); os.rename("a/b", "c"); tempfile.mkstemp()
thread = threading.Thread(target=print, args=["thread"]); thread.start(); thread.join()
import shutil; shutil.copy2("c", "d"); shutil.copytree("a", "e")
!cat d
with multiprocessing.Pool(2) as pool: print(pool.map(abs, [-1, -2]))"""
    assert attempt(code) == "thread\nx\n[1, 2]\n"


def test_course_and_solutions_cannot_be_read(lab):
    hand_in(lab, "student02", notebook())
    secrets = [
        lab.notebook("source"),
        lab.notebook("submitted", "student02"),
        lab.course.root / "gradebook.db",
        solution_path(ADABOOST),
        solution_path(ADABOOST).parent / "private" / "hidden.py",
        lab.course.root / "private" / ADABOOST / "hidden.py",
        *PACKAGE.parent.glob(".git/HEAD"),
    ]
    assert all(path.is_file() for path in secrets)
    work = notebook()
    for path in secrets:
        with_cell(f"print(open({str(path)!r}, 'rb').read(9))", nb=work)
    grade(lab, {"student01": work})
    cells = json.loads(lab.notebook("autograded", "student01").read_text())["cells"]
    errors = [c["outputs"][0]["traceback"][-1] for c in cells if c["id"].startswith("own-")]
    assert [error.partition(":")[0] for error in errors] == ["PermissionError"] * len(secrets)
    assert total(results(lab)["student01"]) == FULL


def test_link_in_a_submission_is_not_followed(lab):
    hand_in(lab, "student01", {})
    lab.notebook("submitted", "student01").symlink_to(lab.notebook("source"))
    assert "no notebook" in grade(lab).standings[0].explanation


def test_secret_inside_a_readable_folder_is_cut_out():

    folder = Path(pytest.__file__).parent
    code = f"print(len(open({pytest.__file__!r}).read(5)))"
    assert attempt(code) == "5\n"
    assert attempt(code, secrets=[str(folder)]).startswith("PermissionError")


def test_home_environment_and_other_scratch_folders_are_out_of_reach(tmp_path, monkeypatch):
    (tmp_path / "notes").write_text("private")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("LMS_TOKEN", "made-up-token")
    kernels = Judges()
    neighbour = Path(kernels.root, "neighbour.py")
    neighbour.write_text("answer")
    try:
        for path in (tmp_path / "notes", neighbour):
            assert attempt(f"open({str(path)!r})", kernels).startswith("PermissionError")
        seen = attempt("print(os.environ, os.getcwd() == os.path.expanduser('~'))", kernels)
        assert "made-up-token" not in seen and seen.endswith("True\n")
    finally:
        kernels.close()
    assert not neighbour.exists()


@pytest.mark.parametrize(
    "change, error",
    [
        ("open(path, 'a')", "PermissionError"),
        ("open(path + '.new', 'w')", "PermissionError"),
        ("os.remove(path)", "PermissionError"),
        ("os.truncate(path, 0)", "PermissionError"),
        # These two pretend to work.
        ("os.chmod(path, 0)", ""),
        ("os.utime(path, (0, 0))", ""),
        ("os.rename(path, 'mine')", "PermissionError"),
        ("os.link(path, 'mine')", "OSError"),
        ("os.symlink(path, 'mine'); open('mine')", "PermissionError"),
        ("subprocess.run(['cp', path, 'mine'], check=True)", "subprocess.CalledProcessError"),
    ],
)
def test_nothing_outside_can_be_changed_or_taken(tmp_path, change, error):
    path = tmp_path / "grades"
    path.write_text("kept")
    before = path.stat()
    code = f"path = {str(path)!r}\n{change}"
    assert attempt(code).partition(":")[0] == error
    assert (path.stat().st_mode, path.stat().st_mtime) == (before.st_mode, before.st_mtime)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["kept"]


@pytest.mark.parametrize(
    "family, kind",
    [
        ("AF_INET", "SOCK_STREAM"),
        ("AF_INET", "SOCK_DGRAM"),
        ("AF_UNIX", "SOCK_STREAM"),
        ("AF_UNIX", "SOCK_DGRAM"),
    ],
)
def test_no_connection_can_be_made(tmp_path_factory, family, kind):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as listener:
        listener.bind(
            ("127.0.0.1", 0) if family == "AF_INET" else str(tmp_path_factory.mktemp("s") / "s")
        )
        if kind == "SOCK_STREAM":
            listener.listen()
        address = listener.getsockname()
        assert attempt(
            f"socket.socket(socket.{family}, socket.{kind}).connect({address!r})"
        ).startswith("PermissionError")
        if family == "AF_UNIX" and kind == "SOCK_DGRAM":
            code = f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {address!r})"
            assert attempt(code).startswith("PermissionError")


def test_other_processes_cannot_be_signalled_and_limits_cannot_be_lifted():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        assert attempt(f"os.kill({other.pid}, 9)").startswith("PermissionError")
        assert attempt(f"open('/proc/{other.pid}/environ')").startswith("PermissionError")
        other.communicate(b"\n")
    assert other.returncode == 0
    lift = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))"
    assert attempt(lift).startswith("ValueError")


def test_signals_are_refused_on_kernels_whose_landlock_lacks_scopes():
    code = """import os, subprocess
from autograder.sandbox.confine import _refuse_calls
child = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
_refuse_calls(scoped_signals=False)
os.kill(os.getpid(), 0)
os.kill(child.pid, 9)"""
    assert "PermissionError" in run(os.curdir, sys.executable, "-c", code, status=1)


def test_without_landlock_grading_stops_until_the_instructor_says_otherwise(lab, tmp_path):
    proof = tmp_path / "ran"
    hand_in(lab, "student01", with_cell(f"open({str(proof)!r}, 'w').close()"))
    unprotected = (sys.executable, "-c", WITHOUT_LANDLOCK)
    for command in (("ensemble-labs", "grade"), ("nbgrader", "autograde")):
        said = run(lab.course.root, *unprotected, *command, ADABOOST, status=1)
        assert "no Landlock" in said and "c.Grading.allow_uncontained = True" in said
    assert not proof.exists()
    assert results(lab)["student01"].state == "not graded yet"
    with (lab.course.root / "nbgrader_config.py").open("a") as config:
        config.write("c.Grading.allow_uncontained = True\n")
    run(lab.course.root, *unprotected, "ensemble-labs", "grade", ADABOOST)
    assert proof.exists()
