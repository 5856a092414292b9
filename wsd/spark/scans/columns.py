"""Tables and large remote Parquet files, which Spark parses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import StructType

from wsd.core.errors import CutShortError, InputError
from wsd.core.records import Document, Record, Reject
from wsd.readers.corpus.parquet import legacy_instants, parquet_fields, type_at
from wsd.readers.corpus.path_values import path_values
from wsd.readers.corpus.screening import Screen
from wsd.readers.corpus.shards import CATALOGUED, Shard
from wsd.readers.corpus.typed_columns import Fields, column_documents, match_fields, not_text
from wsd.readers.options import ReadOptions
from wsd.readers.tables.columns import FieldPath
from wsd.spark.frames import column_named
from wsd.spark.scans.pieces import (
    GONE,
    Piece,
    Scan,
    failing_scan,
    paths_of,
    runs_by_piece,
    task_settings,
)
from wsd.spark.scans.probing import footer_of, probed
from wsd.system.catalog import open_table
from wsd.system.files import file_system, from_uri, to_uri
from wsd.system.session import spark_session
from wsd.text.occurrences import stable_hash

_SETTINGS = {
    # Spark's batches have so many rows whatever their size, and the usual 4,096 can fill its heap.
    "spark.sql.parquet.columnarReaderBatchSize": 32,
    "spark.sql.legacy.parquet.nanosAsLong": True,
}
# How Spark reads the types that it does not have.
_STAND_INS = {
    pa.uint8(): pa.int16(),
    pa.uint16(): pa.int32(),
    pa.uint32(): pa.int64(),
    pa.uint64(): pa.decimal128(20),
    pa.string_view(): pa.string(),
    pa.binary_view(): pa.binary(),
}


class _Layout(NamedTuple):
    """Parquet files that agree on this can be read together."""

    fields: Fields
    types: tuple[pa.DataType, ...]  # of `fields.paths`
    instants: frozenset[FieldPath]  # with times that are in UTC without saying so


def parquet_scans(shards: Sequence[Shard], task_bytes: int, optional: Sequence[str]) -> list[Scan]:
    """Spark is given a schema of just our columns, so that no other's type can trouble it."""
    options = shards[0].options
    layouts, failures = probed(shards, lambda shard: _layout(shard, optional))
    groups = defaultdict(list)
    for shard in shards:
        if shard.source in layouts:
            groups[layouts[shard.source]].append(shard)
    scans = [failing_scan(failures, options)] if failures else []
    for layout, group in groups.items():
        reader = spark_session().read.schema(_spark_schema(layout))
        table = reader.option("recursiveFileLookup", True).parquet(*paths_of(group))
        place = F.col("_metadata.file_path"), F.col("_metadata.row_index")
        types = zip(layout.fields.paths, layout.types, strict=True)
        times = {path: type for path, type in types if _is_nanoseconds(type)}
        scans.append(_column_scan(table, place, layout.fields, options, task_bytes, times))
    return scans


def _layout(shard: Shard, optional: Sequence[str]) -> _Layout:
    footer, partitions = footer_of(shard), path_values(shard.path, shard.options).partitions
    fields = parquet_fields(footer, shard.options, [*optional, *partitions])
    types = tuple(type_at(footer.schema_arrow, path) for path in fields.paths)
    layout = _Layout(fields, types, frozenset(legacy_instants(footer, fields)))
    _spark_schema(layout)  # a type that Spark lacks must fail this shard alone
    return layout


def _is_nanoseconds(type: pa.DataType) -> bool:
    return pa.types.is_timestamp(type) and type.unit == "ns"


def _spark_schema(layout: _Layout) -> StructType:
    schema = StructType()
    # A struct that is carried whole comes first, and then already has its fields.
    for path, type in sorted(zip(layout.fields.paths, layout.types, strict=True)):
        struct: Any = schema
        for name in path[:-1]:
            struct = (struct if name in struct.names else struct.add(name, StructType()))[name]
            struct = struct.dataType
        read_as = pa.int64() if _is_nanoseconds(type) else _STAND_INS.get(type, type)
        if pa.types.is_null(type):  # Parquet stores it as integers
            read_as = pa.int32()
        try:
            if path[-1] not in struct.names:
                struct.add(
                    path[-1],
                    from_arrow_type(read_as, prefer_timestamp_ntz=path not in layout.instants),
                )
        except PySparkException:
            raise InputError(
                f'Spark cannot read the column "{".".join(path)}", of type {type}. '
                "Write it as text, or leave it out of the options."
            ) from None
    return schema


