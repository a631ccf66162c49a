"""Renders Markdown and maths, and makes all that a student wrote or displayed inert."""

import base64
import re
from functools import lru_cache
from html import escape
from typing import Any
from urllib.parse import unquote

import mistune
import nh3
from latex2mathml.converter import convert
from nbconvert.filters.markdown_mistune import MarkdownWithMath

MATHML = {
    *("math", "mrow", "mi", "mn", "mo", "ms", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("msub", "msup", "msubsup", "mfrac", "msqrt", "mroot", "mover", "munder", "munderover"),
    *("mtable", "mtr", "mtd"),
}
MATHML_ATTRIBUTES = {
    "display",
    "displaystyle",
    "mathvariant",
    "stretchy",
    "fence",
    "form",
    "accent",
}
IMAGE_TYPES = {"png": "image/png", "jpg": "image/jpeg", "jpeg": "image/jpeg", "gif": "image/gif"}
INLINE_IMAGE = re.compile(r"data:image/(png|jpeg|gif|svg\+xml);base64,[\w+/=\s]+\Z")
LARGEST_IMAGE = 5 * 2**20


def _attribute(tag: str, name: str, value: str) -> str | None:
    """A picture must be in the page itself, and a link must go to the web."""
    if name == "src":
        return value if INLINE_IMAGE.match(value) else None
    return value if name != "href" or re.match(r"https?://", value) else None


_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | MATHML,
    attributes={
        "a": {"href"},
        "img": {"src", "alt"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
        "mspace": {"width"},
    }
    | dict.fromkeys(MATHML - {"mspace"}, MATHML_ATTRIBUTES),
    attribute_filter=_attribute,
    url_schemes={"http", "https", "data"},
)


class _Renderer(mistune.HTMLRenderer):
    """Maths becomes MathML, which browsers draw with no script and no font of ours."""

    def __init__(self, escape: bool, images: dict[str, str]) -> None:
        super().__init__(escape=escape)
        self.images = images

    def inline_math(self, body: str, display: str = "inline") -> str:
        try:
            return convert(body, display=display)
        except Exception:  # The converter has no one error for LaTeX that it does not know.
            return f"<code>{escape(body)}</code>"

    def block_math(self, body: str) -> str:
        return self.inline_math(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")

    def image(self, text: str, url: str, title: str | None = None) -> str:
        source = self.images.get(unquote(url).removeprefix("./"), url)
        return f'<img src="{escape(source)}" alt="{escape(text or url[:80])}">'


def markdown(text: str, images: dict[str, str] | None = None) -> str:
    """Someone else's Markdown. HTML in it is shown as the text that it is."""
    return _CLEANER.clean(str(MarkdownWithMath(_Renderer(True, images or {}))(text)))


@lru_cache(maxsize=256)
def lab_markdown(text: str) -> str:
    """The lab's own Markdown, which may fold hints with HTML."""
    return _CLEANER.clean(str(MarkdownWithMath(_Renderer(False, {}))(text)))


def _without_mathjax(html: str) -> str:
    """The Formgrader's MathJax would make a live link of `\\href`, so keep it out."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def inert_cell_source(text: str, images: dict[str, str]) -> str:
    """A student's Markdown as one line of safe HTML, which any later Markdown pass leaves alone."""
    entities = {ord(char): f"&#{ord(char)};" for char in "\n\r$\\"}
    return _without_mathjax(markdown(text, images).strip().translate(entities))


def pictures(files: dict[str, bytes], attachments: dict[str, Any]) -> dict[str, str]:
    """The pictures that a student's Markdown may name, as data URLs."""
    found = {}
    for name, content in files.items():
        if (kind := IMAGE_TYPES.get(name.rpartition(".")[2].lower())) and len(
            content
        ) < LARGEST_IMAGE:
            found[name] = f"data:{kind};base64,{base64.b64encode(content).decode()}"
    for name, bundle in attachments.items():
        for kind, content in bundle.items() if isinstance(bundle, dict) else ():
            text = "".join(map(str, content)) if isinstance(content, list) else content
            found[f"attachment:{name}"] = f"data:{kind};base64,{text}"
    return found


def inert_outputs(outputs: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Outputs built afresh from the few kinds that are safe. Scripts and widgets are dropped."""
    safe: list[dict[str, Any]] = []
    for output in outputs:
        kind = output.get("output_type")
        if kind == "stream":
            name = "stderr" if output.get("name") == "stderr" else "stdout"
            safe.append({"output_type": kind, "name": name, "text": str(output.get("text"))})
        elif kind == "error" and isinstance(output.get("traceback"), list):
            lines = [str(line) for line in output["traceback"]]
            safe.append({"output_type": kind, "ename": "Error", "evalue": "", "traceback": lines})
        elif isinstance(output.get("data"), dict) and (data := _inert_data(output["data"])):
            safe.append({"output_type": "display_data", "metadata": {}, "data": data})
    return safe


def _inert_data(data: dict[str, Any]) -> dict[str, str]:
    texts = {kind: value for kind, value in data.items() if isinstance(value, str)}
    for kind in ("image/png", "image/jpeg"):
        if kind in texts and INLINE_IMAGE.match(f"data:{kind};base64,{texts[kind]}"):
            return {kind: texts[kind]}
    if svg := texts.get("image/svg+xml"):  # As an <img>, an SVG can run nothing and load nothing.
        encoded = base64.b64encode(svg.encode(errors="replace")).decode()
        return {"text/html": f'<img alt="A figure" src="data:image/svg+xml;base64,{encoded}">'}
    if html := texts.get("text/html"):
        return {"text/html": _without_mathjax(_CLEANER.clean(_encodable(html)))}
    if text := texts.get("text/markdown") or texts.get("text/latex"):
        return {"text/html": _without_mathjax(markdown(_encodable(text)))}
    plain = texts.get("text/plain", "")
    return {"text/plain": plain} if plain and not plain.startswith("<IPython.core.display") else {}


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
