"""Group a word's occurrences by their contexts, with no seeds, to suggest senses and seeds."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds

from wsd.learn.discover.collocates import Collocate, Collocations
from wsd.text.vectors import unit, word_vectors

GROUPS = 8
_DOCUMENTS_PER_GROUP = 10
_RESTARTS = 10
_STEPS = 25
_SETTLED = 0.005  # the share of occurrences that still move
_TOPICS = 30
_DOCUMENT_WEIGHT = 0.5
_SAME_GROUP = 0.3  # the cosine between centres at which two groups are one
_COLLOCATES = 8
_LINES = 3


class Group(NamedTuple):
    members: np.ndarray  # whether each occurrence is in it
    collocates: list[Collocate]
    typical: list[int]  # rows

    @property
    def share(self) -> float:
        return float(self.members.mean())


def group_contexts(near: Collocations, most: int = GROUPS, first: int | None = None) -> list[Group]:
    """Up to `most` groups, largest first. Those with no words of their own are left out.

    If only the `first` so many rows are grouped, the rest are what they stand out against.
    """
    if min(near.values.shape) < 3:
        return []
    points, weights = _points(near)[:first], near.weights[:first]
    count = min(most, max(2, near.documents[:first].max() // _DOCUMENTS_PER_GROUP), len(points))
    numbers = np.full(len(near.weights), -1)
    numbers[:first] = _merged(points, weights, _k_means(points, weights, count))
    groups = []
    for number in np.unique(numbers[:first]):
        members = numbers == number
        if collocates := near.telling(members, _COLLOCATES):
            groups.append(Group(members, collocates, near.typical(members, collocates, _LINES)))
    return sorted(groups, key=lambda group: -group.share)


def _points(near: Collocations) -> np.ndarray:
    """What the words mean in general, beside how they go together in this corpus."""
    frequency = near.weights @ (near.values > 0)
    rarity = np.log(near.weights.sum() / frequency + 1)
    values = near.values @ sparse.diags_array(rarity)
    values = sparse.diags_array(1 / np.maximum(np.sqrt((values**2).sum(axis=1)), 1e-9)) @ values
    weighted = sparse.diags_array(np.sqrt(near.weights)) @ values
    topics = svds(weighted, min(_TOPICS, min(values.shape) - 1), v0=np.ones(min(values.shape)))[2]
    views = [unit(values @ axes) for axes in (word_vectors(near.words).dense(), topics.T)]
    points = np.hstack([unit(view - np.average(view, 0, near.weights)) for view in views])
    # A document tends to keep to one sense.
    in_document = np.zeros((near.documents.max() + 1, points.shape[1]))
    np.add.at(in_document, near.documents, points)
    means = (in_document / np.bincount(near.documents)[:, None])[near.documents]
    return unit(points + _DOCUMENT_WEIGHT * means).astype(np.float32)


def _k_means(points: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    random = np.random.default_rng(0)
    outcomes = []
    for _ in range(_RESTARTS):
        starts = random.choice(len(points), count, False, weights / weights.sum())
        numbers = (points @ points[starts].T).argmax(axis=1)
        for _ in range(_STEPS):
            likeness = points @ _centres(points, weights, numbers).T
            before, numbers = numbers, likeness.argmax(axis=1)
            if (before != numbers).mean() < _SETTLED:
                break
        outcomes.append((weights @ likeness.max(axis=1), numbers))
    return max(outcomes, key=lambda outcome: outcome[0])[1]


def _merged(points: np.ndarray, weights: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """K-means cuts a large sense into pieces, which are put together again here."""
    while True:
        centres = _centres(points, weights, numbers)
        likeness = np.triu(centres @ centres.T, 1)
        if likeness.max() < _SAME_GROUP:
            return numbers
        kept, absorbed = np.unravel_index(likeness.argmax(), likeness.shape)
        numbers = np.where(numbers == absorbed, kept, numbers)


def _centres(points: np.ndarray, weights: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    members = (numbers == np.arange(numbers.max() + 1)[:, None]) * weights
    return unit(members.astype(points.dtype) @ points)
