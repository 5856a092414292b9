"""The time axis of a column of ISO dates."""

import re
from collections import Counter
from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

import numpy as np

# Years such as 0001 and 9999 stand for "unknown", and would stretch the axis.
_DATE = re.compile(r"(1\d|20)\d\d(-\d\d){0,2}")
_UNITS = {10: "day", 7: "month", 4: "year"}  # by the length of a date that is cut to each
_MAX_PERIODS = 72  # before the next longer unit is taken


class TimeAxis(NamedTuple):
    periods: list[str]  # from the first to the last, with the empty ones
    period_of: dict[str, str]  # per value that has one
    unit: str | None  # None where the values are periods already


def time_axis(labels: Mapping[str, int]) -> TimeAxis | None:
    """From the number of labels per value. None unless most labels have a date."""
    dates = list(filter(_is_date, labels))
    lengths: Counter[int] = Counter()
    for value in dates:
        lengths[len(value)] += labels[value]
    if 2 * lengths.total() <= sum(labels.values()):
        return None
    usual = max(_UNITS, key=lambda length: lengths[length])
    for length in (length for length in _UNITS if length <= usual):
        period_of = {value: value[:length] for value in dates if len(value) >= length}
        first, last = (np.datetime64(end(period_of.values())) for end in (min, max))
        if (last - first).astype(int) < _MAX_PERIODS:
            break
    periods = np.append(np.arange(first, last), last).astype(str).tolist()
    return TimeAxis(periods, period_of, _UNITS[length] if length < usual else None)


def _is_date(value: str) -> bool:
    try:
        return bool(_DATE.fullmatch(value) and date.fromisoformat(f"{value}-01-01"[:10]))
    except ValueError:  # such as the 31st of February
        return False
