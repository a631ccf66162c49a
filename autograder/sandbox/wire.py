"""Lines of JSON between the judge and a kernel. Either may ask while it waits for an answer."""

import json
from collections.abc import Callable
from typing import IO, Any

Message = dict[str, Any]
Handler = Callable[[Message], Message]
# Taken now, since a notebook may replace the module's functions.
_encode, _decode = json.JSONEncoder(separators=(",", ":")).encode, json.JSONDecoder().decode


class Broken(BaseException):
    """The other end has gone, or sent something that is not a message."""


class Wire:
    """A request has an "op", and a reply has none."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes], longest: int = -1) -> None:
        self.reader, self.writer, self.longest = reader, writer, longest

    def send(self, message: Message) -> None:
        try:
            self.writer.write(_encode(message).encode() + b"\n")
            self.writer.flush()
        except (OSError, ValueError):
            raise Broken from None

    def receive(self) -> Message:
        try:
            message = _decode(self.reader.readline(self.longest).decode())
        except (OSError, ValueError, RecursionError):
            raise Broken from None
        if not isinstance(message, dict):
            raise Broken
        return message

    def serve(self, handle: Handler) -> Message:
        """Answer requests until a reply comes, and return that."""
        while "op" in (message := self.receive()):
            self.send(handle(message))
        return message

    def request(self, message: Message, handle: Handler) -> Message:
        self.send(message)
        return self.serve(handle)
