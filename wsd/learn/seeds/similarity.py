"""Sharing evidence between similar words, so that a rule need not wait for its own counts."""

import numpy as np

from wsd.text.vectors import unit

_SIMILARITY_FLOOR = 0.35  # unrelated words stay below it
_WORDS_FOR_COVARIANCE = 4000
_RIDGE = 0.3
_CENTROID_SHRINKAGE = 15


def likeness(words: np.ndarray, seeds: list[np.ndarray]) -> np.ndarray:
    """Word × sense: how far a word is more like the sense's seeds than words are by chance."""
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", words, words)), 1e-9)
    columns = []
    for own in map(unit, seeds):
        products = words @ np.vstack([own, unit(own.sum(axis=0))]).T
        columns.append((products[:, :-1].max(axis=1) + products[:, -1]) / 2 / lengths)
    return np.maximum(np.stack(columns, axis=1) - _SIMILARITY_FLOOR, 0)


class Discriminant:
    """Linear discriminant analysis of the words near one target, from their counts alone."""

    def __init__(self, words: np.ndarray, mass: np.ndarray) -> None:
        common = np.argsort(-mass, kind="stable")[:_WORDS_FOR_COVARIANCE]
        shares = (mass / max(mass.sum(), 1e-9)).astype(np.float32)
        self._mean = shares @ words
        centred = words[common] - self._mean
        covariance = (centred.T * shares[common]) @ centred / max(shares[common].sum(), 1e-9)
        # With few words the covariance says little, so the ridge never falls below a typical one.
        ridge = _RIDGE * max(np.trace(covariance), 1) / len(covariance)
        self._precision = np.linalg.inv(covariance + np.eye(len(covariance), dtype="f4") * ridge)

    def weights(self, counted: np.ndarray, evidence: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Word × sense: how far each word lies toward the words that were counted for the sense."""
        counts = evidence.astype(np.float32)
        totals = counts.sum(axis=0)[:, None]
        centroids = (counts.T @ counted - totals * self._mean) / (totals + _CENTROID_SHRINKAGE)
        directions = (centroids @ self._precision * (1 + _RIDGE)).astype(np.float32)
        return words @ directions.T - (directions * (self._mean + centroids / 2)).sum(axis=1)