def table_scan(shard: Shard, already_read: list[str], task_bytes: int) -> Scan:
    try:
        table = open_table(shard.path) if shard.format == CATALOGUED else _delta_table(shard)
        fields = _table_fields(table, shard)
    except InputError as error:
        return failing_scan({shard.source: error}, shard.options)
    if already_read:
        table = table.where(~F.col("_metadata.file_path").isin(already_read))
    scan = _column_scan(table, (F.lit(shard.source), F.lit(0)), fields, shard.options, task_bytes)
    read = scan.pieces

    def pieces(batches: Iterable[pa.RecordBatch], screen: Screen | None) -> Iterator[Piece]:
        return ((source, map(_placed_by_id, rows)) for source, rows in read(batches, screen))

    return scan._replace(pieces=pieces)


def delta_version(shard: Shard) -> DataFrame:
    """A Delta corpus as it was when it was listed."""
    version = (shard.stamp or "").split()[0]
    return spark_session().read.format("delta").option("versionAsOf", version).load(shard.path)


def _delta_table(shard: Shard) -> DataFrame:
    try:
        table = delta_version(shard)
        _ = table.schema
    except (PySparkException, Py4JJavaError) as error:
        if not file_system(shard.path).exists(f"{shard.path}/_delta_log"):
            raise CutShortError(GONE) from None
        cause = str(getattr(error, "java_exception", error)).partition("\n")[0]
        raise InputError(f"Spark cannot open the Delta table: {cause}") from None
    return table


def _table_fields(table: DataFrame, shard: Shard) -> Fields:
    found: Any = table.schema
    partitions = path_values(shard.path, shard.options).partitions
    fields = match_fields(_column_tree(found), shard.options, partitions)
    for name in fields.text:
        found = found[name].dataType
    if found.typeName() not in ("string", "varchar", "char", "binary"):
        raise not_text(fields.text)
    if fields.ids[0] is None:
        raise InputError("a table needs an id column. Name it with --id-column.")
    return fields


def _column_tree(schema: StructType) -> dict[str, Any]:
    return {
        field.name: _column_tree(field.dataType) if isinstance(field.dataType, StructType) else None
        for field in schema
    }


def _placed_by_id(record: Record) -> Record:
    """A table's rows have no fixed order, so only their ids tell them apart."""
    if not isinstance(record, Document):
        return record
    if record.own_ids[:1] != (record.doc_id,):
        return Reject(0, "a row of a table has no id")
    return record._replace(position=stable_hash(record.doc_id))


def _column_scan(
    table: DataFrame,
    place: tuple[Column, Column],
    fields: Fields,
    options: ReadOptions,
    task_bytes: int,
    times: Mapping[FieldPath, pa.DataType] | None = None,
) -> Scan:
    """`place` is a row's file and position. `times` are the columns that arrive as integers."""
    paths = fields.paths
    chosen = [reduce(lambda a, name: a[name], path[1:], column_named(path[0])) for path in paths]
    frame = table.select(
        place[0].alias("file"),
        F.lit(0).alias("start"),
        place[1].alias("position"),
        *(column.alias(f"field_{number}") for number, column in enumerate(chosen)),
    )

    def documents(file: str, parts: Iterable[pa.RecordBatch]) -> Iterator[Record]:
        from_path = path_values(file, options)
        for part in parts:
            columns = dict(zip(paths, part.columns[3:], strict=True))
            columns |= {path: columns[path].cast(type) for path, type in (times or {}).items()}
            if columns[fields.text].null_count == len(part):  # it may then have any type
                columns[fields.text] = pa.nulls(len(part))
            positions = part["position"].to_pylist()
            yield from column_documents(positions, columns, fields, options, from_path)

    def pieces(batches: Iterable[pa.RecordBatch], screen: Screen | None) -> Iterator[Piece]:
        for (file, _), parts in runs_by_piece(batches):
            yield to_uri(from_uri(file)), documents(from_uri(file), parts)

    return Scan(frame, pieces, task_settings(task_bytes) | _SETTINGS, options)
