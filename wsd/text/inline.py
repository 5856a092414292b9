"""Senses written into a text, as in `bank%river` or `PC (Privy Council)`."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import groupby
from typing import Any

from wsd.core.config import OTHER
from wsd.text.definitions import definitions

Spans = Sequence[Mapping[str, Any]]  # in text order
Marker = Callable[[str, Spans], tuple[str, int]]  # the marked text, and the senses left out

_GOES_ON = re.compile(r"[-‐‑–_./&@\u00ad]\w")  # CD-ROM, AC/DC, Amazon.com
_NOT_IN_A_MARK = re.compile(r"[\s%]+")


def with_inline_senses(text: str, spans: Spans) -> tuple[str, int]:
    return _marked(text, spans, lambda sense: f"%{_NOT_IN_A_MARK.sub('_', sense)}")


def with_long_forms(acronyms: Collection[str], text: str, spans: Spans) -> tuple[str, int]:
    """A definition has its long form already."""
    spans = [one for one in spans if one["target"] in acronyms and one["sense"] != OTHER]
    defined = {one.start_char for one in definitions(text)} if spans else set()
    return _marked(text, [one for one in spans if one["start_char"] not in defined], " ({})".format)


def _marked(text: str, spans: Spans, mark: Callable[[str], str]) -> tuple[str, int]:
    """A mark follows its word, unless it would cut a compound or a longer target in two."""
    inside = {at for one in spans for at in range(one["start_char"] + 1, one["end_char"])}
    marked = sorted((one for one in spans if one["sense"]), key=lambda one: one["end_char"])
    parts, done, left_out = [], 0, 0
    for end, own in groupby(marked, key=lambda one: one["end_char"]):
        marks = [mark(one["sense"]) for one in own]
        if end in inside or _GOES_ON.match(text, end):
            left_out += len(marks)
            continue
        # In a script without spaces, the next word would become part of the sense's name.
        parts += [text[done:end], *marks, " " * text[end : end + 1].isalnum()]
        done = end
    return "".join(parts) + text[done:], left_out
