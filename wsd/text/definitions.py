"""Find where a text defines an acronym, as in "Police Constable (PC)".

The idea is that of Schwartz and Hearst (2003): the acronym's letters must occur in the long form,
in order. We also ask that nearly every word of the long form gives its initial.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wsd.text.long_forms import LINKING_WORDS, WORD

SIGNS = "(", "[", "or", "stands"  # no definition lacks all of these
_LONGEST_ACRONYM = 10
_REACH = 160  # the longest long form, in characters
_SKIPPED_WORD = 1.5  # its cost, where a letter from inside a word costs 1
_LETTERS_PER_SKIP = 3

_QUOTES = "\"'“”‘’«»"
_SHORT = rf"(?P<short>(?=[\w&]{{0,4}}[A-ZÀ-ÞΑ-ΩА-Я])[^\W_][\w&]{{1,{_LONGEST_ACRONYM - 1}}}+)"
_LEAD_IN = (
    r"(?:(?:or|the|also|often|commonly|usually|simply|known|called|abbreviated|abbr\.|acronym"
    r"|hereafter|hereinafter|referred|as|to)[:,]? ){0,5}+"
)
_QUOTED = rf"{_LEAD_IN}[{_QUOTES}]?{_SHORT}[{_QUOTES}]?"
# Each starts with a fixed character, which makes the search many times faster.
_ACRONYM_LAST = [
    re.compile(rf"\( ?{_QUOTED}(?= ?[);]|, (?![A-Z]{{2}})| or | for short)"),
    re.compile(rf"\[{_QUOTED}\]"),
    re.compile(rf", or {_QUOTED}(?=[,.;)]| for short)"),
]
_ACRONYM_FIRST = [
    re.compile(
        rf"\((?<=[A-ZÀ-ÞΑ-ΩА-Яs\d\"”] \() ?(?:short for |for |or )?(?:[Tt]he )?[{_QUOTES}]?"
        rf"(?P<long>[^\W\d][^();]{{4,{_REACH}}}+)[);]"
    ),
    re.compile(rf"stands for (?:the )?[{_QUOTES}]?(?P<long>[^().,;\"”]{{5,{_REACH}}}+)"),
]
_ENDS_IN_ACRONYM = re.compile(rf"(?<![\w&/-]){_SHORT}[{_QUOTES}]?,? (?:which )?\Z")
# A long form does not reach across these. A lone line break may be mere wrapping.
_UP_TO_BREAK = re.compile(r"(?s).*(?:[][();:!?\"“”«»=|—]|\w\w\w\.\s|\n\s*\n)")


class Definition(NamedTuple):
    start_char: int  # of the acronym
    written: str  # the acronym, which may be a plural
    long_form: str

    @property
    def acronym(self) -> str:
        is_plural = self.written.endswith("s") and not self.written[-2].islower()
        return self.written[:-1] if is_plural else self.written


def definitions(text: str) -> list[Definition]:
    """In text order."""
    return sorted(_definitions(text))


def _definitions(text: str) -> Iterator[Definition]:
    for pattern in _ACRONYM_LAST:
        for match in pattern.finditer(text):
            if letters := _letters(match["short"]):
                before = text[max(match.start() - _REACH, 0) : match.start()]
                if long_form := _long_form_ending(before, letters):
                    yield Definition(match.start("short"), match["short"], long_form)
    for pattern in _ACRONYM_FIRST:
        for match in pattern.finditer(text):
            at = match.start()
            short = _ENDS_IN_ACRONYM.search(text, max(at - 2 * _LONGEST_ACRONYM, 0), at)
            if not (short and (letters := _letters(short["short"]))):
                continue
            if long_form := _long_form_starting(match["long"], letters):
                yield Definition(short.start(), short["short"], long_form)


def _letters(written: str) -> str:
    """Those that a long form must have. None if the word does not look like an acronym."""
    acronym = Definition(0, written, "").acronym
    capitals = sum(map(str.isupper, acronym))
    is_acronym = capitals >= 2 and 2 * capitals >= len(acronym)
    return acronym.lower().replace("&", "") if is_acronym else ""


def _long_form_ending(before: str, letters: str) -> str | None:
    """The last words that fit best. Of equally good ones, the fewest."""
    before = before.rstrip().rstrip(_QUOTES + ",-")
    if passed := _UP_TO_BREAK.match(before):
        before = before[passed.end() :]
    chunks = before.split()
    best, least, previous = None, math.inf, ""
    for count in range(1, min(len(chunks), len(letters) + 5, 2 * len(letters) + 1) + 1):
        if chunks[-count].lstrip(_QUOTES)[:1].lower() == letters[0]:
            phrase = " ".join(chunks[-count:]).lstrip(_QUOTES)
            if (cost := _cost(phrase, letters)) < least:
                best, least, previous = phrase, cost, "".join(chunks[-count - 1 : -count])
    # The letters of "Military Committee of the Party (CMP)" are initials in another language.
    is_cut = least and previous[:1].isupper() and previous[0].lower() in letters[1:]
    return None if is_cut and previous.lower() not in LINKING_WORDS else best


def _long_form_starting(inside: str, letters: str) -> str | None:
    """All that is in the brackets, or all up to a comma."""
    for part in (inside.partition(",")[0], inside):
        phrase = " ".join(part.split()).rstrip(_QUOTES)
        if not _UP_TO_BREAK.match(phrase) and _cost(phrase, letters) < math.inf:
            return phrase
    return None


def _cost(phrase: str, letters: str) -> float:
    """How far the letters are from being the phrase's initials. Infinite if they do not fit."""
    words = WORD.findall(phrase.lower())
    if not 0 < len(words) <= 2 * _LONGEST_ACRONYM or words[0][0] != letters[0]:
        return math.inf
    is_whole = words[-1] not in LINKING_WORDS and len(phrase) > len(letters) + 2
    # "the", as in "the Times (TT)", is no start, though "The" may be.
    starts_well = words[0] not in LINKING_WORDS or phrase[0].isupper() or "-" in phrase[:4]
    if not (is_whole and starts_well) or letters in words or letters + "s" in words:
        return math.inf
    return _aligned(words, letters, len(letters) // _LETTERS_PER_SKIP, is_first=True)


def _aligned(words: Sequence[str], letters: str, skips: int, is_first: bool = False) -> float:
    if not (words and letters):
        return math.inf if words or letters else 0
    word, rest, least = words[0], words[1:], math.inf
    if not is_first and word in LINKING_WORDS:
        least = _aligned(rest, letters, skips)
    elif not is_first and skips:
        least = _SKIPPED_WORD + _aligned(rest, letters, skips - 1)
    at = 0 if word[0] == letters[0] else -1
    for taken in range(1, len(letters) + 1):
        if at < 0:
            break
        least = min(least, taken - 1 + _aligned(rest, letters[taken:], skips))
        at = word.find(letters[taken : taken + 1], at + 1)
    return least
