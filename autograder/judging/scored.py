"""The result of grading one notebook."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode

from autograder.lab.template import Template

OUR_KEY = "ensemble_labs"


@dataclass
class Scored:
    """`cells` are safe to show. `scores` has None for a cell that a person must mark.

    `answers` holds a digest of each answer, and `measures` what a test measured, by grade_id.
    `attention` has the reasons why a person should look before this score counts.
    """

    cells: list[NotebookNode] = field(default_factory=list)
    scores: dict[str, float | None] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    mistakes: list[dict[str, str]] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    measures: dict[str, float] = field(default_factory=dict)

    def note_answer(self, name: str, text: str) -> None:
        self.answers[name] = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]

    def notebook(self, template: Template) -> dict[str, Any]:
        return template.notebook | {
            "cells": self.cells,
            "metadata": template.notebook.metadata | {OUR_KEY: {"format": 1}},
            "nbformat_minor": max(5, template.notebook.nbformat_minor),
        }
