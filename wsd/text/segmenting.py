"""Where words start and end in the languages that are written without spaces."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from wsd.core.errors import InputError

SEGMENTED = ("zh", "ja", "th")
_REACH = 30  # in characters. The words further away do not move a boundary.


def spacy_tokenizer(language: str) -> Any:
    import spacy

    try:
        # A bare vocabulary skips the lexical attributes, which halves the cost of a new word.
        return spacy.util.get_lang_class(language)(spacy.Vocab()).tokenizer
    except ImportError as error:
        raise InputError(f"language {language}: {error}") from None


def chinese_words(text: str) -> list[str]:
    import rjieba

    return rjieba.cut(text, False)


def is_whole_word(text: str, start: int, end: int, language: str) -> bool:
    """Whether the span is a word, several, or a word of its own in a compound."""
    first = max(start - _REACH, 0)
    near = text[first : end + _REACH].encode(errors="replace").decode()
    starts, ends = zip(*_spans(near, language), strict=True)
    return start - first in starts and end - first in ends


def _spans(text: str, language: str) -> Iterator[tuple[int, int]]:
    if language == "zh":
        import rjieba

        return ((start, end) for _, start, end in rjieba.tokenize(text, "search", False))
    at, spans = 0, []
    for token in _segmenter(language)(text):  # Thai tokens do not keep the text's spaces
        at = max(text.find(token.text, at), at)
        spans.append((at, at := at + len(token)))
    return iter(spans)


_segmenter = cache(spacy_tokenizer)
