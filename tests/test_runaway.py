"""Code that runs away costs the exercises that it touches, and the feedback names the limit."""

import os
import subprocess
import sys
import tracemalloc

import psutil
import pytest

from autograder.judging.runner import execute
from autograder.sandbox.job import Job, Limits, Step
from autograder.sandbox.launcher import Forker, Spawner
from classroom import (
    ADABOOST,
    FULL,
    feedback,
    grade,
    linux_only,
    lost,
    notebook,
    reference,
    results,
    total,
    with_cell,
)

LIMITS = ("cell_seconds = 3", "memory_mb = 300", "file_mb = 2", "disk_mb = 10", "processes = 6")
SWALLOWS = "while True:\n    try:\n        time.sleep(9)\n    except BaseException:\n        pass"
FORKS = "for _ in range(12):\n    if os.fork() == 0:\n        time.sleep(600)\ntime.sleep(600)"
RUNAWAY = {
    "loop": ("while True: pass", "time limit of 3 s"),
    "swallows-interrupts": (SWALLOWS, "time limit of 3 s"),
    "flood": ("while True: print('x' * 1000)", "time limit of 3 s"),
    "exit": ("exit()", "SystemExit"),
    "os-exit": ("os._exit(0)", "told to exit"),
    "crash": ("import ctypes; ctypes.string_at(0)", "crashed"),
    "closes-its-files": ("os.closerange(0, 256); time.sleep(600)", "crashed"),
    "input": ("input('Your name? ')", "EOFError"),
    "memory": ("kept = [bytearray(10**7) for _ in range(100)]", "memory limit of 300 MB"),
    "large-file": ("open('big', 'wb').write(bytes(3 * 2**20))", "file size limit of 2 MB"),
    "many-files": (
        "for i in range(20): open(str(i), 'wb').write(bytes(2**20))",
        "disk limit of 10 MB",
    ),
    "many-processes": (FORKS, "limit of 6 processes"),
}
LEAVES = (
    "import subprocess\nsubprocess.Popen(['sh', '-c', 'sleep 86399 &'], "
    "start_new_session=True).wait()"
)
NOISY = "print('x' * 10**6); import warnings, sys; warnings.warn('w'); print('e', file=sys.stderr)"


def answer_that_runs(code, then="0"):
    body = "".join(f"    {line}\n" for line in code.splitlines())
    return f"import os, time\n\ndef choose_coordinate(gradient):\n{body}    return {then}"


@pytest.fixture(scope="module")
def graded(new_course):
    lab = new_course(*(f"c.Grading.{limit}" for limit in LIMITS)).lab(ADABOOST)
    works = {
        "noisy": notebook(choose_coordinate=answer_that_runs(NOISY, "gradient.argmin()")),
        "leaves-a-process": with_cell(LEAVES),
        "floods-and-ends": with_cell("for _ in range(300): print('x' * 10**6)"),
        "loop-below-the-answer": notebook(
            exp_loss=reference(ADABOOST, "exp_loss") + "\nwhile True: pass"
        ),
    }
    for name, (code, _) in RUNAWAY.items():
        works[f"answer-{name}"] = notebook(choose_coordinate=answer_that_runs(code))
        works[f"scratch-{name}"] = with_cell(f"import os, time\n{code}")
    grade(lab, works, jobs=4)
    return lab, results(lab)


@linux_only
@pytest.mark.parametrize("case", RUNAWAY)
def test_runaway_answer_costs_only_what_calls_it(graded, case):
    lab, standings = graded
    # `coordinate_descent` calls the answer too. It passes only if that comes back at all.
    assert (
        {"choose_coordinate"}
        <= lost(lab, standings[f"answer-{case}"])
        <= {"choose_coordinate", "coordinate_descent"}
    )
    assert RUNAWAY[case][1] in feedback(lab, f"answer-{case}")


@linux_only
@pytest.mark.parametrize("case", RUNAWAY)
def test_runaway_scratch_cell_costs_nothing(graded, case):
    assert total(graded[1][f"scratch-{case}"]) == FULL
    assert RUNAWAY[case][1] in feedback(graded[0], f"scratch-{case}")


@linux_only
@pytest.mark.parametrize(
    "case", ["noisy", "leaves-a-process", "floods-and-ends", "loop-below-the-answer"]
)
def test_untidy_right_answer_keeps_its_points(graded, case):
    assert total(graded[1][case]) == FULL


@linux_only
def test_output_is_cut_and_no_process_is_left(graded):
    assert "output limit" in feedback(graded[0], "floods-and-ends")
    assert graded[0].notebook("autograded", "floods-and-ends").stat().st_size < 200_000
    assert 'class="error"' not in feedback(graded[0], "leaves-a-process")
    assert not [
        p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", "86399"]
    ]


def test_notebook_that_uses_up_its_time_needs_attention(new_course):
    lab = new_course("c.Grading.submission_seconds = 1").lab(ADABOOST)
    grade(lab, {"student01": with_cell("while True: pass", "exp_loss")})
    assert "time limit" in results(lab)["student01"].explanation
    assert "time limit of 1 s" in feedback(lab, "student01")


def job(*codes, **limits):
    return Job([Step(i, code) for i, code in enumerate(codes)], {}, Limits(**limits), [], True)


@linux_only
def test_flood_on_the_kernel_s_channel_does_not_fill_the_grader():
    flood = (
        "import os, stat\nfor fd in range(3, 20):\n    if os.path.exists(f'/proc/self/fd/{fd}') "
        "and stat.S_ISSOCK(os.fstat(fd).st_mode):\n        for _ in range(500): os.write(fd, "
        "b'x' * 2**20)"
    )
    tracemalloc.start()
    flooded, after = execute(job(flood, "1", output_mb=0.1)).values()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (flooded.limit, after.ok) == ("crash", True)
    assert peak < 20 * 2**20


@linux_only
def test_waiting_for_a_core_is_not_charged():
    core = min(os.sched_getaffinity(0))
    hog = f"import os; os.sched_setaffinity(0, [{core}]); exec('while True: pass')"
    hogs = [subprocess.Popen([sys.executable, "-c", hog], start_new_session=True) for _ in range(4)]

    kernels = Forker()
    try:
        kernels.what_is_missing()
        os.sched_setaffinity(kernels.process.pid, [core])
        work = (
            "import time\nclock, cpu = time.time(), time.process_time()\nwhile "
            "time.process_time() < cpu + 0.7: pass\nprint(time.time() - clock)"
        )
        (result,) = execute(job(work, cell_seconds=1.5), kernels).values()
    finally:
        kernels.close()
        for process in hogs:
            process.kill()
            process.wait()
    assert result.ok
    assert float(result.outputs[0]["text"]) > 1.5


def test_kernels_started_the_ordinary_way_run_and_are_limited_too():
    steps = job("x = 6", "while True: pass", "print(x * 7)", cell_seconds=1)
    _, looped, printed = execute(steps, Spawner()).values()
    assert (looped.limit, printed.outputs[0]["text"]) == ("time", "42\n")


def test_each_submission_has_its_own_random_state_and_variables():
    draw = job(
        "import random, numpy\nprint(random.random(), numpy.random.rand(), 'kept' in "
        "dir())\nkept = 1"
    )
    first, second = (
        next(iter(execute(draw).values())).outputs[0]["text"].split() for _ in range(2)
    )
    assert first[0] != second[0] and first[1] != second[1]
    assert second[2] == "False"
