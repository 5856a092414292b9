"""Find every form of every target in one pass over a document."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import product
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from wsd.text.forms import Form

# Scripts written without spaces: Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f\U00020000-\U0003ffff]"
)
_ASCII_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyz0123456789")
_LETTERS_IN_EVERY_CASE = 3
_REMEMBERED_PASSAGES = 100_000
_ALSO_TYPED = {"'": {"’", "ʼ"}, "i\u0307": {"İ", "i"}}


class Hit(NamedTuple):
    start_char: int
    end_char: int
    target: str


class Finder:
    """An Aho-Corasick search for each form's first word, then a check of the form at each hit.

    The search runs on bytes with ASCII lowered, which is many times faster than `str.lower`.
    Overlapping forms are all reported, so that any subset of the forms can be selected later.
    """

    def __init__(self, searches: Mapping[str, Iterable[Form]]) -> None:
        listed = sorted(
            (anchor, target, form)
            for target, forms in searches.items()
            for form in forms
            for anchor in _anchors(form[0].split()[0])
        )
        # "crane" finds "cranes" too, so an anchor that starts with another is not searched for.
        candidates: dict[bytes, list[tuple[str, Form]]] = {}
        for anchor, target, form in listed:
            last = next(reversed(candidates), anchor)
            candidates.setdefault(last if anchor.startswith(last) else anchor, []).append(
                (target, form)
            )
        self._candidates = list(candidates.values())
        self._passages = [_passage_pattern(listed) for listed in self._candidates]
        # The same few passages, such as "cranes,", come again and again.
        self._forms_in = lru_cache(_REMEMBERED_PASSAGES)(partial(_match, self._candidates))
        self._starts_word = [anchor[0] in _ASCII_WORD_BYTES for anchor in candidates]
        # Anchors of plain letters cannot reach across a word's start and so hide one another.
        # That allows the search without overlaps, which uses vector instructions.
        self._overlapping = not all(map(bytes.isalnum, candidates))
        kind = MatchKind.Standard if self._overlapping else MatchKind.LeftmostFirst
        self._search = BytesAhoCorasick(list(candidates), kind, Implementation.DFA)

    def find(self, text: str) -> list[Hit]:
        """The hits in text order."""
        data = text.encode("utf-8", "surrogatepass")
        anchors = self._anchors_in(data)
        if not anchors:
            return []
        anchors.sort()
        hits = set()
        all_ascii = len(data) == len(text)
        byte = char = 0
        for start, anchor in anchors:
            passed = data[byte:start]
            char += len(passed if all_ascii else passed.decode("utf-8", "surrogatepass"))
            byte = start
            passage = self._passages[anchor].match(text, char)
            for length, target in self._forms_in(anchor, passage[0] if passage else ""):
                if _is_boundary(text, char):
                    hits.add(Hit(char, char + length, target))
        return sorted(hits)

    def screen(self, data: bytes) -> list[int]:
        """The offsets in UTF-8 text at which a form may start."""
        return [start for start, _ in self._anchors_in(data)]

    def _anchors_in(self, data: bytes) -> list[tuple[int, int]]:
        data = data.lower()
        return [
            (start, anchor)
            for anchor, start, _ in self._search.find_matches_as_indexes(data, self._overlapping)
            if not (start and data[start - 1] in _ASCII_WORD_BYTES and self._starts_word[anchor])
        ]


def _spellings(letter: str) -> set[str]:
    return _ALSO_TYPED.get(letter, set()) | {letter, unicodedata.normalize("NFD", letter)}


def _letters(form: str) -> list[str]:
    return re.findall("i\u0307|.", form)  # lowering turns Turkish İ into these two


def _anchors(word: str) -> set[bytes]:
    """Every way to write the start of a word, up to where the ways would grow too many."""
    choices: list[set[bytes]] = []
    varying = 0
    for letter in _letters(word):
        cases = {letter, letter.lower(), letter.upper()}
        ways = {way.encode().lower() for case in cases for way in _spellings(case)}
        varying += len(ways) > 1
        if varying > _LETTERS_IN_EVERY_CASE:
            break
        choices.append(ways)
    return {b"".join(parts) for parts in product(*choices)}


@cache
def _pattern(form: Form) -> re.Pattern[str]:
    spelling, case_sensitive = form
    parts = [
        r"\s+" if letter == " " else f"(?:{'|'.join(map(re.escape, sorted(_spellings(letter))))})"
        for letter in _letters(spelling)
    ]
    return re.compile("".join(parts), 0 if case_sensitive else re.IGNORECASE)


def _match(
    candidates: Sequence[Iterable[tuple[str, Form]]], anchor: int, passage: str
) -> set[tuple[int, str]]:
    """The length and target of each of the anchor's forms that the passage starts with."""
    return {
        (match.end(), target)
        for target, form in candidates[anchor]
        if (match := _pattern(form).match(passage)) and _is_boundary(passage, match.end())
    }


def _passage_pattern(candidates: Iterable[tuple[str, Form]]) -> re.Pattern[str]:
    """As many words as the forms can have, each up to a space or to beyond the longest form."""
    spellings = [unicodedata.normalize("NFD", spelling) for _, (spelling, _) in candidates]
    word = rf"\S{{1,{max(map(len, spellings)) + 1}}}"
    return re.compile(rf"{word}(?:\s+{word}){{0,{max(one.count(' ') for one in spellings)}}}")


def _is_boundary(text: str, at: int) -> bool:
    if at == 0 or at == len(text):
        return True
    return not (_is_in_word(text[at]) and _is_in_word(text[at - 1]))


@cache
def _is_in_word(letter: str) -> bool:
    is_mark = unicodedata.category(letter) in ("Mn", "Mc") and not "\ufe00" <= letter <= "\ufe0f"
    return (letter.isalnum() or is_mark) and not _UNSPACED.match(letter)
