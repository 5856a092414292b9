"""The tokens and parse of an occurrence, where the corpus supplied them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from wsd.records import Annotation, Sentence
from wsd.text.analysis import SUPPLIED, WHOLE_SENTENCE
from wsd.text.finder import Hit
from wsd.text.lexicon import normalize
from wsd.text.parser import Parse, head_of_span


def supplied_analyses(
    annotation: Annotation, hits: Sequence[Hit], reach: int
) -> Iterator[tuple[str | None, ...]]:
    """Per hit: the analysis's name, the tokens within `reach` characters a side, and the parse."""
    built: dict[int, Sentence] = {}
    for start, end, _ in hits:
        nearest = max(bisect_right(annotation.starts, start - reach) - 1, 0)
        numbers = range(nearest, bisect_right(annotation.starts, end + reach))
        built = {number: built.get(number) or annotation.sentence(number) for number in numbers}
        before = _tokens_within(built.values(), start - reach, start)
        after = _tokens_within(built.values(), end, end + reach)
        own = built[bisect_right(annotation.starts, start) - 1]
        yield SUPPLIED + annotation.scheme, before, after, _parse(own, start, end).to_json()


def _tokens_within(sentences: Iterable[Sentence], start: int, end: int) -> str:
    """Normalized and joined by spaces, so a space inside a word must go."""
    words: list[str] = []
    for one in sentences:
        words += one.words[bisect_left(one.starts, start) : bisect_right(one.ends, end)]
    text = " ".join(words)
    if normalize(text) == text and text.count(" ") == len(words) - 1 and all(words):
        return text
    return " ".join([normalize(word).replace(" ", "_") or "_" for word in words])


def _parse(sentence: Sentence, start_char: int, end_char: int) -> Parse:
    if not sentence.words:
        return Parse(0, ["_"], ["_"], [""], [""], [""], [0])
    first = min(bisect_right(sentence.ends, start_char), len(sentence.words) - 1)
    last = max(bisect_left(sentence.starts, end_char) - 1, first)
    start = max(first - WHOLE_SENTENCE, 0)
    near = slice(start, last + WHOLE_SENTENCE)
    words, heads = sentence.words[near], sentence.heads[near]
    lemmas = [(one or word).lower() for word, one in zip(words, sentence.lemmas[near], strict=True)]
    inside = [head - start if 0 <= head - start < len(heads) else i for i, head in enumerate(heads)]
    focus = head_of_span(inside, first - start, last - start)
    tagged = sentence.pos[near], sentence.tags[near], sentence.deps[near]
    return Parse(focus, words, lemmas, *tagged, inside)
