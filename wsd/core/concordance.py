"""An occurrence on one line, with a little of the text on each side."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

# Control characters and changes of direction could make a terminal or a page show other text.
_INVISIBLE = re.compile("[\\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


class Line(NamedTuple):
    before: str
    word: str
    after: str

    @classmethod
    def of(cls, occurrence: Mapping[str, Any], width: int) -> "Line":
        """`width` characters on each side."""
        before, word, after = (on_one_line(occurrence[name] or "") for name in cls._fields)
        return cls(before[-width:], word, after[:width])

    def aligned(self, width: int) -> str:
        return f"{self.before:>{width}}[{self.word}]{self.after}".rstrip()


def on_one_line(text: str) -> str:
    return _INVISIBLE.sub(" ", text)
