"""Static word vectors, which tell training that "egret" is like "heron". Labelling needs none."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import orjson
from safetensors.numpy import load_file
from scipy import sparse

from wsd.core.machine import package_folder
from wsd.text.lexicon import Lexicon, stop_words

_WORD_START = "▁"
_WHOLE_WORD = re.compile(_WORD_START + "[A-Za-z]{4,}")
_LONGEST_PIECE = 16
_TYPICAL_LENGTH = 10
# The pieces are numbered from the commonest, so Zipf's law gives a rough rate for each.
_RANK_OFFSET = 500
_RARE_RANK = 60_000  # for a word that has no piece of its own


class WordVectors(NamedTuple):
    """Word vectors as a product. Only `pieces` is per target, so many targets fit in memory."""

    pieces: sparse.csr_array  # word × piece
    table: np.ndarray  # piece × dimension

    def dense(self) -> np.ndarray:
        return self.pieces @ self.table


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


@cache
def _pieces() -> dict[str, int]:
    path = package_folder("wordllama") / "tokenizers" / "l2_supercat_tokenizer_config.json"
    return orjson.loads(path.read_bytes())["model"]["vocab"]


@cache
def _piece_vectors() -> np.ndarray:
    path = package_folder("wordllama") / "weights" / "l2_supercat_256.safetensors"
    [vectors] = load_file(path).values()
    return vectors.astype(np.float32) / _TYPICAL_LENGTH


def word_vectors(words: Sequence[str]) -> WordVectors:
    """Each word is the mean of its pieces. Content words get longer vectors."""
    pieces = list(map(_split, words))
    sizes = np.array(list(map(len, pieces)), int)
    shares = np.repeat(1 / np.maximum(sizes, 1), sizes).astype(np.float32)
    columns = np.fromiter(chain.from_iterable(pieces), np.int32)
    table = _piece_vectors()
    starts = np.concatenate([[0], np.cumsum(sizes)])
    return WordVectors(sparse.csr_array((shares, columns, starts), (len(words), len(table))), table)


@lru_cache(maxsize=500_000)
def _split(word: str) -> list[int]:
    """Longest piece first. That scores as well as the model's merges, and needs no tokenizer."""
    pieces = _pieces()
    rest = _WORD_START + word.replace(" ", _WORD_START)
    found = []
    while rest:
        size = min(len(rest), _LONGEST_PIECE)
        while size and rest[:size] not in pieces:
            size -= 1
        if size:
            found.append(pieces[rest[:size]])
        rest = rest[size or 1 :]
    return found


def ordinary_rate(words: str) -> float:
    """Roughly what share of the content words in ordinary text a word or phrase is."""
    pieces = _split(words)
    return 1 / (pieces[0] + _RANK_OFFSET if len(pieces) == 1 else _RARE_RANK)


@cache
def ordinary_meaning() -> np.ndarray:
    """The mean vector of the content words in ordinary text."""
    stops = stop_words("en")
    ranks = np.array(
        [
            rank
            for piece, rank in _pieces().items()
            if _WHOLE_WORD.fullmatch(piece) and piece[1:].lower() not in stops
        ]
    )
    return np.average(_piece_vectors()[ranks], 0, 1 / (ranks + _RANK_OFFSET)).astype(np.float32)


@cache
def common_words(language: str) -> tuple[str, ...]:
    """Content words with a vector of their own. They can get a rule without having been seen."""
    words = (piece[1:].lower() for piece in _pieces() if piece.startswith(_WORD_START))
    lexicon, words = Lexicon(language), (one for one in words if len(one) > 2 and one.isalpha())
    # The pieces are mostly English, and many are parts of words.
    lemmas = set(map(lexicon.lemma, filter(lexicon.knows, words)))
    return tuple(sorted(lemmas - stop_words(language)))
