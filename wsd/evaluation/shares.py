"""The share of each sense per value of a column, with intervals that respect documents."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from wsd.evaluation.scores import wilson_interval


class Sizes(NamedTuple):
    """Of some documents, by how many labels each has."""

    documents: int
    total: int
    squares: int  # the sum of the square of each one's labels
    largest: int


def share_interval(labels: float, sizes: Sizes) -> tuple[float, float]:
    """The 95% interval of the share that so many of the documents' labels make.

    A document's labels mostly agree, so it counts as one observation, weighted by its labels. That
    leaves Kish's effective number of observations. A few long documents can hold most labels, and
    one may have been missed. So each end allows for the excess of the largest once more.
    """
    missed = sizes.largest - sizes.total / sizes.documents
    total = sizes.total + missed
    observations = total**2 / (sizes.squares + missed**2)
    low, _ = wilson_interval(labels / total * observations, observations)
    _, high = wilson_interval((labels + missed) / total * observations, observations)
    return low, high


def shares(tallies: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """From the rows of `tallies_by`. Every value gets a row for each sense of its target."""
    for target, of_target in groupby(tallies, itemgetter("target")):
        rows = list(of_target)
        senses = sorted({row["sense"] for row in rows}, key=lambda sense: (sense is None, sense))
        for value, of_value in groupby(rows, itemgetter("value")):
            own = list(of_value)
            sizes = Sizes(*(own[0][name] for name in Sizes._fields))
            counts = dict.fromkeys(senses, 0) | {row["sense"]: row["labels"] for row in own}
            for sense, labels in counts.items():
                low, high = share_interval(labels, sizes)
                yield {
                    "target": target,
                    "value": value or None,
                    "sense": sense,
                    "labels": labels,
                    "share": round(labels / sizes.total, 4),
                    "low": round(low, 4),
                    "high": round(high, 4),
                    "documents": sizes.documents,
                }
