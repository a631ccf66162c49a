"""The one filter that all of a student's HTML passes through."""

import re

import nh3

from autograder.submission.maths import STYLES
from autograder.submission.pictures import INLINE_IMAGE

MATHML = {
    *("math", "mrow", "mi", "mn", "mo", "ms", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("msub", "msup", "msubsup", "mfrac", "msqrt", "mroot", "mover", "munder", "munderover"),
    *("mtable", "mtr", "mtd"),
}
MATHML_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent"),
    *("linethickness", "movablelimits", "style"),
}
WEB = re.compile(r"https?://")


def _attribute(tag: str, name: str, value: str) -> str | None:
    """A picture must be in the page itself, a link must go to the web, and a style must be ours."""
    if name == "src":
        return value if INLINE_IMAGE.match(value) else None
    if name == "style":
        return value if value in STYLES.values() else None
    return value if name != "href" or WEB.match(value) else None


CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | MATHML,
    attributes={
        "a": {"href"},
        "img": {"src", "alt", "width"},
        "ol": {"start"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
        "mspace": {"width"},
    }
    | dict.fromkeys(MATHML - {"mspace"}, MATHML_ATTRIBUTES),
    attribute_filter=_attribute,
    url_schemes={"http", "https", "data"},
)
