"""Features of the words around the target, computed for a whole table at once."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.features import names
from wsd.features.matrix import Features
from wsd.text.lexicon import Lexicon, is_acronym, normalize, stop_words
from wsd.text.scalars import scalar
from wsd.text.splitting import joined, split_after

_HALF_VALUE_DISTANCE = 8  # in tokens
_MAX_CACHED_WORDS = 300_000
_ONLY_EDGE = pa.array([names.EDGE])

_Entries = tuple[np.ndarray, np.ndarray, np.ndarray, pa.Array]  # rows, columns, values, names


def closeness(distance: np.ndarray) -> np.ndarray:
    """1 for a neighbour, fading with the distance in tokens."""
    return _HALF_VALUE_DISTANCE / (_HALF_VALUE_DISTANCE + distance - 1)


@lru_cache(maxsize=8)
def _known_lemmas(lexicon: Lexicon) -> dict[str, str]:
    return {}


def content_lemmas(words: Sequence[str], lexicon: Lexicon) -> list[str]:
    """Each word's lemma, or "" for stop words, numbers and punctuation."""
    known = _known_lemmas(lexicon)
    if len(known) > _MAX_CACHED_WORDS:
        known.clear()
    stops = stop_words(lexicon.language)

    def look_up(word: str) -> str:
        lemma = lexicon.lemma(word)
        is_content = word[:1].isalpha() and word.lower() not in stops and lemma not in stops
        return known.setdefault(word, lemma if is_content else "")

    found = zip(words, map(known.get, words), strict=True)
    return [look_up(word) if lemma is None else lemma for word, lemma in found]


class Context:
    """All tokens of all windows in one flat array, each with its row and its signed distance."""

    def __init__(
        self, occurrences: pa.Table, lexicon: Lexicon, acronyms: Sequence[str] = ()
    ) -> None:
        self.lexicon, self._acronyms = lexicon, acronyms
        self.size = len(occurrences)
        sides = occurrences["tokens_before"].chunks + occurrences["tokens_after"].chunks
        tokens, self._bounds = _split(pa.concat_arrays(sides))
        encoded = pc.dictionary_encode(tokens)
        words = pc.ascii_rtrim(encoded.dictionary, " ")
        self.words: list[str] = words.to_pylist()
        self.tokens: np.ndarray = encoded.indices.to_numpy()  # indexes into `words`
        lengths = self._bounds[1:] - self._bounds[:-1]
        self.rows = (np.arange(2 * self.size, dtype=np.int32) % max(self.size, 1)).repeat(lengths)
        origins = np.concatenate(
            [self._bounds[1 : self.size + 1], self._bounds[self.size : -1] - 1]
        )
        self.offsets = np.arange(len(self.tokens), dtype=np.int32) - origins.repeat(lengths)
        self._spellings = pa.concat_arrays([words, _ONLY_EDGE])

    def words_at(self, *offsets: int) -> list[pa.Array]:
        """Each occurrence's word at each signed distance, in lower case but for the acronyms."""
        distances = np.array(offsets)[:, None]
        sides = np.arange(self.size) + self.size * (distances > 0)
        starts, ends = self._bounds[sides], self._bounds[sides + 1]
        at = np.where(distances < 0, ends, starts - 1) + distances
        inside = (starts <= at) & (at < ends)
        numbers = np.where(inside, self.tokens[at * inside], len(self.words))
        words = self._spellings.take(numbers.ravel())
        if self.lexicon.lower("I") != "i":
            lower = pa.array(map(self.lexicon.lower, words.to_pylist()), pa.string())
        else:
            lower = pc.utf8_lower(words)
        if self._acronyms:
            lower = pc.if_else(pc.is_in(words, pa.array(self._acronyms)), words, lower)
        return [lower.slice(index * self.size, self.size) for index in range(len(offsets))]


def _split(sides: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The tokens, each with the space after it, and the first token of each side."""
    text, starts = joined(pc.if_else(pc.equal(sides, scalar("")), scalar(names.EDGE), sides), " ")
    tokens, offsets = split_after(text, " ")
    return tokens, offsets.searchsorted(starts).astype(np.int32)


def context_features(occurrences: pa.Table, lexicon: Lexicon, phrases: Sequence[str]) -> Features:
    """Content words nearby, the neighbours alone and in pairs, and the given phrases of lemmas."""
    context = Context(occurrences, lexicon, list(filter(is_acronym, phrases)))
    parts = [_nearby(context), _neighbours(context, occurrences), *_phrases(context, phrases)]
    rows, columns, values, spelled = zip(*parts, strict=True)
    firsts = accumulate(map(len, spelled), initial=0)
    shifted = [part + first for part, first in zip(columns, firsts, strict=False)]
    row, column, value = map(np.concatenate, (rows, shifted, values))
    return Features.from_entries(row, column, value, pa.concat_arrays(spelled), context.size)


def _nearby(context: Context) -> _Entries:
    found = content_lemmas(context.words, context.lexicon)
    lemmas, is_content = pa.array(found, pa.string()), np.fromiter(map(bool, found), bool)
    at = is_content.take(context.tokens).nonzero()[0]
    values = closeness(np.abs(context.offsets.take(at)))
    return context.rows.take(at), context.tokens.take(at), values, names.spell(names.NEARBY, lemmas)


def _neighbours(context: Context, occurrences: pa.Table) -> _Entries:
    far_left, left, right, far_right = context.words_at(-2, -1, 1, 2)
    written = pc.dictionary_encode(occurrences["word"].combine_chunks())
    spellings = pa.array(map(normalize, written.dictionary.to_pylist()), pa.string())
    spelled = [
        names.spell(names.WRITTEN, spellings).take(written.indices),
        names.spell(names.JUST_BEFORE, left),
        names.spell(names.JUST_AFTER, right),
        names.spell(names.TWO_BEFORE, far_left),
        names.spell(names.TWO_AFTER, far_right),
        names.spell(names.JUST_BEFORE.format("{} {}"), far_left, left),
        names.spell(names.JUST_AFTER.format("{} {}"), right, far_right),
        names.spell(names.BETWEEN, left, right),
    ]
    columns = np.arange(len(spelled) * context.size, dtype=np.int32)
    rows = columns % max(context.size, 1)
    return rows, columns, np.ones(len(columns)), pa.concat_arrays(spelled)


def _phrases(context: Context, phrases: Sequence[str]) -> list[_Entries]:
    if not phrases:
        return []
    spellings = [list(map(context.lexicon.lemma, context.words))]
    if context.lexicon.revision > 1:
        spellings += [context.words, list(map(context.lexicon.lower, context.words))]
    known = np.array(spellings, object)

    def matching(word: str) -> np.ndarray:
        """Whether each distinct word is this one, by its lemma or as it is written."""
        return (known == word).any(axis=0)

    parts = []
    for phrase in phrases:
        first, *rest = phrase.split(" ")
        starts = np.flatnonzero(matching(first)[context.tokens[: len(context.tokens) - len(rest)]])
        for step, lemma in enumerate(rest, 1):
            follows = context.offsets[starts + step] == context.offsets[starts] + step
            follows &= context.rows[starts + step] == context.rows[starts]
            starts = starts[follows & matching(lemma)[context.tokens[starts + step]]]
        nearest = np.minimum(*(np.abs(context.offsets[starts + end]) for end in (0, len(rest))))
        spelled = pa.array([names.NEARBY.format(phrase)])
        parts.append((context.rows[starts], np.zeros_like(starts), closeness(nearest), spelled))
    return parts
