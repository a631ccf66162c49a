"""Builds the notebook that a marker sees: the lab's own cells, with the student's work in them."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from nbformat import NotebookNode, from_dict

from autograder.judging.job import Report
from autograder.judging.scored import OUR_KEY, Scored
from autograder.lab.cells import grade_id, is_marked_by_hand
from autograder.lab.package import fingerprint
from autograder.lab.template import lines_of
from autograder.sandbox.limits import Limits
from autograder.sandbox.results import Ran
from autograder.submission.inert import inert_cell_source, inert_outputs, pictures
from autograder.submission.mending import Unit
from autograder.submission.reading import Unusable, is_notebook, read_cells
from autograder.submission.work import Work
from labkit.verdict import Verdict

NO_ANSWER = "# No answer was found for this exercise."
ELSEWHERE = "---\n\n*From elsewhere in the submission:*"
DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".txt", ".md", ".tex")


class GradedNotebook:
    """Fills in `scored`'s cells, its answers, and the scores of what is marked by hand."""

    def __init__(self, work: Work, report: Report, limits: Limits, scored: Scored) -> None:
        self.work, self.report, self.limits, self.scored = work, report, limits, scored
        self.images = pictures(work.files, work.attachments)
        self.shown: set[int] = set()

    def build(self, verdicts: dict[int, Verdict]) -> None:
        template = self.work.template
        cells = {place: copy_of(cell) for place, cell in enumerate(template.cells)}
        for place, cell in cells.items():
            if is_marked_by_hand(cell):
                self.scored.scores[grade_id(cell)] = None
            if place in verdicts:
                _show_verdict(cell, verdicts[place])
            elif template.roles[place] == "answer":
                self._answer(cell, place)
            elif template.roles[place] == "written":
                self._written(cell, place)
        ran = self._provided_outputs(cells)
        own = self._own_cells()
        self.scored.cells += own[-1]
        for place, cell in cells.items():
            self.scored.cells += [cell] if template.roles[place] != "demo" or place in ran else []
            self.scored.cells += own[place]

    def _outputs(self, unit: Unit) -> list[Any]:
        runs = (self.report.cells.get(piece.number) for piece in unit.pieces)
        # The halves of a split cell fail apart, which says nothing of the whole.
        return [] if len(unit.pieces) > 1 else shown_outputs(next(runs) or Ran(), self.limits)

    def _answer(self, cell: NotebookNode, place: int) -> None:
        answers, texts = self.work.answers.get(place, []), {}
        for number, statement in (answer.spot for answer in answers):
            unit = self.work.units[number]
            if number not in self.shown:
                texts[number], cell.outputs = unit.source.rstrip(), self._outputs(unit)
                self.shown.add(number)
            elif number not in texts:  # One cell holds several answers.
                texts[number] = unit.parts[statement].text.strip() if unit.parts else unit.source
        cell.source = "\n\n".join(texts.values()) or NO_ANSWER
        self.scored.note_answer(grade_id(cell), cell.source)
        is_blank = set(lines_of(cell.source)) <= {NO_ANSWER, *self.work.template.lines}
        if is_marked_by_hand(cell) and is_blank and not self._could_be_an_answer(code=True):
            self.scored.scores[grade_id(cell)] = 0

    def _could_be_an_answer(self, *, code: bool = False) -> bool:
        work = self.work
        answering = {answer.spot[0] for found in work.answers.values() for answer in found}
        loose = (n not in answering and not unit.first.copy_of for n, unit in enumerate(work.units))
        strays = work.writing.notes or work.writing.asides or work.own_files
        return bool(strays) or (code and any(loose))

    def _written(self, cell: NotebookNode, place: int) -> None:
        writing, text = self.work.writing, self.work.writing.answers[place]
        stray = list(writing.notes)
        if not text:
            stray += writing.asides
            stray += [*self._other_notebooks(), *self._files()]
            # A student may have answered two questions in one place.
            stray += [other for other in writing.answers.values() if other]
        if not (text or stray) and is_marked_by_hand(cell):
            self.scored.scores[grade_id(cell)] = 0
        whole = "\n\n".join([text, ELSEWHERE, *stray]) if stray else text or cell.source
        cell.source = inert_cell_source(whole, self.images)
        # A mark is given to the pictures and documents too.
        files = self.work.own_files
        seen = re.findall(r'src="data:[^"]*"', cell.source)
        seen += [fingerprint(files[name]) for name in files if name.lower().endswith(DOCUMENTS)]
        self.scored.note_answer(grade_id(cell), " ".join([*whole.split(), *seen]))

    def _other_notebooks(self) -> list[str]:
        """The text of notebooks that the student made themselves."""
        texts = []
        for name in filter(is_notebook, self.work.own_files):
            with suppress(Unusable):
                cells, _ = read_cells(name, self.work.own_files[name])
                if not any(cell.grade_id for cell in cells):
                    texts += [cell.source for cell in cells if not cell.is_code]
        return texts

    def _files(self) -> list[str]:
        """No name is given, as it may be the student's, and marking is anonymous."""
        files = self.work.own_files
        shown = [
            f"![A picture that was handed in](<{name}>)" for name in files if name in self.images
        ]
        kinds = sorted({name.rpartition(".")[2][:8] for name in files if name not in self.images})
        listed = ", ".join(f"`.{kind}`" for kind in kinds if kind.isalnum())
        return shown + [f"Other files were handed in beside the notebook: {listed}"] * bool(kinds)

    def _provided_outputs(self, cells: dict[int, NotebookNode]) -> set[int]:
        ran = set()
        for unit in self.work.units:
            copy = unit.first.copy_of
            has_run = (
                unit.first.is_copy_of("setup", "demo") and unit.first.number in self.report.cells
            )
            if has_run and copy and copy.place in cells and "outputs" in cells[copy.place]:
                cells[copy.place].outputs = self._outputs(unit)
                ran.add(copy.place)
        return ran

    def _own_cells(self) -> dict[int, list[NotebookNode]]:
        """By the place that they follow."""
        own = defaultdict(list)
        units = {u.first.number: u for n, u in enumerate(self.work.units) if n not in self.shown}
        # Where the lab has a question, text is shown with its answer.
        has_question = bool(self.work.writing.answers)
        for piece in (piece for piece in self.work.pieces if piece.own.strip()):
            if piece.cell.is_code and (unit := units.get(piece.number)):
                own[piece.after].append(own_cell(piece.number, unit.source, self._outputs(unit)))
            elif not piece.cell.is_code and not has_question:
                text = inert_cell_source(piece.own, self.images)
                own[piece.after].append(own_cell(piece.number, text))
        return own


