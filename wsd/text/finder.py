"""Find every form of every target in one pass over a document."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import product
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from wsd.text.acronyms import AcronymSearch
from wsd.text.forms import Form, lexicon_of
from wsd.text.legible import FOOTNOTE_MARKS, Legible, oddities_in
from wsd.text.segmenting import SEGMENTED, is_whole_word
from wsd.text.surroundings import is_own_word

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
    # While a target changes its `language`, it is searched for in both. If they differ on a hit,
    # this is the one that found it.
    found_in: str | None = None
    expansion: str | None = None  # of an acronym; see `Expansion`


class Finder:
    """Overlapping forms are all reported, so that any subset of the forms can be selected later."""

    def __init__(self, searches: Mapping[str, Iterable[Form]]) -> None:
        by_language: dict[str, dict[str, list[Form]]] = defaultdict(lambda: defaultdict(list))
        of_acronyms: dict[str, list[Form]] = defaultdict(list)
        for target, forms in searches.items():
            for form in forms:
                (of_acronyms if form.kind else by_language[form.language])[target].append(form)
        self._of_acronyms = of_acronyms
        self._acronyms = AcronymSearch(of_acronyms) if of_acronyms else None
        self._searches = {name: _Search(own, name) for name, own in by_language.items()}
        self._times = Counter(target for own in by_language.values() for target in own)

    def find(self, text: str) -> list[Hit]:
        """The hits in text order."""
        if not self._acronyms:
            return self._words(text)
        # A target that becomes an acronym is searched for in both ways, and has each span once.
        hits = {hit[:3]: hit for hit in self._words(text)}
        for start, end, target, expansion in self._acronyms.find(text):
            hits[start, end, target] = Hit(start, end, target, None, expansion)
        return [hits[span] for span in sorted(hits)]

    def _words(self, text: str) -> list[Hit]:
        found = {language: search.find(text) for language, search in self._searches.items()}
        if len(found) == 1:
            return sorted(*found.values())
        times = Counter(hit for hits in found.values() for hit in hits)
        return sorted(
            {
                hit if times[hit] == self._times[hit.target] else hit._replace(found_in=language)
                for language, hits in found.items()
                for hit in hits
            }
        )

    def screen(self, data: bytes) -> list[int]:
        """The offsets in UTF-8 text at which a form may start, or be hidden."""
        anchors = (one for search in self._screens for one in search.anchors_in(data))
        return [start for start, _ in anchors] + oddities_in(data)

    @cached_property
    def _screens(self) -> list["_Search"]:
        return [
            *self._searches.values(),
            *([_Search(self._of_acronyms, "")] if self._acronyms else []),
        ]


class _Search:
    """An Aho-Corasick search for each form's first word, then a check of the form at each hit.

    The search runs on bytes with ASCII lowered, which is many times faster than `str.lower`.
    """

    def __init__(self, searches: Mapping[str, Sequence[Form]], language: str) -> None:
        self._language = language
        self._spellings = {form.spelling.lower() for forms in searches.values() for form in forms}
        listed = sorted(
            (anchor, target, form)
            for target, forms in searches.items()
            for form in forms
            for anchor in _anchors(form.spelling.split()[0], language)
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

    def find(self, text: str) -> set[Hit]:
        data = text.encode("utf-8", "surrogatepass")
        if not (self._language and oddities_in(data)):
            return self._hits(text, data)
        legible = Legible(text, self._is_word)
        hits = self._hits(legible.text, legible.text.encode("utf-8", "surrogatepass"))
        return {Hit(*legible.span(hit.start_char, hit.end_char), hit.target) for hit in hits}

    def _is_word(self, word: str) -> bool:
        return word.lower() in self._spellings or lexicon_of(self._language).knows(word)

    def _hits(self, text: str, data: bytes) -> set[Hit]:
        anchors, hits = sorted(self.anchors_in(data)), set()
        all_ascii = len(data) == len(text)
        byte = char = 0
        for start, anchor in anchors:
            passed = data[byte:start]
            char += len(passed if all_ascii else passed.decode("utf-8", "surrogatepass"))
            byte = start
            passage = self._passages[anchor].match(text, char)
            for length, target in self._forms_in(anchor, passage[0] if passage else ""):
                if self._stands_alone(text, char, char + length):
                    hits.add(Hit(char, char + length, target))
        return hits

    def _stands_alone(self, text: str, start: int, end: int) -> bool:
        if not _is_boundary(text, start, self._language):
            return False
        is_unspaced = self._language in SEGMENTED and _UNSPACED.search(text, start, end)
        if is_unspaced and not is_whole_word(text, start, end, self._language):
            return False
        return not self._language or is_own_word(text, start, end, self._language)

    def anchors_in(self, data: bytes) -> list[tuple[int, int]]:
        data = data.lower()
        return [
            (start, anchor)
            for anchor, start, _ in self._search.find_matches_as_indexes(data, self._overlapping)
            if not (start and data[start - 1] in _ASCII_WORD_BYTES and self._starts_word[anchor])
        ]


def _spellings(letter: str) -> set[str]:
    return _ALSO_TYPED.get(letter, set()) | {letter, unicodedata.normalize("NFD", letter)}


def _cases(letter: str, language: str) -> set[str]:
    """The letter in lower case and in capitals, by the language's rules."""
    lexicon = lexicon_of(language)
    cases = {letter, lexicon.lower(letter), lexicon.upper(letter)}
    if language == "el":  # capitals drop their accent
        cases.add(unicodedata.normalize("NFD", letter.upper())[0])
    return cases | {"ẞ"} if language and letter == "ß" else cases


