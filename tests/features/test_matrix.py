import numpy as np
import pyarrow as pa
import pytest

from wsd.features.matrix import VALUE_STEPS, Features


def cells(features):
    """Stored zeros count too: a first-match rule applies however faint its feature is."""
    entries, names = features.values.tocoo(), features.names.to_pylist()
    found = list(zip(entries.row.tolist(), entries.col.tolist(), entries.data, strict=True))
    assert found == sorted(found) and len({one[:2] for one in found}) == len(found)
    return {(row, names[column]): value for row, column, value in found}


@pytest.mark.parametrize("seed", range(30))
def test_entries_in_any_order_keep_the_largest_value_of_each_name_and_row(seed):
    rng = np.random.default_rng(seed)
    size, count = rng.integers(1, 8), rng.integers(0, 60)
    names = rng.choice(list("abcdef"), 9).tolist()
    rows, columns = rng.integers(size, size=count), rng.integers(len(names), size=count)
    values = rng.choice([0, 1, 17, VALUE_STEPS], count) / VALUE_STEPS
    expected = {}
    for row, column, value in zip(rows, columns, values, strict=True):
        expected[row, names[column]] = max(value, expected.get((row, names[column]), 0))
    features = Features.from_entries(rows, columns, values, pa.array(names), size)
    assert cells(features) == expected

    start, end = sorted(rng.integers(size + 1, size=2))
    part = features.rows(start, end)
    inside = {(row - start, n): one for (row, n), one in expected.items() if start <= row < end}
    assert cells(part) == inside
    assert set(part.names.to_pylist()) == {name for _, name in inside}
