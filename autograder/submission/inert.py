"""Renders Markdown and maths, and makes all that a student wrote or displayed inert."""

import base64
import re
from functools import lru_cache
from html import escape, unescape
from typing import Any
from urllib.parse import unquote

import mistune
from nbconvert.filters.markdown_mistune import MarkdownWithMath, MathBlockParser

from autograder.submission.cleaning import CLEANER, WEB
from autograder.submission.maths import mathml
from autograder.submission.pictures import (
    INLINE_IMAGE,
    file_name,
    find_picture,
    fit_for_page,
    pictures,
)

__all__ = ["inert_cell_source", "inert_outputs", "lab_markdown", "markdown", "pictures"]

# A student's tags that are drawn. Any other is shown as typed, so that none can hide a word.
LAYOUT = {
    *("a", "b", "blockquote", "br", "center", "code", "del", "div", "em", "figure", "figcaption"),
    *("font", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "i", "img", "li", "mark", "ol", "p", "pre"),
    *("s", "small", "span", "strong", "sub", "sup", "table", "tbody", "td", "th", "thead", "tr"),
    *("u", "ul"),
}
# Every attribute has a value, which tells a tag from "a <b and b> c".
TAG = re.compile(r"""</?(\w+)(?:\s+[\w-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'>]+))*\s*/?>""")
ATTRIBUTE = re.compile(r"""([\w-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s"'>]+?(?=/?>|\s))""")
PASTED = re.compile(r"""data:image/[\w+.-]+;base64,(?:[\w+/=\s]++(?=["')])|[\w+/=]+)""", re.A)
# The parser is quadratic in unclosed formulas, so text past this length is shown as typed.
LONGEST = 30_000
LINK_DEFINITION = re.compile(
    r" *(\[[^]\n]+\]): *<?(https?://\S+|pasted-\d+|\S+\.(png|jpe?g|gif|svg|webp))>? *$",
    re.I | re.M,
)


class _Renderer(mistune.HTMLRenderer):
    def __init__(self, images: dict[str, str]) -> None:
        super().__init__(escape=False)
        self.images = images

    def text(self, text: str) -> str:
        return mistune.safe_entity(text)

    def inline_math(self, body: str) -> str:
        return mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")

    def image(self, text: str, url: str, title: str | None = None, width: str = "") -> str:
        found = find_picture(unescape(url), self.images)
        if source := found and fit_for_page(found):
            size = f' width="{width}"' if re.fullmatch(r"\d{2,4}(px|%)?", width) else ""
            return f'<img src="{escape(source)}" alt="{escape(text or "A picture")}"{size}>'
        if WEB.match(url):
            return f'<a href="{escape(url)}">[A picture on the web: {escape(url)}]</a>'
        trouble = "cannot be shown" if found else "was not handed in"
        return f"<em>[The picture {escape(file_name(url)[:80])} {trouble}.] {text}</em>"


class _StudentRenderer(_Renderer):
    def inline_html(self, html: str) -> str:
        tag = TAG.fullmatch(html)
        if not tag or tag[1].lower() not in LAYOUT:
            return escape(html)
        if tag[1].lower() != "img":
            return html
        given = {name.lower(): value.strip("\"'") for name, value in ATTRIBUTE.findall(html)}
        alt, source, width = (given.get(name, "") for name in ("alt", "src", "width"))
        return self.image(escape(alt), source, width=width) if given else ""

    def block_html(self, html: str) -> str:
        return f"<p>{escape(html)}</p>"

    def link(self, text: str, url: str, title: str | None = None) -> str:
        """`w[i](x)` is no link, and its `x` must be seen."""
        return super().link(text, url) if WEB.match(url) else f"[{text}]({escape(unquote(url))})"


class _WithoutHtmlBlocks(MathBlockParser):
    """Each tag is then judged alone, and the maths and pictures between tags are drawn."""

    def parse_raw_html(self, *_: Any, **__: Any) -> None:  # type: ignore[override]
        return None

    def parse_ref_link(self, m: re.Match, state: mistune.BlockState) -> int | None:
        """A line that defines a link is never drawn, and "[a]: yes" is a student's part (a)."""
        found = LINK_DEFINITION.match(state.src, m.start())
        is_used = found and state.src.casefold().count(found[1].casefold()) > 1
        return super().parse_ref_link(m, state) if is_used else None


def markdown(text: str, images: dict[str, str] | None = None) -> str:
    """Someone else's Markdown, with every word of it in sight."""
    text, images = _without_pasted(text, images or {})
    renderer, rest = _StudentRenderer(images), text[LONGEST:]
    html = str(MarkdownWithMath(renderer, _WithoutHtmlBlocks())(text[:LONGEST]))
    if rest:
        named = (name for name in images if file_name(name) in rest)
        html += f"<pre>{escape(rest)}</pre>" + "".join(renderer.image("", n) for n in named)
    return CLEANER.clean(html)


@lru_cache(maxsize=256)
def lab_markdown(text: str, named: tuple[tuple[str, str], ...] = ()) -> str:
    """The lab's own Markdown, which may fold hints with HTML. `named` are its `pictures`."""
    images = dict(named) | {url: url for url in PASTED.findall(text)}
    return CLEANER.clean(str(MarkdownWithMath(_Renderer(images))(text)))


def _without_pasted(text: str, images: dict[str, str]) -> tuple[str, dict[str, str]]:
    """Give each pasted picture a name, as the parser takes long over megabytes, or gives up."""
    images = dict(images)

    def named(pasted: re.Match) -> str:
        name = f"pasted-{len(images)}"
        images[name] = "".join(pasted[0].split())
        return name

    return PASTED.sub(named, text), images


def _without_mathjax(html: str) -> str:
    """The Formgrader's MathJax would make a live link of `\\href`, so keep it out."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def inert_cell_source(text: str, images: dict[str, str]) -> str:
    """A student's Markdown as one line of safe HTML, which any later Markdown pass leaves alone."""
    entities = {ord(char): f"&#{ord(char)};" for char in "\n\r$\\"}
    return _without_mathjax(markdown(text, images).strip().translate(entities))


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
        return {"text/html": _without_mathjax(CLEANER.clean(_encodable(html)))}
    if text := texts.get("text/markdown") or texts.get("text/latex"):
        return {"text/html": _without_mathjax(markdown(_encodable(text)))}
    plain = texts.get("text/plain", "")
    return {"text/plain": plain} if plain and not plain.startswith("<IPython.core.display") else {}


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
