"""Feedback for an LMS that shows it under the name of the student's upload, such as `lab.ipynb`."""

import io
import re
import zipfile
from html import escape
from xml.etree.ElementTree import Element, ParseError, fromstring

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from autograder.submission.reading import is_notebook

# One line of HTML passes through Markdown untouched, if nothing in it looks like maths.
ENTITIES = {ord(char): f"&#{ord(char)};" for char in "$\\"}
# Jupyter strips MathML's tags, which would turn a half into 12. These say the same in plain HTML.
FORMULAS = {
    **dict.fromkeys(("msub", "munder"), "{}<sub>{}</sub>"),
    **dict.fromkeys(("msup", "mover"), "{}<sup>{}</sup>"),
    **dict.fromkeys(("msubsup", "munderover"), "{}<sub>{}</sub><sup>{}</sup>"),
    "mfrac": "({}/{})",
    "mroot": "<sup>{1}</sup>√({0})",
}


def carriers(names: list[str]) -> list[str]:
    """Those of these names under which a page can open, the best first."""
    return [
        *filter(is_notebook, names),
        *(name for name in names if name.lower().endswith(".zip")),
        *(name for name in names if name.lower().endswith((".html", ".htm"))),
    ]


def disguised(pages: dict[str, bytes], name: str) -> bytes:
    """The pages as the kind of file that `name`, which is one of the `carriers`, promises."""
    if is_notebook(name):
        cells = [new_markdown_cell(_as_markdown(page.decode())) for page in pages.values()]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        return nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel})).encode()
    if not name.lower().endswith(".zip"):
        return b"\n".join(pages.values())
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for title, page in pages.items():
            archive.writestr(title, page)
    return packed.getvalue()


def _as_markdown(page: str) -> str:
    body = re.sub(r"(?s)\A.*?<body[^>]*>|</body>.*\Z|<(script|style)\b.*?</\1>", "", page)
    body = re.sub(r"(?s)<math\b.*?</math>", _without_mathml, body)
    parts = re.split(r"(<[^>]*>)", body.strip().translate(ENTITIES))
    line = "".join(re.sub(r"\r?\n", " " if p.startswith("<") else "&#10;", p) for p in parts)
    return f'<div class="mathjax_ignore tex2jax_ignore">{line}</div>'


def _without_mathml(found: re.Match) -> str:
    try:
        math = fromstring(found[0].replace("&nbsp;", " "))
    except ParseError:
        return found[0]
    return f"<br>{_formula(math)}<br>" if math.get("display") == "block" else _formula(math)


def _formula(node: Element) -> str:
    tag, text = node.tag.rpartition("}")[2], escape(node.text or "")
    parts = list(map(_formula, node))
    if tag == "mfrac":
        parts = [f"({part})" if len(side) > 1 else part for part, side in zip(parts, node)]
    if FORMULAS.get(tag, "").count("{") == len(parts) > 0:
        return FORMULAS[tag].format(*parts)
    if tag == "msqrt":
        return f"√({''.join(parts)})"
    if tag == "mspace" or text in ("=", "+") or (tag == "mi" and text.isalpha() and text[1:]):
        return f" {text} "
    return text + {"mtable": "; ", "mtr": " "}.get(tag, "").join(parts)
