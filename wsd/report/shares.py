"""A target's labels by a carried column, as the bars of a chart."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from wsd.store.tallies import BLANK, OTHER

_DATE = re.compile(r"\d{4}(-\d\d){0,2}")
_DAY, _MONTH, _YEAR = 10, 7, 4  # the length of a date that is cut to each
_PERIODS = {_DAY: "day", _MONTH: "month", _YEAR: "year"}
_MAX_MONTHS = 2  # to show by day
_MAX_YEARS = 5  # to show by month
_MAX_CATEGORIES = 24


class Bars(NamedTuple):
    title: str
    values: list[str]
    labels: dict[str | None, list[int]]  # per sense, a count per value


def bars(column: str, tallies: Iterable[Mapping]) -> Bars:
    """Dates in order, by the finest period that fits. Other values by how common they are."""
    tallies = list(tallies)
    totals: Counter[str] = Counter()
    for row in tallies:
        totals[row["value"]] += row["labels"]
    named = [value for value, _ in sorted(totals.items(), key=lambda pair: (-pair[1], pair[0]))]
    named = [value for value in named if value not in (BLANK, OTHER)]
    if named and all(map(_DATE.fullmatch, named)):
        longest = max(map(len, named))
        months, years = (len({value[:n] for value in named}) for n in (_MONTH, _YEAR))
        fitting = _DAY if months <= _MAX_MONTHS else _MONTH if years <= _MAX_YEARS else _YEAR
        length = min(fitting, longest)
        bins = {value: value[:length] for value in sorted(named)}
        column += f", by {_PERIODS[length]}" * (length < longest)
    else:
        bins = {value: value for value in named[:_MAX_CATEGORIES]}
    bins |= {value: OTHER for value in totals if value not in bins and value != BLANK}
    bins |= {BLANK: BLANK} if BLANK in totals else {}
    places = {value: place for place, value in enumerate(dict.fromkeys(bins.values()))}
    labels: dict[str | None, list[int]] = defaultdict(lambda: [0] * len(places))
    for row in tallies:
        labels[row["sense"]][places[bins[row["value"]]]] += row["labels"]
    return Bars(column, list(places), dict(labels))
