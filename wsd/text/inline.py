"""Senses written into a text, as in `bank%river`."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

_GOES_ON = re.compile(r"[-‐‑–_./&@\u00ad]\w")  # CD-ROM, AC/DC, Amazon.com
_NOT_IN_A_MARK = re.compile(r"[\s%]+")


def with_inline_senses(text: str, spans: Sequence[Mapping[str, Any]]) -> tuple[str, int]:
    """The marked text, and how many senses were left out. The spans are in text order.

    A mark follows its word. It is left out where it would cut a compound or a longer target in two.
    """
    inside = {at for one in spans for at in range(one["start_char"] + 1, one["end_char"])}
    marked = sorted((one for one in spans if one["sense"]), key=lambda one: one["end_char"])
    parts, done, left_out = [], 0, 0
    for end, own in groupby(marked, key=lambda one: one["end_char"]):
        marks = [f"%{_NOT_IN_A_MARK.sub('_', one['sense'])}" for one in own]
        if end in inside or _GOES_ON.match(text, end):
            left_out += len(marks)
            continue
        # In a script without spaces, the next word would become part of the sense's name.
        parts += [text[done:end], *marks, " " * text[end : end + 1].isalnum()]
        done = end
    return "".join(parts) + text[done:], left_out
