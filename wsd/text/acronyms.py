"""Find acronyms and their long forms, and note at each acronym what its document says of it.

Only a window of the document is stored with an occurrence, so the rest must be read now.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import orjson
import pyarrow as pa
from ahocorasick_rs import AhoCorasick, Implementation

from wsd.text.definitions import Definition, definitions
from wsd.text.forms import ACRONYM, Form
from wsd.text.long_forms import folded
from wsd.text.surroundings import is_own_word

_JOINER = "[-‐‑/.&+_]"
_NAME_GOES_ON = re.compile(rf"(?:{_JOINER}[A-Z\d]\w{{0,30}}){{1,5}}")  # AC-130, but not AC-powered
_NAME_BEGAN = re.compile(rf"(?<!\w)(?:[A-Z\d]\w*{_JOINER})+\Z")
_SENTENCES_TOUCH = re.compile(r"\.[A-Z][a-z]|\w*[a-z]\.")  # no name, but a missing space
_LONGEST_NAME = 30


class Expansion(NamedTuple):
    """What the document says of one use of an acronym. It is the `expansion` column, as JSON."""

    defined_as: str = ""  # by the last definition up to here
    is_definition: bool = False
    part_of: str = ""  # a longer name
    spelled_out: Sequence[str] = ()  # the long forms that the document has anywhere, `folded`


def expansions(occurrences: pa.Table) -> tuple[list[Expansion], np.ndarray]:
    """The distinct ones, and each row's place among them."""
    encoded = occurrences["expansion"].combine_chunks().fill_null("{}").dictionary_encode()
    distinct = [Expansion(**orjson.loads(one)) for one in encoded.dictionary.to_pylist()]
    return distinct, encoded.indices.to_numpy()


class AcronymSearch:
    """Hundreds of short forms would make most words an anchor of the ordinary search."""

    def __init__(self, searches: Mapping[str, Iterable[Form]]) -> None:
        listed = sorted((form, target) for target, forms in searches.items() for form in forms)
        self._short = _Spellings(one for one in listed if one[0].kind == ACRONYM)
        self._long = _Spellings(one for one in listed if one[0].kind != ACRONYM)

    def find(self, text: str) -> Iterator[tuple[int, int, str, str | None]]:
        """Each span with its target, and for an acronym its `Expansion`."""
        text = text.encode("utf-8", "replace").decode()  # the search takes no surrogates
        spelled_out = defaultdict(set)
        for start, end, target, form in self._long.find(folded(text), plurals=True):
            spelled_out[target].add(form.spelling)
            yield start, end, target, None
        uses = defaultdict(list)
        for start, end, target, form in self._short.find(text, plurals=False):
            if is_own_word(text, start, end, form.language):
                uses[target].append((start, end))
        defined = {one.start_char: one for one in definitions(text)} if uses else {}
        for target, spans in uses.items():
            own = [defined[start] for start, _ in sorted(spans) if start in defined]
            long_forms = sorted(spelled_out[target])
            for start, end in spans:
                found = _expansion(text, start, end, own, long_forms)._asdict()
                as_json = orjson.dumps({name: one for name, one in found.items() if one})
                yield start, end, target, as_json.decode()


def _expansion(
    text: str, start: int, end: int, defined: Sequence[Definition], spelled_out: Sequence[str]
) -> Expansion:
    passed = bisect_right(defined, start, key=lambda one: one.start_char)
    last = defined[passed - 1] if passed else Definition(-1, "", "")
    if last.start_char == start:
        return Expansion(last.long_form, True, "", spelled_out)
    return Expansion(last.long_form, False, _longer_name(text, start, end), spelled_out)


def _longer_name(text: str, start: int, end: int) -> str:
    is_joined = start > 0 and not text[start - 1].isspace()
    began = _NAME_BEGAN.search(text, max(start - _LONGEST_NAME, 0), start) if is_joined else None
    head, tail = (
        part[0] if part and not _SENTENCES_TOUCH.match(part[0]) else ""
        for part in (began, _NAME_GOES_ON.match(text, end))
    )
    return head + text[start:end] + tail if head or tail else ""


class _Spellings:
    """A search for exact spellings as whole words."""

    def __init__(self, listed: Iterable[tuple[Form, str]]) -> None:
        owners = defaultdict(list)
        for form, target in listed:
            owners[form.spelling].append((target, form))
        self._owners = list(owners.values())
        self._search = AhoCorasick(list(owners), implementation=Implementation.DFA)

    def find(self, text: str, *, plurals: bool) -> Iterator[tuple[int, int, str, Form]]:
        for number, start, end in self._search.find_matches_as_indexes(text, overlapping=True):
            end += plurals and text[end : end + 1] == "s"
            if not (_is_in_word(text[start - 1 : start]) or _is_in_word(text[end : end + 1])):
                for target, form in self._owners[number]:
                    yield start, end, target, form


def _is_in_word(letter: str) -> bool:
    """Scripts without capitals, such as Chinese, set no space around an acronym."""
    return letter.isdecimal() or letter.lower() != letter.upper()
