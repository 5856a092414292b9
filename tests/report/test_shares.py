from datetime import date, timedelta

import pytest

from wsd.report.shares import bars


def tallies(values):
    return [{"sense": "bird", "value": value, "labels": 1} for value in values]


@pytest.mark.parametrize(
    ("days", "title", "first"),
    [(30, "d", "2020-01-01"), (400, "d, by month", "2020-01"), (3000, "d, by year", "2020")],
)
def test_dates_are_binned_in_order(days, title, first):
    dates = [str(date(2020, 1, 1) + timedelta(day)) for day in reversed(range(days))]
    chart = bars("d", tallies([*dates, "(blank)"]))
    assert (chart.title, chart.values[0], chart.values[-1]) == (title, first, "(blank)")
    assert sum(chart.labels["bird"]) == days + 1


def test_rare_values_are_lumped():
    chart = bars("site", tallies(["common"] * 3 + [f"site {n}" for n in range(100)]))
    assert (len(chart.values), chart.values[0], chart.values[-1]) == (25, "common", "(other)")
    assert chart.labels["bird"][-1] == 77
