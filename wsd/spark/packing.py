"""Rows of packed arrays, one target's each, which the JVM moves without looking inside."""

import io
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pyarrow as pa

PACKED = "target string, arrays binary"

Unpacked = tuple[str, dict[str, pa.Array]]


def pack(arrays: Mapping[str, np.ndarray | pa.Array]) -> bytes:
    table = pa.table({name: pa.ListArray.from_arrays([0, len(a)], a) for name, a in arrays.items()})
    sink = io.BytesIO()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue()


def packed_row(target: str, arrays: bytes) -> pa.RecordBatch:
    return pa.record_batch({"target": [target], "arrays": [arrays]})


def unpacked_rows(batches: Iterable[pa.RecordBatch]) -> Iterator[Unpacked]:
    for batch in batches:
        for target, cell in zip(batch["target"].to_pylist(), batch["arrays"], strict=True):
            arrays = pa.ipc.open_stream(cell.as_buffer()).read_next_batch()
            yield target, {name: arrays[name].values for name in arrays.schema.names}
