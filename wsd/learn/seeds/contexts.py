"""How the contexts in a sample resemble each other."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from wsd.features import names
from wsd.features.matrix import present, row_numbers
from wsd.features.types import Types
from wsd.learn.seeds.counting import document_weights
from wsd.model.decision_list import softmax
from wsd.text.occurrences import DOCUMENT_SHIFT
from wsd.text.vectors import unit, word_vectors

_AXES = 20
_POSITIONAL_WEIGHT = 0.5  # the positional features overlap, and would count the same word thrice
_CORPUS_WEIGHT = 0.6
_ENCODER_WEIGHT = 3.0
_DOCUMENT_WEIGHT = 0.7
_NEIGHBOURS = 15
_ROWS_AT_ONCE = 500
_GROUPINGS = 2, 3, 3, 4, 5, 6, 8, 10, 14, 20  # how many groups each has
_ROWS_PER_GROUP = 12
_K_MEANS_STEPS = 10
_STEPS_FROM_ANCHORS = 3  # few, or a rare sense's group would wander off
_REFINING_STEPS = 3
_REFINING = {
    "words": 2.1,
    "collocations": 0.75,
    "form": 0.75,
    "direction": 1.5,
    "neighbours": 1.5,
    "document": 1.8,
    "share": 1.5,
}


class Kinds(NamedTuple):
    """Which columns are of each kind."""

    words: np.ndarray
    collocations: np.ndarray
    form: np.ndarray


class Contexts:
    def __init__(
        self,
        rules: pa.Array,
        values: sparse.csr_array,
        places: np.ndarray,
        anchors: np.ndarray,
        encoded: np.ndarray | None = None,
    ) -> None:
        """`anchors` says which rows are typical of each sense. An encoder may add its vectors."""
        self.values, self.documents = values.astype(np.float32), places >> DOCUMENT_SHIFT
        self.weights = document_weights(places).astype(np.float32)
        types = Types.of(rules)
        words, form = types.where(names.NEARBY), types.where(names.WRITTEN)
        rest = np.setdiff1d(np.arange(len(rules)), np.concatenate([words, form]))
        self.kinds = Kinds(words, rest, form)
        self.vectors = word_vectors(types.subjects.take(words).tolist()).dense()
        self.words = self.values[:, words]
        self.meanings = self.words @ self.vectors

        size = len(places)
        self._members = sparse.csr_array((np.ones(size, "f4"), (self.documents, np.arange(size))))
        is_shared = np.bincount((self._members @ values).indices, minlength=len(rules)) > 1
        parts = [self.values[:, kind[is_shared[kind]]] for kind in self.kinds]
        self._counters = [_Counter(part, self.documents) for part in parts]
        self._anchors = anchors.T * self.weights
        self.points = self._points(parts, encoded)

    def _points(self, parts: list[sparse.csr_array], encoded: np.ndarray | None) -> np.ndarray:
        """What the words mean in general, beside how the features go together in this sample."""
        values = sparse.hstack([parts[0], *(_POSITIONAL_WEIGHT * one for one in parts[1:])], "csr")
        values = values * np.log(self.weights.sum() / (self.weights @ present(values)) + 1)
        values = (values / np.sqrt((values**2).sum(axis=1) + 1e-9)[:, None]).tocsr().astype("f4")
        views = [
            self._centred(_main_axes(self._centred(unit(self.meanings)))),
            _CORPUS_WEIGHT * self._centred(unit(_main_axes(values))),
        ]
        if encoded is not None:
            views.append(_ENCODER_WEIGHT * self._centred(_main_axes(self._centred(encoded))))
        points = unit(np.hstack(views))
        in_document = (points + self.in_document(points)) / (self.mates + 1)
        return unit(points + _DOCUMENT_WEIGHT * in_document).astype(np.float32)

    def _centred(self, vectors: np.ndarray) -> np.ndarray:
        return unit(vectors - np.average(vectors, 0, self.weights))

    def in_document(self, values: np.ndarray) -> np.ndarray:
        """For each row, the sum over the other rows of its document."""
        return (self._members @ values)[self.documents] - values

    @cached_property
    def mates(self) -> np.ndarray:
        """How many other rows each row's document has, as a column."""
        return self.in_document(np.ones((len(self.weights), 1), np.float32))

    @cached_property
    def links(self) -> sparse.csr_array:
        """Each row's nearest rows, and those that it is nearest to. Its weights add up to 1."""
        size = len(self.points)
        count, nearest = min(_NEIGHBOURS, 1 + size // _ROWS_PER_GROUP), []
        for start in range(0, size, _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            distances = self.points[rows] @ -self.points.T
            # Rows of its own document come last, since they share words whatever their sense.
            distances[self.documents[rows, None] == self.documents] += 2
            nearest.append(np.argpartition(distances, count - 1, axis=1)[:, :count])
        columns = np.concatenate(nearest).ravel()
        parts = np.ones(len(columns), "f4"), columns, np.arange(size + 1) * count
        links = sparse.csr_array(parts, (size, size))
        links = (links + links.T) * self.weights
        return (links / links.sum(axis=1)[:, None]).tocsr()

    @cached_property
    def groupings(self) -> list[np.ndarray]:
        """Several ways to divide the rows, from coarse to fine. Each is row × group, and soft.

        No one way is right. What holds in most of them is likely to be true. In every other
        one, each sense's anchors start a group, so that a rare sense can have its own.
        """
        random, weights, groupings = np.random.default_rng(0), self.weights, []
        anchored = unit(self._anchors[self._anchors.any(axis=1)] @ self.points)
        for number, count in enumerate(_GROUPINGS):
            count = min(count, max(2, len(self.points) // _ROWS_PER_GROUP), len(self.points))
            starts = random.choice(len(weights), count, False, weights / weights.sum())
            centres, steps = self.points[starts], _K_MEANS_STEPS
            if number % 2:
                centres, steps = np.vstack([centres, anchored]), _STEPS_FROM_ANCHORS
            groups = _k_means(self.points, weights, centres, steps)
            for _ in range(_REFINING_STEPS):
                votes = self.votes(groups)
                groups = softmax(np.sum([by * votes[name] for name, by in _REFINING.items()], 0))
            groupings.append(groups)
        return groupings

    def votes(self, labels: np.ndarray) -> dict[str, np.ndarray]:
        """What the other rows' labels say of each row's, in log-odds. Both are row × label."""
        weighted = labels * self.weights[:, None]
        shares = (weighted.sum(axis=0) + 0.5) / self.weights.sum()
        words, collocations, form = self._counters
        return {
            "words": words.votes(weighted, 0.6),
            "collocations": collocations.votes(weighted, 0.6),
            "form": form.votes(weighted, 0.2),
            "direction": self._directions(weighted),
            "neighbours": np.log(0.8 * (self.links @ labels) / shares + 0.2),
            "document": np.log((self.in_document(labels) + shares / 2 + 0.02) / (shares + 0.04)),
            "share": np.log(shares) + 0 * labels,
        }

    def grammar(self, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How usual each row's neighbours are in some sets of rows, and how usual its form is.

        All are row × set. The results are in log-odds against the whole sample.
        """
        weighted = (members * self.weights[:, None]).astype(np.float32)
        _, collocations, form = self._counters
        return collocations.lifts(weighted, self.weights), form.lifts(weighted, self.weights)

    @cached_property
    def _whitened(self) -> np.ndarray:
        covariance = (self.points.T * self.weights) @ self.points / self.weights.sum()
        ridge = np.eye(len(covariance), dtype="f4") / len(covariance)
        return self.points @ np.linalg.inv(covariance + ridge)

    def _directions(self, weighted: np.ndarray) -> np.ndarray:
        """Linear discriminant analysis of the points, without each row's pull on its own label."""
        sizes = weighted.sum(axis=0) + 10
        centres = weighted.T @ self.points / sizes[:, None]
        lengths = (weighted.T @ self._whitened * centres).sum(axis=1) / sizes
        own = (self._whitened * self.points).sum(axis=1, keepdims=True) * weighted / sizes
        return self._whitened @ centres.T - own - (lengths - (own * weighted).sum(0) / sizes) / 2


class _Counter:
    """Naive Bayes in which a row hears only from other documents."""

    def __init__(self, values: sparse.csr_array, documents: np.ndarray) -> None:
        rows, (size, width) = row_numbers(values), values.shape
        pairs, numbers = np.unique(documents[rows] * width + values.indices, return_inverse=True)
        # A pair is a document and a feature that it has.
        self._by_pair = sparse.csr_array((values.data, (numbers, rows)), (len(pairs), size))
        self._by_row, self._by_feature = self._by_pair.T.tocsr(), values.T.tocsr()
        self._features = pairs % max(width, 1)

    def votes(self, weighted: np.ndarray, mix: float) -> np.ndarray:
        """A label's rates are mixed with the overall ones, so that no feature is certain."""
        totals = (self._by_feature @ weighted).sum(axis=0) + 1e-6
        others = self._elsewhere(weighted)
        others /= np.maximum(others @ np.ones(len(totals), others.dtype), 1e-6)[:, None]
        return self._by_row @ np.log(others * ((1 - mix) * totals.sum() / totals) + mix)

    def lifts(self, weighted: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """How much commoner the features are in each set than its size would make them."""
        expected = self._elsewhere(weights[:, None]) * weighted.sum(axis=0) / weights.sum()
        return self._by_row @ np.log((self._elsewhere(weighted) + 1) / (expected + 1))

    def _elsewhere(self, weighted: np.ndarray) -> np.ndarray:
        """For each pair, its feature's counts in the other documents."""
        counts = (self._by_feature @ weighted).take(self._features, axis=0)
        return np.maximum(counts - self._by_pair @ weighted, 0)


def _main_axes(rows: np.ndarray | sparse.csr_array) -> np.ndarray:
    """The rows along their main axes, by a randomised singular value decomposition."""
    random = np.random.default_rng(0)
    basis = rows @ random.standard_normal((rows.shape[1], _AXES + 10), np.float32)
    for _ in range(2):
        basis = rows @ (rows.T @ np.linalg.qr(basis)[0])
    basis = np.linalg.qr(basis)[0]
    projected = rows.T @ basis
    squares, axes = np.linalg.eigh(projected.T @ projected)
    return (basis @ axes * np.sqrt(np.maximum(squares, 0)))[:, -_AXES:]


def _k_means(
    points: np.ndarray, weights: np.ndarray, centres: np.ndarray, steps: int
) -> np.ndarray:
    """Row × group, by the cosine."""
    for _ in range(steps):
        groups = np.eye(len(centres), dtype=points.dtype)[(points @ centres.T).argmax(axis=1)]
        centres = unit((groups.T * weights) @ points)
    return groups
