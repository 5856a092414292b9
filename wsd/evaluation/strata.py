"""How an audit divides a target's labels into strata, and its rows among them."""

import heapq
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

_EVEN_PART = 0.3  # of the rows: shared evenly among the senses, so that rare ones are covered
_LEAST_ERROR = 0.05  # what we expect even of a label with confidence 1
_ROWS_PER_STRATUM = 10
_STRATA_PER_SENSE = 4

Confidences = Mapping[str | None, Mapping[float, int]]  # per sense, the labels with each


class Stratum(NamedTuple):
    """The labels of one sense, from this confidence up to that of the sense's next stratum."""

    sense: str | None
    least_confidence: float
    labels: int


def stratify(confidences: Confidences, rows: int) -> dict[Stratum, int]:
    """The strata, and how many rows to draw from each. `rows` is at least one per sense.

    Labels that are more often wrong need more rows (Neyman's allocation). Each sense is cut into
    strata of equal need.
    """
    senses = sorted(confidences, key=lambda sense: (sense is None, sense))
    tables = [np.array(sorted(confidences[sense].items())).T for sense in senses]
    needs = [counts * _spread(levels) for levels, counts in tables]
    totals = np.array([need.sum() for need in needs])
    weights = (1 - _EVEN_PART) * totals / totals.sum() + _EVEN_PART / len(senses)
    allotted = allot(rows, weights.tolist(), [int(counts.sum()) for _, counts in tables])
    strata: dict[Stratum, int] = {}
    for sense, (levels, counts), need, own in zip(senses, tables, needs, allotted, strict=True):
        parts = np.clip(own // _ROWS_PER_STRATUM, 1, _STRATA_PER_SENSE)
        part_of = (parts * (need.cumsum() - need / 2) / need.sum()).astype(int)
        starts = np.unique(part_of, return_index=True)[1]
        sizes = np.add.reduceat(counts, starts).astype(int).tolist()
        drawn = allot(own, np.add.reduceat(need, starts).tolist(), sizes)
        for least, size, count in zip(levels[starts].tolist(), sizes, drawn, strict=True):
            strata[Stratum(sense, least, size)] = count
    return strata


def _spread(confidences: np.ndarray) -> np.ndarray:
    """The standard deviation of being right, if the confidence can be believed."""
    error = np.clip(1 - confidences, _LEAST_ERROR, 0.5)
    return np.sqrt(error * (1 - error))


def allot(rows: int, weights: Sequence[float], room: Sequence[int]) -> list[int]:
    """One to each that has room, and the rest in proportion to the weights."""
    given = [0] * len(weights)
    claims = [(-np.inf, at) for at in range(len(weights)) if room[at]]
    for _ in range(min(rows, sum(room))):
        _, at = heapq.heappop(claims)
        given[at] += 1
        if given[at] < room[at]:
            heapq.heappush(claims, (-(weights[at] ** 2) / (given[at] * (given[at] + 1)), at))
    return given
