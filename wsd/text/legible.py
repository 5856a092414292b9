"""Text as a reader sees it: no invisible characters, ligatures or words broken across lines."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache

from ahocorasick_rs import BytesAhoCorasick, MatchKind

_INVISIBLE = (
    "\u00ad\u034f\u061c\u0640\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
)
FOOTNOTE_MARKS = "⁰¹²³⁴⁵⁶⁷⁸⁹"  # they stay, since "km²" is not "km", but they end a word
_HYPHENS = "\u2010\u2011"
# Ligatures, Arabic presentation forms, wide and narrow letters, and mathematical alphabets.
_VARIANTS = "\ufb00-\ufdfb\ufe70-\ufefc０-９Ａ-Ｚａ-ｚ\uff66-\uff9f\U0001d400-\U0001d7ff"
ODD_LETTER = f"[{_INVISIBLE}{_HYPHENS}{_VARIANTS}]"
_ODDITY = re.compile(
    f"[-{ODD_LETTER[1:]}"
    r"(?:(?<=[^\W\d_][-\u00ad\u2010])(?P<line_break>[ \t]*\r?\n[ \t]*)(?=[^\W\d_])"
    r"|(?<!-)(?<![\u0600-\u06ff]\u200c))"  # Persian is spelled with its non-joiner
)
_LAST_WORD, _FIRST_WORD = re.compile(r"(?<![^\W\d_])[^\W\d_]+\Z"), re.compile(r"[^\W\d_]+")
_LONGEST_WORD = 40
# How the oddities start in UTF-8. Up to 64 signs of two bytes or more are searched for with vector
# instructions, ten times as fast.
_SIGNS = [
    *(b"-\n", b"-\r", b"- \n", b"- \r", b"-  ", b"- \t", b"-\t"),
    *(letter.encode() for letter in "\u00ad\u034f\u061c\u0640\u180e\u2010\u2011"),
    *(chr(code).encode() for code in (*range(0x200B, 0x2010), *range(0x202A, 0x202F))),
    *(b"\xe2\x81", b"\xf0\x9d", *(bytes([0xEF, second]) for second in range(0xAC, 0xBF))),
]
_SIGN_SEARCH = BytesAhoCorasick(_SIGNS, MatchKind.LeftmostFirst)

IsWord = Callable[[str], bool]


def oddities_in(data: bytes) -> list[int]:
    """The offsets at which UTF-8 text may differ from what a reader sees."""
    return [start for _, start, _ in _SIGN_SEARCH.find_matches_as_indexes(data)]


def _oddities(text: str) -> Iterator[re.Match[str]]:
    data, byte, char = text.encode("utf-8", "surrogatepass"), 0, 0
    for start in oddities_in(data):
        char += len(data[byte:start].decode("utf-8", "surrogatepass"))
        byte = start
        if odd := _ODDITY.match(text, char):
            yield odd


class Legible:
    """`text` is what the reader sees, and `span` leads back to the original."""

    def __init__(self, original: str, is_word: IsWord) -> None:
        parts, done, length = [], 0, 0
        self._ends: list[int] = []  # of each replacement, in `text`
        self._shifts = [0]  # how much further on the original is, after so many replacements
        self._starts: list[int] = []  # of each replaced part, in the original
        for odd in _oddities(original):
            seen = _at_line_break(odd, is_word) if odd["line_break"] else _seen_as(odd[0])
            parts += [original[done : odd.start()], seen]
            length += odd.start() - done + len(seen)
            done = odd.end()
            self._ends.append(length)
            self._shifts.append(done - length)
            self._starts.append(odd.start())
        self._starts.append(len(original))
        self.text = "".join([*parts, original[done:]])

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self._origin(start), self._origin(end - 1) + 1

    def _origin(self, at: int) -> int:
        passed = bisect_right(self._ends, at)
        return min(at + self._shifts[passed], self._starts[passed])


@cache
def _seen_as(letter: str) -> str:
    if re.match(f"[{_INVISIBLE}]", letter):
        return ""
    return "-" if letter in _HYPHENS else unicodedata.normalize("NFKC", letter)


def _at_line_break(odd: re.Match[str], is_word: IsWord) -> str:
    """The hyphen goes from "mer-cury" and "river-bank", but stays in "mercury-based"."""
    text, start, end = odd.string, *odd.span()
    head = _LAST_WORD.search(text, max(start - _LONGEST_WORD, 0), start)
    tail = _FIRST_WORD.match(text, end, end + _LONGEST_WORD)
    if odd[0][0] == "\u00ad" or not (head and tail):
        return ""
    first, second = (unicodedata.normalize("NFKC", half[0]) for half in (head, tail))
    if is_word(f"{first}-{second}") or (second[0].isupper() and not first.isupper()):
        return "-"
    return "-" if is_word(first) and is_word(second) and not is_word(first + second) else ""
