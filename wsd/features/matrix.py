"""The features of many occurrences, as a sparse matrix with named columns."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

# Values, weights and soft labels are all multiples of a power of two. Their sums are then exact
# in floating point, and do not depend on the order of rows, batches or partitions.
VALUE_STEPS = 64
WEIGHT_STEPS = 1024
_STEP_BITS = 8


def fixed_point(numbers: np.ndarray, steps: int = WEIGHT_STEPS) -> np.ndarray:
    return np.rint(np.asarray(numbers, np.float64) * steps) / steps


def positions_in(names: pa.Array, listed: pa.Array) -> np.ndarray:
    """Where each name stands in a list, or -1."""
    return pc.index_in(names, listed).fill_null(-1).to_numpy()


class Features(NamedTuple):
    """A row per occurrence. A value says how fully a feature counts: 1, or less when far away."""

    values: sparse.csr_array
    names: pa.Array  # distinct; a feature's name is its rule, as people read it

    @classmethod
    def from_entries(
        cls, rows: np.ndarray, columns: np.ndarray, values: np.ndarray, names: pa.Array, size: int
    ) -> "Features":
        """Merge columns of the same name. A feature found twice in a row keeps its larger value."""
        encoded = pc.dictionary_encode(names)
        merged = encoded.indices.to_numpy().take(columns)
        steps = np.rint(values * VALUE_STEPS).astype(np.uint8)
        shape = size, len(encoded.dictionary)
        return cls(_largest_of_each_cell(rows, merged, steps, shape), encoded.dictionary)

    @classmethod
    def from_rows(cls, rows: Iterable[Mapping[str, float]]) -> "Features":
        rows = list(rows)
        names = pa.array([name for row in rows for name in row], pa.string())
        values = np.array([value for row in rows for value in row.values()], float)
        owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
        return cls.from_entries(owners, np.arange(len(names)), values, names, len(rows))

    @classmethod
    def joined(cls, parts: Sequence["Features"]) -> "Features":
        """Several sets of features of the same occurrences, as one."""
        if len(parts) == 1:
            return parts[0]
        firsts = accumulate((len(part.names) for part in parts), initial=0)
        columns = [part.values.indices + first for part, first in zip(parts, firsts, strict=False)]
        return cls.from_entries(
            np.concatenate([row_numbers(part.values) for part in parts]),
            np.concatenate(columns),
            np.concatenate([part.values.data for part in parts]),
            pa.concat_arrays([part.names for part in parts]),
            parts[0].values.shape[0],
        )

    def rows(self, start: int, end: int) -> "Features":
        """These occurrences alone, with only the columns that they use."""
        starts = self.values.indptr[start : end + 1]
        own = slice(starts[0], starts[-1])
        is_used = np.zeros(len(self.names), bool)
        is_used[self.values.indices[own]] = True
        used = np.flatnonzero(is_used)
        numbers = np.empty(len(self.names), np.int32)
        numbers[used] = np.arange(len(used))
        parts = self.values.data[own], numbers.take(self.values.indices[own]), starts - starts[0]
        return Features(sparse.csr_array(parts, (end - start, len(used))), self.names.take(used))

    def over(self, vocabulary: pa.Array) -> sparse.csr_array:
        """The values with a column per name in the vocabulary; other features are dropped."""
        columns = positions_in(self.names, vocabulary)[self.values.indices]
        known = columns >= 0
        starts = np.concatenate([[0], np.cumsum(known)])[self.values.indptr].astype(np.int32)
        shape = self.values.shape[0], len(vocabulary)
        return sparse.csr_array((self.values.data[known], columns[known], starts), shape)


def _largest_of_each_cell(
    rows: np.ndarray, columns: np.ndarray, steps: np.ndarray, shape: tuple[int, int]
) -> sparse.csr_array:
    """An entry becomes one integer, so that sorting leaves each cell's largest last."""
    row_shift = _STEP_BITS + shape[1].bit_length()
    entries = rows.astype(np.int64) << row_shift | columns.astype(np.int64) << _STEP_BITS | steps
    entries.sort()
    cells = entries >> _STEP_BITS
    is_last = np.ones(len(cells), bool)
    np.not_equal(cells[:-1], cells[1:], is_last[:-1])
    entries = entries[is_last]
    starts = entries.searchsorted(np.arange(shape[0] + 1) << row_shift).astype(np.int32)
    columns = ((entries & (1 << row_shift) - 1) >> _STEP_BITS).astype(np.int32)
    return sparse.csr_array((entries.astype(np.uint8) * (1 / VALUE_STEPS), columns, starts), shape)


def present(values: sparse.csr_array) -> sparse.csr_array:
    """The same matrix with every value 1."""
    return sparse.csr_array((np.ones(values.nnz), values.indices, values.indptr), values.shape)


def row_numbers(values: sparse.csr_array) -> np.ndarray:
    """The row of each stored value."""
    return np.arange(values.shape[0]).repeat(values.indptr[1:] - values.indptr[:-1])


def reduce_rows(
    operation: np.ufunc, entries: np.ndarray, values: sparse.csr_array, empty: float
) -> np.ndarray:
    """Reduce a number per stored value to a number per row."""
    result = np.full(values.shape[0], empty, entries.dtype)
    filled = values.indptr[1:] > values.indptr[:-1]
    result[filled] = operation.reduceat(entries, values.indptr[:-1][filled])
    return result
