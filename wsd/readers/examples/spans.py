"""Where an example's word is: from offsets, from marks in the text, or by searching for it."""

import re
import unicodedata

from wsd.core.errors import InputError
from wsd.text.lexicon import fold

# In order of preference: a text with an explicit tag may also hold ordinary brackets.
_MARKS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"<(?:head|target|tag|b|strong|em|i|u|mark)>([^<>]{1,100})</\w{0,6}>",
        r"\[\[([^\[\]]{1,100})\]\]",
        r"\*\*([^*]{1,100})\*\*",
        r"\{\{([^{}]{1,100})\}\}",
        r"<<([^<>]{1,100})>>",
        r"(?<!\w)__([^_]{1,100})__(?!\w)",
        r"\[([^\[\]]{1,100})\]",
        r"\*(?!\s)([^*]{1,100})(?<!\s)\*",
        r"\{([^{}]{1,100})\}",
        r"<(?!\s)([^<>]{1,100})(?<!\s)>",
        r"(?<!\w)_([^_]{1,100})_(?!\w)",
    )
]
_POS_SUFFIX = re.compile(r"[.-][nvarjp]$")
ENDINGS = ("s", "es", "'s", "d", "ed", "ing")


def span_from_offsets(text: str, start: int, end: int, unit: str, target: str) -> tuple[int, int]:
    """Character offsets, checked against the text."""
    span = _in_characters(text, start, end, unit)
    if span and _is_word(text, *span, target):
        return span
    if span:
        problem = f"select {text[span[0] : span[1]][:60]!r}, which is not a whole word"
    else:
        size = len(text.encode() if unit == "bytes" else text)
        problem = f"miss the text, which has {size} {unit}"
    other_unit = "chars" if unit == "bytes" else "bytes"
    other = _in_characters(text, start, end, other_unit)
    if other and _is_word(text, *other, target):
        remedy = f"If they count {other_unit}, pass --offsets {other_unit}"
    else:
        remedy = "Count from 0, and end just after the word"
    raise InputError(f"offsets {start} to {end} {problem}. {remedy}.")


def _in_characters(text: str, start: int, end: int, unit: str) -> tuple[int, int] | None:
    if unit == "chars":
        return (start, end) if 0 <= start < end <= len(text) else None
    encoded = text.encode()
    if not 0 <= start < end <= len(encoded):
        return None
    try:
        return len(encoded[:start].decode()), len(encoded[:end].decode())
    except UnicodeDecodeError:
        return None


def _is_word(text: str, start: int, end: int, target: str) -> bool:
    word = text[start:end]
    if word != word.strip():
        return False
    if not (_inside_word(text, start) or _inside_word(text, end)):
        return True
    # Compounds and carelessly joined words are fine where the span is plainly the target.
    stem = _target_word(target)
    return _is_form(word, target) or (
        not _inside_word(text, start) and len(word) > len(stem) and fold(word).startswith(stem[:-1])
    )


def _inside_word(text: str, index: int) -> bool:
    # Only scripts with letter case are sure to put spaces between words.
    return 0 < index < len(text) and all(
        unicodedata.category(char) in ("Ll", "Lu") or "\u0300" <= char <= "\u036f"
        for char in text[index - 1 : index + 1]
    )


def without_pos_suffix(target: str) -> str:
    """The word in a Senseval item such as art.n or art-n."""
    return _POS_SUFFIX.sub("", target)


def _target_word(target: str) -> str:
    return fold(without_pos_suffix(target)) or target


def _is_form(word: str, target: str) -> bool:
    word, stem = fold(word), _target_word(target)
    return word.startswith(stem) and word[len(stem) :] in ("", *ENDINGS)


def span_from_text(text: str, target: str) -> tuple[str, int, int]:
    """The text without its marks, and the span of the marked word or of the only `target`."""
    marks = [found for pattern in _MARKS if (found := _find_marks(pattern, text))]
    if target:
        for found in marks:
            if forms := [mark for mark in found if _is_form(mark[1], target)]:
                return _unmark(text, forms)
        spans = [] if _MARKS[0].search(text) else _search(text, target)
        # A phrase in brackets is part of the text, but one word might be an irregular form.
        words = [mark[0] for found in marks for mark in found if len(mark[1].split()) == 1]
        if spans and words:
            raise InputError(
                f'the word could be {words[0]} or "{target}". Mark yours as <b>word</b>.'
            )
        if len(spans) == 1:
            return text, *spans[0]
        if spans:
            raise InputError(
                f'"{target}" occurs {len(spans)} times. Mark the one you mean, as in [{target}].'
            )
    if marks:
        return _unmark(text, marks[0])
    absent = f'"{target}" does not occur and no' if target else "no"
    raise InputError(
        f"{absent} word is marked. Put it in [brackets], or add start_char and end_char columns."
    )


def _find_marks(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    # A number in brackets is a footnote.
    return [mark for mark in pattern.finditer(text) if any(map(str.isalpha, mark[1]))]


def _unmark(text: str, marks: list[re.Match[str]]) -> tuple[str, int, int]:
    if len(marks) > 1:
        raise InputError(
            f"{len(marks)} words are marked ({marks[0][0]}, {marks[1][0]}). "
            "Mark one per row, or mark yours as <b>word</b>."
        )
    mark = marks[0]
    start = mark.start() + len(mark[1]) - len(mark[1].lstrip())
    return text[: mark.start()] + mark[1] + text[mark.end() :], start, start + len(mark[1].strip())


def _search(text: str, target: str) -> list[tuple[int, int]]:
    spellings = {unicodedata.normalize(form, _target_word(target)) for form in ("NFC", "NFD")}
    words = "|".join(r"\s+".join(map(re.escape, word.split())) for word in sorted(spellings))
    words = words.replace("'", "['’ʼ]")
    endings = "|".join(ending for ending in ENDINGS if ending.isalpha())
    matches = re.finditer(f"(?:{words})(?:{endings})?", text, re.IGNORECASE)
    return [m.span() for m in matches if not any(_inside_word(text, index) for index in m.span())]
