"""JSON that is not an object per line: an array of objects, or objects spread over lines.

It is only cut into records here. Each is then parsed as a line of JSON Lines is, so that a broken
one spoils no other and the whole array is never held as objects.
"""

import re
from collections.abc import Iterable, Iterator

from wsd.core.errors import CutShortError

_OPENING = re.compile(
    rb'(?:\xef\xbb\xbf)?\s*+(?:\[(?:\s*+[{\]]|[ \t\r]*+(?:\n|\Z))|\{\r?\n[ \t]+")'
)
_STRING = rb'"(?:[^"\\\n]++|\\.)*+"?+'
_NEXT_BRACKET = re.compile(rb'(?:[^"{}\[\]]++|%b)*+([{}\[\]])' % _STRING)
_NEXT_TOKEN = re.compile(rb'[\s,]*+([{}\[\]]|%b|[^\s,"{}\[\]]++)' % _STRING)


def is_beyond_lines(beginning: bytes) -> bool:
    """Whether a file that begins so is an array, or has indented objects."""
    return _OPENING.match(beginning) is not None


def json_values(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The items of the outer arrays, and the values outside any. No string spans two chunks."""
    depth, in_array = 0, False
    held: list[bytes] = []
    for chunk in chunks:
        start = at = 0
        while match := (_NEXT_BRACKET if depth else _NEXT_TOKEN).match(chunk, at):
            token, at = match[1], match.end()
            if depth:
                depth += 1 if token in b"{[" else -1
                if not depth:
                    yield b"".join([*held, chunk[start:at]])
                    held.clear()
            elif token == (b"]" if in_array else b"["):
                in_array = not in_array
            elif token in b"{[":
                depth, start = 1, match.start(1)
            else:
                yield token
        if depth:
            held.append(chunk[start:])
    if depth or in_array:
        raise CutShortError(
            "the file is truncated: its JSON ends before the last bracket is closed. Copy the "
            "file again; if it is whole, look for a stray quote or bracket."
        )
