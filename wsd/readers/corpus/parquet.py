"""Parquet corpora: only the columns that we need, a few rows at a time."""

from collections.abc import Collection, Iterable, Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wsd.core.records import Document, Reject
from wsd.readers.corpus.path_values import PathValues
from wsd.readers.corpus.typed_columns import Fields, column_documents, match_fields, not_text
from wsd.readers.files.compression import reporting_damage
from wsd.readers.options import ReadOptions
from wsd.readers.tables.columns import FieldPath, find_column

SIGNATURE = b"PAR1"
_BATCH_BYTES = 8 << 20
_MAX_BATCH_ROWS = 256  # the footer's sizes count a repeated text once, so they alone are no bound
_TEXT_TYPES = "string large_string string_view binary large_binary binary_view null".split()


def parquet_documents(
    file: IO[bytes],
    options: ReadOptions,
    from_path: PathValues,
    *,
    optional: Collection[str] = (),
    part: tuple[int, int] = (0, 1),
) -> Iterator[Document | Reject]:
    """The records of the file, or of the `part` (k, n): the kth of n shares of its row groups."""
    table = open_parquet(file)
    fields = parquet_fields(table, options, [*optional, *from_path.partitions])
    names = [".".join(path) for path in fields.paths]
    in_utc = legacy_instants(table, fields)
    position = 0
    with reporting_damage(pa.ArrowInvalid):
        for number in range(table.num_row_groups):
            group = table.metadata.row_group(number)
            if number * part[1] // table.num_row_groups != part[0]:
                position += group.num_rows
                continue
            rows = _BATCH_BYTES * group.num_rows // max(group.total_byte_size, 1)
            size = min(max(rows, 1), _MAX_BATCH_ROWS)
            for batch in table.iter_batches(size, [number], names, use_threads=False):
                columns = {path: _column(batch, path) for path in fields.paths}
                positions = range(position, position := position + len(batch))
                yield from column_documents(
                    positions, columns, fields, options, from_path, in_utc=in_utc
                )


def open_parquet(file: IO[bytes]) -> pq.ParquetFile:
    with reporting_damage(pa.ArrowException, UnicodeDecodeError):
        # With a buffer, a column is read page by page instead of a row group at a time.
        return pq.ParquetFile(
            file, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit="us"
        )


def parquet_fields(
    table: pq.ParquetFile, options: ReadOptions, optional: Collection[str]
) -> Fields:
    schema = table.schema_arrow
    fields = match_fields(column_tree(schema), options, optional)
    for path in fields.paths:
        find_column(schema.names, path[0])  # refuses a name that two columns have
    if str(type_at(schema, fields.text)) not in _TEXT_TYPES:
        raise not_text(fields.text)
    return fields


def column_tree(columns: Iterable[pa.Field]) -> dict[str, Any]:
    return {
        column.name: column_tree(column.type) if pa.types.is_struct(column.type) else None
        for column in columns
    }


def type_at(schema: pa.Schema, path: FieldPath) -> pa.DataType:
    """The type of a field's values, however they are encoded."""
    found = schema
    for name in path:
        found = found.field(name).type
    found = getattr(found, "storage_type", found)
    return found.value_type if pa.types.is_dictionary(found) else found


def legacy_instants(table: pq.ParquetFile, fields: Fields) -> set[FieldPath]:
    """The fields with INT96 times, which Spark and Hive write in UTC without saying so."""
    leaves = [f"{leaf.path}." for leaf in table.schema if leaf.physical_type == "INT96"]
    return {
        path
        for path in fields.paths
        if any(leaf.startswith(f"{'.'.join(path)}.") for leaf in leaves)
    }


def _column(batch: pa.RecordBatch, path: FieldPath) -> pa.Array:
    name, *inner = path
    return pc.struct_field(batch[name], inner) if inner else batch[name]
