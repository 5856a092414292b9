"""The tokens and parse of an occurrence, where the corpus supplied them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from wsd.records import Annotation, Sentence
from wsd.text.analysis import SUPPLIED, WHOLE_SENTENCE
from wsd.text.finder import Hit
from wsd.text.lexicon import normalize
from wsd.text.parser import Parse, head_of_span

_NO_TOKEN = Sentence([0], [0], ["_"], [""], [""], [""], [""], [0])


def supplied_analyses(
    annotation: Annotation, hits: Sequence[Hit], reach: int
) -> Iterator[tuple[str, str, str, str]]:
    """Per hit: the analysis's name, up to `reach` characters of tokens a side, and the parse."""
    starts = annotation.starts
    known: dict[int, str] = {}

    def tokens_at(number: int) -> str:
        return known.get(number) or known.setdefault(number, _as_tokens(annotation.words(number)))

    own, sentence = -1, _NO_TOKEN
    for start, end, _ in hits:
        previous, own = own, bisect_right(starts, start) - 1
        if own != previous:
            sentence = built if (built := annotation.sentence(own)).words else _NO_TOKEN
        first = min(bisect_right(sentence.ends, start), len(sentence.words) - 1)
        last = max(bisect_left(sentence.starts, end) - 1, first)
        earlier = range(max(bisect_right(starts, start - reach) - 1, 0), own)
        later = range(own + 1, bisect_right(starts, end + reach))
        before = [
            *map(tokens_at, earlier),
            _as_tokens(sentence.words[max(first - reach, 0) : first]),
        ]
        after = [_as_tokens(sentence.words[last + 1 : last + 1 + reach])]
        for number in later:
            is_in_hit = starts[number] < end  # a phrase may run on into the next sentence
            after.append(
                _tokens_from(annotation.sentence(number), end) if is_in_hit else tokens_at(number)
            )
        yield (
            SUPPLIED + annotation.scheme,
            f" {' '.join(filter(None, before))}"[-reach - 1 :].partition(" ")[2],
            f"{' '.join(filter(None, after))} "[: reach + 1].rpartition(" ")[0],
            _parse(sentence, first, last).to_json(),
        )


def _tokens_from(sentence: Sentence, start_char: int) -> str:
    return _as_tokens(sentence.words[bisect_left(sentence.starts, start_char) :])


def _as_tokens(words: Sequence[str]) -> str:
    """Normalized and joined by spaces, so a space inside a word must go."""
    text = " ".join(words)
    if normalize(text) == text and text.count(" ") == len(words) - 1 and all(words):
        return text
    return " ".join([normalize(word).replace(" ", "_") or "_" for word in words])


def _parse(sentence: Sentence, first: int, last: int) -> Parse:
    start = max(first - WHOLE_SENTENCE, 0)
    near = slice(start, last + WHOLE_SENTENCE)
    words, heads = sentence.words[near], sentence.heads[near]
    lemmas = [(one or word).lower() for word, one in zip(words, sentence.lemmas[near], strict=True)]
    inside = [head - start if 0 <= head - start < len(heads) else i for i, head in enumerate(heads)]
    focus = head_of_span(inside, first - start, last - start)
    tagged = sentence.pos[near], sentence.tags[near], sentence.deps[near]
    return Parse(focus, words, lemmas, *tagged, inside)