def copy_of(cell: NotebookNode) -> NotebookNode:
    return NotebookNode(cell | {"metadata": NotebookNode(cell.metadata)})


def own_cell(number: int, source: str, outputs: list[Any] | None = None) -> NotebookNode:
    """A code cell if it has a list of outputs, and otherwise text."""
    cell = {"id": f"own-{number}", "metadata": {}, "source": source, "cell_type": "markdown"}
    code = {"cell_type": "code", "outputs": outputs, "execution_count": None}
    return from_dict(cell if outputs is None else cell | code)


def shown_outputs(ran: Ran, limits: Limits) -> list[Any]:
    outputs = inert_outputs(ran.outputs)
    if ran.limit:
        text = limits.describe(ran.limit)
        outputs.append({"output_type": "stream", "name": "stderr", "text": text})
    return from_dict(outputs)


def _show_verdict(cell: NotebookNode, verdict: Verdict) -> None:
    cell.metadata[OUR_KEY] = asdict(verdict)
    card = {"text/html": verdict.html(), "text/plain": verdict.text()}
    outputs: list[dict[str, Any]] = [{"output_type": "display_data", "metadata": {}, "data": card}]
    if verdict.status != "passed":  # nbgrader's own tools take an error to mean that a test failed.
        error = {"output_type": "error", "ename": "NotPassed", "evalue": "", "traceback": []}
        outputs.append(error)
    cell.outputs = from_dict(outputs)
