"""How like the seeds other words are, so that a rule need not wait for its own counts."""

from collections.abc import Sequence

import numpy as np

from wsd.text.vectors import unit, word_vectors

_SIMILARITY_FLOOR = 0.35  # unrelated words stay below it


def seed_directions(seeds: Sequence[Sequence[str]]) -> np.ndarray:
    """Dimension × sense: what each sense's seeds have in common."""
    return np.stack([unit(unit(word_vectors(own).dense()).sum(axis=0)) for own in seeds], axis=1)


def likeness(words: np.ndarray, seeds: Sequence[Sequence[str]]) -> np.ndarray:
    """Word × sense: how far a word is more like the sense's seeds than words are by chance."""
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", words, words)), 1e-9)[:, None]
    nearest = [(words @ unit(word_vectors(own).dense()).T).max(axis=1) for own in seeds]
    cosines = (np.stack(nearest, axis=1) + words @ seed_directions(seeds)) / 2 / lengths
    return np.maximum(cosines - _SIMILARITY_FLOOR, 0)
