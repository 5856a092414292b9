"""Writing a stream of rows to one file, whose name gives the format."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

import orjson
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from wsd.cli.output import STANDARD_OUTPUT, writable
from wsd.core.errors import InputError
from wsd.core.spreadsheet import BYTE_ORDER_MARK, SUSPECT, defused
from wsd.system.files import file_system, local_path, locate

_HEAD_BYTES, _FOOT_BYTES = 1 << 16, 16 << 20


def write_table(output: str, rows: pa.RecordBatchReader) -> int:
    """Returns the number of rows. The file appears only when it is whole."""
    count = 0

    def counting() -> Iterator[pa.RecordBatch]:
        nonlocal count
        for batch in rows:
            count += len(batch)
            yield batch

    if output in STANDARD_OUTPUT:
        _write_csv(sys.stdout.buffer, rows.schema, counting(), mark="")
        return count
    path = locate(output)
    suffix, local = PurePosixPath(path).suffix.lower(), local_path(path)
    if suffix not in _WRITERS:
        raise InputError(
            f"--output {output}: end the name in .csv, .jsonl or .parquet. For a folder of "
            "documents, give --corpus too."
        )
    with writable(output):
        if file_system(path).exists(path) and not _is_earlier_export(path, suffix, rows.schema):
            raise InputError(
                f"--output {output} exists, and is no export with these columns. Name a new file."
            )
        if local:
            local.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".wsd-", dir=local and local.parent) as folder:
            with open(draft := Path(folder, "draft"), "wb") as file:
                _WRITERS[suffix](file, rows.schema, counting())
            file_system(path).move_in(os.fspath(draft), path)
    return count


def _is_earlier_export(path: str, suffix: str, schema: pa.Schema) -> bool:
    """Any other file may be a corpus or a sheet, and one with more columns may hold notes."""
    system = file_system(path)
    files = list(system.list(path))
    if [file.path for file in files] != [path]:  # a folder
        return False
    if not (size := files[0].size):
        return True
    with suppress(ValueError, TypeError, OSError):
        if suffix == ".parquet":
            foot = system.read_part(path, max(size - _FOOT_BYTES, 0), _FOOT_BYTES)
            return pq.read_schema(pa.BufferReader(foot)).names == schema.names
        line = system.read_part(path, 0, _HEAD_BYTES).partition(b"\n")[0].decode("utf-8-sig")
        names = orjson.loads(line) if suffix == ".jsonl" else line.split(",")
        return list(names) == schema.names
    return False


def _write_csv(
    file: IO[bytes],
    schema: pa.Schema,
    batches: Iterable[pa.RecordBatch],
    mark: str = BYTE_ORDER_MARK,
) -> None:
    file.write(f"{mark}{','.join(schema.names)}\n".encode())
    for batch in batches:
        cells = [_defused(one) if one.type == pa.string() else one for one in batch.columns]
        text, options = pa.BufferOutputStream(), pyarrow.csv.WriteOptions(include_header=False)
        pyarrow.csv.write_csv(pa.record_batch(cells, schema=schema), text, options)
        file.write(text.getvalue())


def _defused(cells: pa.Array) -> pa.Array:
    suspect = pc.match_substring_regex(cells, SUSPECT).fill_null(False)
    safe = pa.array(map(defused, cells.filter(suspect).to_pylist()), pa.string())
    return pc.replace_with_mask(cells, suspect, safe)


def _write_jsonl(file: IO[bytes], schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    for batch in batches:
        file.writelines(orjson.dumps(row) + b"\n" for row in batch.to_pylist())


def _write_parquet(file: IO[bytes], schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    with pq.ParquetWriter(file, schema) as writer:
        for batch in batches:
            writer.write_batch(batch)


_WRITERS: dict[str, Callable[[IO[bytes], pa.Schema, Iterable[pa.RecordBatch]], None]] = {
    ".csv": _write_csv,
    ".jsonl": _write_jsonl,
    ".parquet": _write_parquet,
}
