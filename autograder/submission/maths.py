"""LaTeX as MathML, which browsers draw with no script and no font of ours."""

import re
from html import escape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

LONGEST = 10_000
# The converter lays out few of the environments that Jupyter draws. These are its nearest.
NEAREST = {
    r"(?:fl)?align(?:ed)?(?:at)?|eqnarray": "align*",
    r"gather(?:ed)?|multlined?": "matrix",
    r"dcases": "cases",
}
# Chromium draws no `columnalign` and no `menclose`, so the same is said in CSS.
STYLES = {
    "left": "text-align:left;text-align:-webkit-left;padding-left:0",
    "right": "text-align:right;text-align:-webkit-right;padding-right:0",
    "box": "border:1px solid;padding:.2em",
    "updiagonalstrike": "background:linear-gradient(to top left,#0000 46%,gray 50%,#0000 54%)",
}


def mathml(latex: str, display: str) -> str:
    """What cannot be drawn is shown as it was typed."""
    # A macro can expand without end, and this runs outside the limits on students' code.
    if len(latex) <= LONGEST and not re.search(r"\\(def|(re)?new(command|environment))\b", latex):
        try:
            return _serialised(_drawn(_familiar(latex), display))
        except Exception:  # The converter has no one error for LaTeX that it does not know.
            pass
    return f"<code>{escape(latex)}</code>"


def _familiar(latex: str) -> str:
    latex = re.sub(r"(\\begin\{align(?:ed)?at\*?\})\{\d+\}", r"\1", latex)
    for names, nearest in NEAREST.items():
        latex = re.sub(rf"\\(begin|end)\{{(?:{names})\*?\}}", rf"\\\1{{{nearest}}}", latex)
    latex = re.sub(r"\\(begin|end)\{equation\*?\}|\\label\{[^{}]*\}|\\no(number|tag)\b", "", latex)
    latex = re.sub(r"\\\\\[-?[\d.]+ ?[a-z]{2}\]", r"\\\\", latex)  # The space between rows.
    # Whoever writes "63% of the rows" does not mean the rest as a comment.
    return re.sub(r"(?<!\\)%", r"\\%", latex)


def _drawn(latex: str, display: str) -> Element:
    math = convert_to_element(latex, display=display)
    if math.find(".//mspace[@linebreak]") is not None:  # Only a table's rows are drawn apart.
        rows = "align*" if "&" in latex else "matrix"
        math = convert_to_element(f"\\begin{{{rows}}}{latex}\\end{{{rows}}}", display=display)
    for element in math.iter():
        if style := STYLES.get(element.get("columnalign") or element.get("notation") or ""):
            element.set("style", style)
        if element.tag == "menclose":
            element.tag = "mrow"
    return math


def _serialised(math: Element) -> str:
    """The converter's own way leaves a `<` in `\\text` bare, and a browser drops what follows."""
    return tostring(math, encoding="unicode", short_empty_elements=False).replace("&amp;#x", "&#x")
