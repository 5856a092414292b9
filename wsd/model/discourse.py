"""One sense per discourse: the other occurrences in a document pull an occurrence their way."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wsd.features.matrix import fixed_point
from wsd.text.occurrences import DOCUMENT_SHIFT

_WEIGHT = 0.8
_DAMPING = 0.7
_MAX_PULL = 2.0  # never so hard that it overrules an occurrence's own clear evidence
_SAME_PASSAGE_CHARS = 120


class Discourse(NamedTuple):
    """The evidence of all occurrences in some whole documents."""

    places: np.ndarray
    sums: np.ndarray  # place × sense: the evidence before each place, and a last row for all of it

    @classmethod
    def of(cls, places: np.ndarray, senses: int, evidence: Iterable[np.ndarray]) -> "Discourse":
        """The evidence, occurrence × sense, may come in consecutive parts."""
        sums, done = np.zeros((len(places) + 1, senses)), 0
        for part in evidence:
            sums[done + 1 : done + 1 + len(part)] = sums[done] + part.cumsum(axis=0)
            done += len(part)
        return cls(places, sums)

    def pull(self, places: np.ndarray) -> np.ndarray:
        """Close neighbours are left out: they share their words, and must be judged alone."""
        document = places >> DOCUMENT_SHIFT << DOCUMENT_SHIFT
        first, end = np.searchsorted(self.places, [document, document + (1 << DOCUMENT_SHIFT)])
        near, far = np.searchsorted(
            self.places, [places - _SAME_PASSAGE_CHARS, places + _SAME_PASSAGE_CHARS]
        )
        pull = self.sums[near] - self.sums[first] + self.sums[end] - self.sums[far]
        others = np.maximum(near - first + end - far, 1)[:, None]
        pull = (pull - pull.max(axis=1, keepdims=True)) * _WEIGHT / others**_DAMPING
        return fixed_point(np.maximum(pull, -_MAX_PULL))
