"""Folds give the same answer here and on the executors, however the rows are cut."""

from collections import Counter

import pyarrow as pa
from deltalake import write_deltalake
from planted import read_table

from wsd.store import tallies
from wsd.store.access import LocalAccess, SparkAccess
from wsd.store.samples import random_labels, worth_checking
from wsd.store.store import Store
from wsd.store.tallies import tally_labels

TARGETS = ["crane", "bass"]


def folded(store):
    counts = sorted(tally_labels(store, TARGETS).to_pylist(), key=repr)
    return counts, random_labels(store, TARGETS, 5), worth_checking(store, TARGETS, 5)


def test_executors_and_small_batches_give_what_one_batch_gives(sample_store):
    counts, drawn, doubted = whole = folded(Store(str(sample_store)))
    labels = read_table(sample_store, "labels", "target", "genre")
    news = (row for row in counts if (row["target"], row["value"]) == ("crane", "news"))
    assert sum(row["labels"] for row in news) == labels.count(("crane", "news"))
    sizes = Counter(read_table(sample_store, "labels", "target", "sense"))
    assert (len(drawn), len(doubted)) == (
        sum(min(size, 5) for (name, _), size in sizes.items() if name in TARGETS),
        10,
    )

    remote = Store(str(sample_store))
    remote.access = SparkAccess(remote.frame)
    assert folded(remote) == whole

    class Crumbled(LocalAccess):
        def batches(self, *what):
            for batch in super().batches(*what):
                yield from reversed(pa.table(batch).to_batches(max_chunksize=40))

    remote.access = Crumbled(sample_store)
    assert folded(remote) == whole


def test_a_new_column_and_one_with_too_many_values(tmp_path, monkeypatch):
    monkeypatch.setattr(tallies, "_MAX_VALUES", 3)
    label = {"target": "crane", "sense": "bird"}
    values = ["2025-01-01T10:00:00", "2025-01-01 11:30", "a", "a", "b", "c"]
    write_deltalake(tmp_path / "labels", pa.Table.from_pylist([label] * 2))
    later = pa.Table.from_pylist([label | {"when": value} for value in values])
    write_deltalake(tmp_path / "labels", later, mode="append", schema_mode="merge")
    counts = tally_labels(Store(str(tmp_path)), TARGETS).to_pylist()
    expected = {"": 8, "2025-01-01": 2, "a": 2, "(blank)": 2, "(other)": 2}
    assert {row["value"]: row["labels"] for row in counts} == expected
