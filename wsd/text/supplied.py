"""The tokens and parse of an occurrence, where the corpus supplied them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby

from wsd.core.records import Annotation, Sentence
from wsd.text.analysis import SUPPLIED, WHOLE_SENTENCE
from wsd.text.finder import Hit
from wsd.text.lexicon import normalize
from wsd.text.parser import Parse, head_of_span

_NO_TOKEN = Sentence([0], [0], ["_"], [""], [""], [""], [""], [0])


def supplied_analyses(
    annotation: Annotation, hits: Sequence[Hit], reach: int
) -> Iterator[tuple[str, str, str, str]]:
    """Per hit: the analysis's name, up to `reach` characters of tokens a side, and the parse."""
    tokens = _Tokens(annotation, reach)
    for number, own in groupby(hits, lambda hit: tokens.sentence_at(hit.start_char)):
        sentence = built if (built := annotation.sentence(number)).words else _NO_TOKEN
        for start, end, *_ in own:
            first = min(bisect_right(sentence.ends, start), len(sentence.words) - 1)
            last = max(bisect_left(sentence.starts, end) - 1, first)
            before = tokens.before(start, sentence.words[max(first - reach, 0) : first])
            after = tokens.after(number, end, sentence.words[last + 1 : last + 1 + reach])
            yield (
                SUPPLIED + annotation.scheme,
                before,
                after,
                _parse(sentence, first, last).to_json(),
            )


class _Tokens:
    """A side of a window: the words in the hit's own sentence, and those of its neighbours."""

    def __init__(self, annotation: Annotation, reach: int) -> None:
        self._annotation, self._reach = annotation, reach
        self._known: dict[int, str] = {}

    def sentence_at(self, char: int) -> int:
        return max(bisect_right(self._annotation.starts, char) - 1, 0)

    def before(self, start: int, own_words: Sequence[str]) -> str:
        earlier = range(self.sentence_at(start - self._reach), self.sentence_at(start))
        text = " ".join(filter(None, [*map(self._of, earlier), _as_tokens(own_words)]))
        return f" {text}"[-self._reach - 1 :].partition(" ")[2]

    def after(self, own: int, end: int, own_words: Sequence[str]) -> str:
        last = self.sentence_at(end - 1)
        if last > own:  # a phrase has run on into another sentence
            sentence = self._annotation.sentence(last)
            own_words = sentence.words[bisect_left(sentence.starts, end) :]
        later = range(last + 1, self.sentence_at(end + self._reach) + 1)
        text = " ".join(filter(None, [_as_tokens(own_words), *map(self._of, later)]))
        return f"{text} "[: self._reach + 1].rpartition(" ")[0]

    def _of(self, sentence: int) -> str:
        if sentence not in self._known:
            self._known[sentence] = _as_tokens(self._annotation.words(sentence))
        return self._known[sentence]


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
