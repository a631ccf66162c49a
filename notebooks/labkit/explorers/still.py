"""The picture that stands in for an explorer once its kernel is gone.

Widgets are not saved with a notebook, and they outlive a restart as sliders that do nothing. So an
explorer's cell has two outputs, a still and the widgets, and style sheets show one or the other.
"""

from base64 import b64encode

EXPLORER = "labkit-explorer"

# JupyterLab marks the widgets of a kernel that has stopped.
_LIVE = f".{EXPLORER}:not(.jupyter-widgets-disconnected)"
_STILL = ".jp-OutputArea-child:has(.labkit-still)"
_IN_JUPYTERLAB = (
    f"{_STILL} + .jp-OutputArea-child:not(:has({_LIVE})), "
    f"{_STILL}:has(+ .jp-OutputArea-child {_LIVE}) {{display: none !important}} "
    ".jp-OutputArea .labkit-still {display: block}"
)
NOTE = "○ The sliders are asleep. Run this cell to wake them."


def still(picture: bytes, name: str) -> dict[str, str]:
    """The output that is saved. `name` tells it from the stills of other explorers."""
    html = (
        f'<style>{_IN_JUPYTERLAB}</style><div class="labkit-still still-{name}"><p><b>{NOTE}</b>'
        f'</p><img src="data:image/jpeg;base64,{b64encode(picture).decode()}" '
        'alt="The explorer as it opens" style="max-width:100%;opacity:.7"></div>'
    )
    return {"text/html": html, "text/plain": NOTE}


def hider(name: str) -> str:
    """Put among the widgets, this hides the still in other front ends, such as Colab's."""
    return f"<style>.still-{name} {{display: none}}</style>"
