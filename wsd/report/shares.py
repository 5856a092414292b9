"""The senses' shares by a carried column, with their intervals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from wsd.evaluation.shares import Sizes, share_interval
from wsd.report.periods import time_axis
from wsd.store.tallies import BLANK, OTHER

_MAX_CATEGORIES = 24


class ValueTally(NamedTuple):
    """The labels that have one value, or are of one period."""

    value: str
    labels: Counter[str | None]  # per sense
    sizes: Sizes

    def interval(self, sense: str | None) -> tuple[float, float]:
        return share_interval(self.labels[sense], self.sizes)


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
    largest = max((row["largest"] for row in tallies), default=0)
    return ValueTally(value, labels, Sizes(documents, labels.total(), squares, largest))
