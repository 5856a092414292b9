"""Sharing evidence between similar words, so that a rule need not wait for its own counts."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

_SIMILARITY_FLOOR = 0.35  # unrelated words stay below it
_WORDS_FOR_COVARIANCE = 4000
_RIDGE = 0.3
_CENTROID_SHRINKAGE = 15


class WordVectors(NamedTuple):
    """Word vectors as a product. Only `pieces` is per target, so many targets fit in memory."""

    pieces: sparse.csr_array  # word × piece
    table: np.ndarray  # piece × dimension

    def dense(self) -> np.ndarray:
        return self.pieces @ self.table


def likeness(words: WordVectors, seeds: list[WordVectors]) -> np.ndarray:
    """Word × sense: how far a word is more like the sense's seeds than words are by chance."""
    vectors = _unit(words.dense())
    columns = []
    for sense in seeds:
        own = _unit(sense.dense())
        closest = (vectors @ own.T).max(axis=1, initial=0)
        columns.append((closest + vectors @ _unit(own.sum(axis=0))) / 2)
    return np.maximum(np.stack(columns, axis=1) - _SIMILARITY_FLOOR, 0)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


class Directions(NamedTuple):
    """A direction per sense. A word's weight for the sense is how far it lies that way."""

    vectors: np.ndarray  # dimension × sense
    offsets: np.ndarray

    def weights(self, words: WordVectors) -> np.ndarray:
        return words.pieces @ (words.table @ self.vectors) + self.offsets


class Discriminant:
    """Linear discriminant analysis of the words near one target, from their counts alone."""

    def __init__(self, words: WordVectors, mass: np.ndarray) -> None:
        self._words = words
        common = np.argsort(-mass, kind="stable")[:_WORDS_FOR_COVARIANCE]
        shares = (mass / max(mass.sum(), 1e-9)).astype(np.float32)
        self._mean = (shares @ words.pieces) @ words.table
        centred = words.pieces[common] @ words.table - self._mean
        covariance = (centred.T * shares[common]) @ centred / max(shares[common].sum(), 1e-9)
        # With few words the covariance says little, so the ridge never falls below a typical one.
        ridge = _RIDGE * max(np.trace(covariance), 1) / len(covariance)
        self._precision = np.linalg.inv(covariance + np.eye(len(covariance), dtype="f4") * ridge)

    def directions(self, evidence: np.ndarray) -> Directions:
        """`evidence` is word × sense."""
        counts = evidence.astype(np.float32)
        totals = counts.sum(axis=0)[:, None]
        sums = (counts.T @ self._words.pieces) @ self._words.table - totals * self._mean
        centroids = sums / (totals + _CENTROID_SHRINKAGE)
        vectors = (centroids @ self._precision * (1 + _RIDGE)).astype(np.float32)
        return Directions(vectors.T, -(vectors * (self._mean + centroids / 2)).sum(axis=1))
