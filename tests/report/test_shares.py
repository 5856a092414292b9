from collections import Counter
from datetime import date, timedelta

import numpy as np
import pyarrow as pa
import pytest
from deltalake import write_deltalake
from scipy.stats import binomtest

from wsd.evaluation.shares import Sizes
from wsd.report.shares import ValueTally, shares_by
from wsd.store import access
from wsd.store.store import Store
from wsd.store.tallies import tally_labels


def grouped(values):
    one = {"sense": "bird", "labels": 1, "documents": 1, "squares": 1, "largest": 1}
    shares = shares_by("d", [one | {"value": value} for value in values])
    return shares.title, {group.value: group.labels["bird"] for group in shares.groups}


@pytest.mark.parametrize(
    ("days", "title", "first"),
    [(30, "d", "2020-01-01"), (400, "d, by month", "2020-01"), (3000, "d, by year", "2020")],
)
def test_dates_are_binned_in_order(days, title, first):
    dates = [str(date(2020, 1, 1) + timedelta(day)) for day in reversed(range(days))]
    found, labels = grouped([*dates, "(blank)"])
    assert (found, list(labels)[0], list(labels)[-1]) == (title, first, "(blank)")
    assert sum(labels.values()) == days + 1


def test_a_few_odd_dates_do_not_spoil_the_axis():
    odd = ["9999-12-31", "0001-01-01", "2020-02-31", "2020", "unknown"]
    _, labels = grouped(["2020-01-01", "2020-01-03"] * 3 + odd)
    assert labels == {"2020-01-01": 3, "2020-01-02": 0, "2020-01-03": 3, "(other)": 5}


def test_rare_values_are_lumped():
    _, labels = grouped(["common"] * 3 + [f"site {n}" for n in range(100)])
    assert (len(labels), list(labels)[0], labels["(other)"]) == (25, "common", 77)


@pytest.mark.parametrize("birds", [0, 3, 10])
def test_repeating_a_documents_label_does_not_narrow_the_interval(birds):
    wilson = binomtest(birds, 10).proportion_ci(method="wilson")
    for size in (1, 50):
        labels = Counter(bird=birds * size, machine=(10 - birds) * size)
        group = ValueTally("", labels, Sizes(10, 10 * size, 10 * size**2, size))
        assert group.interval("bird") == pytest.approx(tuple(wilson), abs=1e-4)


def test_intervals_hold_the_true_share_however_documents_are_cut(tmp_path, monkeypatch):
    """Each year has 40 documents, of uneven sizes, that mostly keep to a sense."""
    rng, years, share = np.random.default_rng(0), 70, 0.3
    sizes = rng.geometric(0.15, years * 40)
    ids = np.repeat(np.arange(len(sizes)), sizes)
    is_bird = (rng.random(len(sizes)) < share)[ids]
    is_bird = np.where(rng.random(len(ids)) < 0.1, rng.random(len(ids)) < share, is_bird)
    labels = {
        "target": ["crane"] * len(ids),
        "sense": np.where(is_bird, "bird", "machine"),
        "source": (ids % 2).astype(str),
        "doc_id": (ids // 2).astype(str),
        "year": (1950 + ids // 40).astype(str),
    }
    write_deltalake(tmp_path / "labels", pa.table(labels))
    monkeypatch.setattr(access, "_ROWS_PER_BATCH", 333)
    tallies = tally_labels(Store(str(tmp_path)), ["crane"]).to_pylist()
    groups = shares_by("year", (row for row in tallies if row["column"] == "year")).groups
    expected = [(40, own.sum(), own @ own, own.max()) for own in sizes.reshape(years, 40)]
    assert [group.sizes for group in groups] == expected
    intervals = [group.interval("bird") for group in groups]
    assert np.mean([low <= share <= high for low, high in intervals]) >= 0.95
