"""What a marker is shown of one student's answer to one question."""

import hashlib
import json
import re
from dataclasses import dataclass
from html import escape
from itertools import takewhile
from pathlib import PurePosixPath

from nbformat import NotebookNode

from autograder.course.by_hand import schemes_of
from autograder.course.folders import Lab
from autograder.files import MB
from autograder.lab import package
from autograder.lab.cells import grade_id
from autograder.lab.scheme import Scheme
from autograder.pages.render import render
from autograder.pages.work import by_exercise, is_theirs, text_of
from autograder.submission.pictures import KINDS, data_url, fit_for_page
from autograder.submission.reading import EXCHANGE_FILES, read_folder
from autograder.submission.work import is_own

DOCUMENTS = {"pdf", "doc", "docx", "odt", "rtf", "pages", "tex", "txt", "md", "heic", *KINDS}
# Many hand in a PDF of the whole notebook too. It is offered only where it may hold the answer.
SHORT, LARGEST_FILE = 200, 10 * MB
POINTS_ELSEWHERE = re.compile(r"\b(attach|upload|pdf|docx?\b|file|scan|photo|handwrit)", re.I)
SIGNATURE = re.compile(
    r"(?<=[>;])(\s*(?:(?:full |student'?s? )?(?:name|id|number)s?|student|author|by|e-?mail|netid)"
    r"(?:</\w+>)?:(?:</\w+>)?)[^<&]{1,60}(?=<|&#10;)",
    re.I,
)
TEXT_IN_HTML = re.compile(r'(?<=>)[^<]+|(?<= alt=")[^"]+|(?<= href=")http[^"]+')


@dataclass(frozen=True)
class Answer:
    """`cells` are the answer itself. `elsewhere` is the rest of their work, for a task."""

    cells: list[NotebookNode]
    elsewhere: list[NotebookNode]
    files: dict[str, bytes]

    @property
    def text(self) -> str:
        return "\n".join(map(text_of, self.cells or self.elsewhere))

    @property
    def digest(self) -> str:
        """Of what they wrote and attached. Outputs may differ each time that it is graded."""
        written = [
            cell.source if cell.cell_type == "code" else cell.source.replace("&#10;", " ").split()
            for cell in (*self.cells, *self.elsewhere)
        ]
        return fingerprint(written, [hashlib.sha256(f).hexdigest() for f in self.files.values()])

    @property
    def appearance(self) -> str:
        """Two answers are marked as one only if the marker would see no difference."""
        outputs = [cell.get("outputs") for cell in (*self.cells, *self.elsewhere)]
        return fingerprint(self.digest, outputs)

    def html(self, names: list[str]) -> str:
        """With none of `names` in it, nor the name of any file."""
        files = {
            f"file-{number}{PurePosixPath(name).suffix.lower()}": _address(name, content)
            for number, (name, content) in enumerate(self.files.items(), 1)
        }
        html = render("answer.html", cells=self.cells, elsewhere=self.elsewhere, files=files)
        # "Name: Ada" heads many a notebook, and comes along with the notes from elsewhere in it.
        answer, rule, notes = html.partition("<hr>")
        html = answer + rule + SIGNATURE.sub(r"\1 [name]", notes)
        if not names:
            return html
        spellings = (r"[\s,_]+".join(map(re.escape, escape(n, False).split())) for n in names)
        named = re.compile(rf"(?<![^\W_])(?:{'|'.join(spellings)})(?![^\W_])", re.I)
        return TEXT_IN_HTML.sub(lambda text: named.sub("[name]", text[0]), html)


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def read_answers(lab: Lab, student: str, questions: list[str]) -> dict[str, Answer]:
    """There are none from a student who has a score but no notebook."""
    cells = lab.cells("autograded", student)
    documents = {
        name: content
        for name, content in read_folder(lab.path("submitted", student)).items()
        if name.rpartition(".")[2].lower() in DOCUMENTS and ".ipynb" not in name.lower()
        if name not in EXCHANGE_FILES and name not in lab.files
        if package.fingerprint(content) not in lab.package.released_before.get(name, ())
    }
    present = set(map(grade_id, cells)).intersection(questions)
    return {name: _answer(lab, schemes_of(lab)[name], cells, documents) for name in present}


def _answer(
    lab: Lab, scheme: Scheme, cells: list[NotebookNode], documents: dict[str, bytes]
) -> Answer:
    elsewhere = []
    if scheme.is_task:  # It has no cell of its own to answer in, and may be about any of them.
        theirs = [cell for cell in by_exercise(lab, cells)[scheme.name] if is_theirs(cell)]
        elsewhere = [cell for cell in cells if is_theirs(cell) and cell not in theirs]
    else:
        place = [grade_id(cell) for cell in cells].index(scheme.name)
        above = list(takewhile(is_own, reversed(cells[:place])))[::-1]
        theirs = [*above, cells[place], *takewhile(is_own, cells[place + 1 :])]
    text = " ".join(map(text_of, theirs))
    if len(text) > SHORT and not POINTS_ELSEWHERE.search(text):
        documents = {name: data for name, data in documents.items() if name in text}
    in_sight = sum(cell.source.count("<img") for cell in theirs)
    if in_sight >= sum(bool(_picture_kind(name)) for name in documents):
        documents = {name: data for name, data in documents.items() if not _picture_kind(name)}
    return Answer(theirs, elsewhere, documents)


def _picture_kind(name: str) -> str | None:
    return KINDS.get(name.rpartition(".")[2].lower())


def _address(name: str, content: bytes) -> str:
    if (kind := _picture_kind(name)) and (url := fit_for_page(data_url(f"image/{kind}", content))):
        return url
    return data_url("application/octet-stream", content) if len(content) <= LARGEST_FILE else ""
