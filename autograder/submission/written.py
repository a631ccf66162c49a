"""Gathers all that a student wrote in words, so that no answer is missed for being misplaced."""

import ast
import re
import textwrap
from dataclasses import dataclass

from autograder.lab.statements import NOT_CODE, statements
from autograder.lab.template import Template
from autograder.submission.mending import Unit
from autograder.submission.recognising import DEFINITION, Piece

TEXT_MAGIC = re.compile(r"\A\s*%%(?:markdown|latex|html)\b.*\n?")
COMMENT_OR_STRING = re.compile(r"""#.*|"[^"\n]*"|'[^'\n]*'""")
LONG_STRING = re.compile("|".join(["'" * 3, '"' * 3]))
# Fewer words than this, in the comments and strings of a cell of code, are only about that code.
LEAST_WORDS = 8


@dataclass
class Writing:
    """`answers` are by the place of the question.

    `notes` are text that stands anywhere else, and `asides` are code with sentences in it.
    """

    answers: dict[int, str]
    notes: list[str]
    asides: list[str]


def find_writing(units: list[Unit], pieces: list[Piece], template: Template) -> Writing:
    texts = {piece.number: piece.own for piece in pieces if not piece.cell.is_code}
    asides = []
    for unit in units:
        if unit.was_text:
            texts[unit.first.number] *= unit.source != unit.first.own  # It was code all through.
        elif not unit.first.copy_of and (text := _as_text(unit, template)):
            texts[unit.first.number] = text
        elif _own_words(unit.source, template) >= LEAST_WORDS:
            asides.append(unit.source)
    found: dict[int | None, list[str]] = {
        place: [] for place in (*template.places("written"), None)
    }
    for piece in pieces:
        if text := texts.get(piece.number, "").rstrip():
            found[_question(piece, template)].append(text)
    notes = list(dict.fromkeys(found.pop(None)))
    answers = {k: "\n\n".join(dict.fromkeys(one)) for k, one in found.items() if k is not None}
    return Writing(answers, notes, list(dict.fromkeys(asides)))


def _question(piece: Piece, template: Template) -> int | None:
    """Text counts as an answer from the question down to whatever follows its answer cell."""
    places = (place for place in (piece.after, piece.after + 1) if 0 <= place < len(template.roles))
    return next((place for place in places if template.roles[place] == "written"), None)


def _as_text(unit: Unit, template: Template) -> str:
    """The words of a code cell that holds nothing else."""
    if TEXT_MAGIC.match(unit.source):
        return TEXT_MAGIC.sub("", unit.source)
    parts = statements(unit.source)
    is_at_question = _question(unit.first, template) is not None
    if parts:
        strings = [_string(part.key) for part in parts]
        if not all(strings):
            return unit.source if unit.first.named == unit.first.after and is_at_question else ""
        return unit.source if "\n#" in f"\n{unit.source}" else _unquoted(unit.source)
    if is_at_question and not DEFINITION.search(unit.source):
        return re.sub(r"(?m)^# ?", "", unit.source)
    return ""


def _string(code: str) -> bool:
    try:
        return isinstance(ast.literal_eval(code), str)
    except (*NOT_CODE, TypeError):
        return False


def _unquoted(source: str) -> str:
    """As it was typed: evaluating it would turn the `\\a` of `\\alpha` into a bell."""
    return textwrap.dedent(re.sub(r"""\A\s*[rR]?["']{1,3}|["']{1,3}\Z""", "", source.rstrip()))


def _own_words(code: str, template: Template) -> int:
    own = "\n".join(line for line in code.split("\n") if line.strip() not in template.lines)
    if statements(code) is None:
        return 0 if DEFINITION.search(code) else len(own.split())
    chunks = LONG_STRING.split(own)
    said = [*chunks[1::2], *COMMENT_OR_STRING.findall("\n".join(chunks[::2]))]
    return len(re.findall(r"[^\W\d]{2,}", " ".join(said)))