def _letters(form: str) -> list[str]:
    return re.findall("i\u0307|.", form)  # lowering turns Turkish İ into these two


def _anchors(word: str, language: str) -> set[bytes]:
    """Every way to write the start of a word, up to where the ways would grow too many."""
    choices: list[set[bytes]] = []
    varying = 0
    for letter in _letters(word):
        cases = _cases(letter, language)
        ways = {way.encode().lower() for case in cases for way in _spellings(case)}
        varying += len(ways) > 1
        if varying > _LETTERS_IN_EVERY_CASE:
            break
        choices.append(ways)
    return {b"".join(parts) for parts in product(*choices)}


@cache
def _pattern(form: Form) -> re.Pattern[str]:
    def ways(letter: str) -> str:
        is_exact = form.case_sensitive or not form.language
        cases = {letter} if is_exact else _cases(letter, form.language)
        return "|".join(sorted(re.escape(way) for case in cases for way in _spellings(case))[::-1])

    parts = (r"\s+" if one == " " else f"(?:{ways(one)})" for one in _letters(form.spelling))
    return re.compile("".join(parts), 0 if form.case_sensitive or form.language else re.IGNORECASE)


def _match(
    candidates: Sequence[Iterable[tuple[str, Form]]], anchor: int, passage: str
) -> set[tuple[int, str]]:
    """The length and target of each of the anchor's forms that the passage starts with."""
    return {
        (match.end(), target)
        for target, form in candidates[anchor]
        if (match := _pattern(form).match(passage))
        if _is_boundary(passage, match.end(), form.language)
    }


def _passage_pattern(candidates: Iterable[tuple[str, Form]]) -> re.Pattern[str]:
    """As many words as the forms can have, each up to a space or to beyond the longest form."""
    spellings = [unicodedata.normalize("NFD", form.spelling.upper()) for _, form in candidates]
    word = rf"\S{{1,{max(map(len, spellings)) + 1}}}"
    return re.compile(rf"{word}(?:\s+{word}){{0,{max(one.count(' ') for one in spellings)}}}")


def _is_boundary(text: str, at: int, language: str) -> bool:
    if at == 0 or at == len(text):
        return True
    if language and (text[at] in FOOTNOTE_MARKS or text[at - 1] in FOOTNOTE_MARKS):
        return True
    return not (_is_in_word(text[at]) and _is_in_word(text[at - 1]))


@cache
def _is_in_word(letter: str) -> bool:
    is_mark = unicodedata.category(letter) in ("Mn", "Mc") and not "\ufe00" <= letter <= "\ufe0f"
    return (letter.isalnum() or is_mark) and not _UNSPACED.match(letter)
