"""The senses' shares by a carried column, with their intervals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import sqrt
from typing import NamedTuple

from wsd.report.periods import time_axis
from wsd.store.tallies import BLANK, OTHER

_MAX_CATEGORIES = 24
_Z = 1.96  # for 95%


class ValueTally(NamedTuple):
    """The labels that have one value, or are of one period."""

    value: str
    labels: Counter[str | None]  # per sense
    documents: int
    squares: int  # the sum of the documents' squared numbers of labels

    def interval(self, sense: str | None) -> tuple[float, float]:
        """Wilson's, as if all labels of a document had one sense. Ten labels in one document then
        weigh ten times as much as a single label, but are no more evidence."""
        total = self.labels.total()
        share, evidence = self.labels[sense] / total, total**2 / self.squares  # Kish's sample size
        centre = share * evidence + _Z**2 / 2
        reach = _Z * sqrt(share * (1 - share) * evidence + _Z**2 / 4)
        low, high = ((centre + side) / (evidence + _Z**2) for side in (-reach, reach))
        return max(low, 0), min(high, 1)


class ShareChart(NamedTuple):
    title: str
    groups: list[ValueTally]
    periods: int  # how many of the groups, from the first on, are periods of time


def shares_by(column: str, tallies: Iterable[Mapping]) -> ShareChart:
    """Dates in order, by the shortest period that fits. Other values by how common they are."""
    tallies = list(tallies)
    named: Counter[str] = Counter()
    for row in tallies:
        if row["value"] not in (BLANK, OTHER):
            named[row["value"]] += row["labels"]
    if axis := time_axis(named):
        values, group_of = axis.periods, axis.period_of
        column += f", by {axis.unit}" if axis.unit else ""
    else:
        values = sorted(named, key=lambda value: (-named[value], value))[:_MAX_CATEGORIES]
        group_of = {value: value for value in values}
    members = defaultdict(list)
    for row in tallies:
        members[BLANK if row["value"] == BLANK else group_of.get(row["value"], OTHER)].append(row)
    rest = [value for value in (OTHER, BLANK) if value in members]
    groups = [_group(value, members[value]) for value in (*values, *rest)]
    return ShareChart(column, groups, len(values) if axis else 0)


def _group(value: str, tallies: list[Mapping]) -> ValueTally:
    labels: Counter[str | None] = Counter()
    for row in tallies:
        labels[row["sense"]] += row["labels"]
    documents, squares = (sum(row[name] for row in tallies) for name in ("documents", "squares"))
    return ValueTally(value, labels, documents, squares)
