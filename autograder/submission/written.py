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
# Fewer letters than this, in the comments and strings of a cell, are only about its code. In the
# answer to an exercise, twice as many are.
LEAST_LETTERS = 20


@dataclass
class Writing:
    """`answers` are by the place of the question.

    `notes` are text that stands anywhere else, and `asides` are code with sentences in it.
    All are Markdown.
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
        elif _has_sentences(unit.source, template):
            asides.append(_as_block(unit.source))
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
    """The words of a code cell that holds nothing else, or any code that stands at a question."""
    source = unit.source
    if TEXT_MAGIC.match(source):
        return TEXT_MAGIC.sub("", source)
    if len(unit.parts) == 1 and _is_string(unit.parts[0].key) and not source.startswith("#"):
        return _unquoted(source)
    if _question(unit.first, template) is None:
        return ""
    return _as_block(source) if unit.parts else re.sub(r"(?m)^# ?", "", source)


def _as_block(code: str) -> str:
    return f"~~~~~~\n{code}\n~~~~~~"


def _is_string(code: str) -> bool:
    try:
        return isinstance(ast.literal_eval(code), str)
    except (*NOT_CODE, TypeError):
        return False


def _unquoted(source: str) -> str:
    """As it was typed: evaluating it would turn the `\\a` of `\\alpha` into a bell."""
    return textwrap.dedent(re.sub(r"""\A\s*[rR]?["']{1,3}|["']{1,3}\Z""", "", source.rstrip()))


def _has_sentences(code: str, template: Template) -> bool:
    own = "\n".join(line for line in code.split("\n") if line.strip() not in template.lines)
    is_answer = bool(template.answers.keys() & DEFINITION.findall(code))
    if statements(code) is not None or is_answer:
        chunks = LONG_STRING.split(own)
        own = " ".join([*chunks[1::2], *COMMENT_OR_STRING.findall("\n".join(chunks[::2]))])
    return sum(map(str.isalpha, own)) >= LEAST_LETTERS * (1 + is_answer)
