"""Every right sample answer passes, and every wrong one is told its own mistake."""

import pytest

from autograder.lab import rehearsal
from autograder.lab.bank import samples
from autograder.lab.shipped import lab_names
from labkit.verdict import GENERIC

SAMPLES = [sample for lab in lab_names() for sample in samples(lab)]
EXERCISES = [
    (lab, exercise) for lab in lab_names() for exercise in rehearsal.reference_answers(lab)
]


def label(sample):
    return f"{sample.lab}-{sample.exercise}-{sample.name}"


def verdicts(sample):
    namespace = rehearsal.load(sample.lab, {sample.exercise: sample.code})
    return (verdict for _, verdict in rehearsal.run_checks(sample.lab, namespace, sample.exercise))


@pytest.mark.parametrize("sample", [s for s in SAMPLES if s.right], ids=label)
def test_right_answer_passes(sample):
    assert [verdict.text() for verdict in verdicts(sample) if verdict.status != "passed"] == []


@pytest.mark.parametrize("sample", [s for s in SAMPLES if not s.right], ids=label)
def test_first_failure_of_a_wrong_answer_names_its_mistake(sample):
    first = next((verdict for verdict in verdicts(sample) if verdict.status != "passed"), None)
    assert first is not None
    assert first.mistake == sample.name, first.text()


@pytest.mark.parametrize("lab, exercise", EXERCISES)
def test_bank_covers_the_exercise(lab, exercise):
    mine = [sample for sample in SAMPLES if (sample.lab, sample.exercise) == (lab, exercise)]
    right, wrong = (10, 15) if exercise == "McBaggingClassifier" else (2, 3)
    assert sum(sample.right for sample in mine) >= right
    assert len({sample.name for sample in mine if not sample.right} - GENERIC) >= wrong
