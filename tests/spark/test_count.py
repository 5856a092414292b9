import random

import pyarrow as pa
import pytest

from wsd.spark.count import _without_copies


@pytest.mark.parametrize("batch_size", [1, 2, 7, 1000])
def test_copies_are_dropped_wherever_a_batch_ends(batch_size):
    choose = random.Random(0).choice
    places = sorted((choose("ab"), choose([1, 2, 3]), choose([0, 9]), 14) for _ in range(40))
    names = ["target", "text_hash", "start_char", "end_char"]
    table = pa.table(list(map(list, zip(*places, strict=True))), names)
    kept = pa.Table.from_batches(_without_copies(table.to_batches(batch_size)))
    assert [tuple(row.values()) for row in kept.to_pylist()] == sorted(set(places))
