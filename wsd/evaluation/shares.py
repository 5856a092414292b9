"""The share of each sense per value of a column, with intervals that respect documents."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

from wsd.evaluation.scores import wilson_interval


def share_interval(share: float, labels: int, squares: int) -> tuple[float, float]:
    """`squares` is the sum of the square of each document's number of labels.

    A document's labels mostly agree, so it counts as one observation, weighted by its labels. That
    leaves Kish's effective number of observations.
    """
    observations = labels**2 / squares
    return wilson_interval(share * observations, observations)


def shares(tallies: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """From the rows of `tallies_by`. Every value gets a row for each sense of its target."""
    tallies = list(tallies)
    senses = defaultdict(set)
    for row in tallies:
        senses[row["target"]].add(row["sense"])
    for (target, value), group in groupby(tallies, itemgetter("target", "value")):
        own = {row["sense"]: row for row in group}
        total, documents, squares = itemgetter("total", "documents", "squares")(
            next(iter(own.values()))
        )
        for sense in sorted(senses[target], key=lambda sense: (sense is None, sense)):
            labels = own[sense]["labels"] if sense in own else 0
            figures = labels / total, *share_interval(labels / total, total, squares)
            yield {
                "target": target,
                "value": value or None,
                "sense": sense,
                "labels": labels,
                **{
                    name: round(one, 4)
                    for name, one in zip(("share", "low", "high"), figures, strict=True)
                },
                "documents": documents,
            }
