"""How like the seeds other words are, so that a rule need not wait for its own counts."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from wsd.features import names
from wsd.features.matrix import fixed_point
from wsd.text.vectors import unit, word_vectors

_SIMILARITY_FLOOR = 0.35  # unrelated words stay below it
_COMMONEST = 2000
_LEAST_RIDGE = 3


def seed_directions(seeds: Sequence[Sequence[str]]) -> np.ndarray:
    """Dimension × sense: what each sense's seeds have in common."""
    return np.stack([unit(unit(word_vectors(own).dense()).sum(axis=0)) for own in seeds], axis=1)


def likeness(words: np.ndarray, seeds: Sequence[Sequence[str]]) -> np.ndarray:
    """Word × sense: how far a word is more like the sense's seeds than words are by chance."""
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", words, words)), 1e-9)[:, None]
    nearest = [(words @ unit(word_vectors(own).dense()).T).max(axis=1) for own in seeds]
    cosines = (np.stack(nearest, axis=1) + words @ seed_directions(seeds)) / 2 / lengths
    return np.maximum(cosines - _SIMILARITY_FLOOR, 0)


def directions_of(vocabulary: pa.Table, weights: np.ndarray) -> np.ndarray:
    """Dimension × sense: what gives any word about the weights that words like it have."""
    words = names.nearby_words(vocabulary["feature"].combine_chunks())
    rows = np.flatnonzero(np.array(words.is_valid()))[:_COMMONEST]
    vectors = word_vectors(words.take(rows).tolist()).dense()
    weighted = vectors.T * np.sqrt(vocabulary["mass"].to_numpy()[rows], dtype=np.float32)
    spread = weighted @ vectors
    ridge = (spread.diagonal().mean() + _LEAST_RIDGE) * np.eye(len(spread))
    return fixed_point(np.linalg.solve(spread + ridge, weighted @ weights[rows]))
