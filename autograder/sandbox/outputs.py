"""Gathers a cell's outputs as a notebook would, up to a limit."""

import base64
import io
import json
from typing import Any

from autograder.sandbox.limits import LONGEST_STREAM


class Outputs:
    """`room` is how many characters may still be kept."""

    def __init__(self, room: int) -> None:
        self.room, self.printed, self.was_cut = room, 0, False
        self.items: list[dict[str, Any]] = []

    def add(self, output: dict[str, Any]) -> None:
        size = len(json.dumps(output)) if self.room > 0 else 1
        if size > self.room:
            self.was_cut = True
        else:
            self.room -= size
            self.items.append(output)

    def show(self, data: dict[str, Any], kind: str = "display_data") -> None:
        encoded = {
            str(form): base64.b64encode(value).decode() if isinstance(value, bytes) else value
            for form, value in data.items()
            if isinstance(value, str | bytes)
        }
        self.add({"output_type": kind, "data": encoded})

    def print(self, name: str, text: str) -> None:
        kept = text[: max(0, min(LONGEST_STREAM - self.printed, self.room))]
        self.printed += len(kept)
        self.was_cut |= kept != text
        if kept and self.items and self.items[-1].get("name") == name:
            self.items[-1]["text"] += kept
            self.room -= len(kept)
        elif kept:
            self.add({"output_type": "stream", "name": name, "text": kept})


class Stream(io.TextIOBase):
    """One object for the whole notebook, since a logger or a default argument may keep it."""

    encoding = "utf-8"

    def __init__(self, name: str, shell: Any) -> None:
        self.name, self.shell = name, shell

    def write(self, text: str) -> int:
        self.shell.outputs.print(self.name, text)
        return len(text)

    def close(self) -> None:
        pass
