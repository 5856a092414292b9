"""Parquet and Delta corpora, which Spark parses."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from wsd.errors import InputError
from wsd.files import from_uri, shown, to_uri
from wsd.readers.columns import cell_text, match_columns
from wsd.readers.decoding import MAX_DOCUMENT_CHARS, TOO_LONG, decode_record
from wsd.readers.screening import Screen
from wsd.records import Document, Record, Reject
from wsd.shards import Shard
from wsd.spark.frames import column_named
from wsd.spark.hadoop import escape_glob
from wsd.spark.scans.pieces import Piece, Scan, paths_of, runs_by_piece, task_settings
from wsd.spark.session import spark_session
from wsd.text.occurrences import stable_hash

_NO_TEXT = "no row has any text"


def parquet_scan(shards: Sequence[Shard], task_bytes: int) -> Scan:
    reader = spark_session().read.options(mergeSchema=True, recursiveFileLookup=True)
    table = reader.parquet(*paths_of(shards))
    scan = _column_scan(table, shards[0], F.col("_metadata.file_path"), task_bytes)
    read = scan.pieces

    def pieces(batches: Iterable[pa.RecordBatch], screen: Screen) -> Iterator[Piece]:
        return ((source, _with_some_text(records)) for source, records in read(batches, screen))

    def reviewed(report: Row) -> Row:
        if report.failure != _NO_TEXT:
            return report
        own = spark_session().read.parquet(escape_glob(from_uri(report.source))).columns
        try:
            match_columns(own, scan.options)
        except InputError as error:
            return Row(**report.asDict() | {"failure": str(error)})
        return Row(**report.asDict() | {"failure": None})

    return scan._replace(pieces=pieces, reviewed=reviewed)


def _with_some_text(records: Iterable[Record]) -> Iterator[Record]:
    """Spark fills a column that only the other shards have with nulls."""
    has_text = False
    for record in records:
        has_text = has_text or not isinstance(record, Document) or bool(record.text)
        yield record
    if not has_text:
        raise InputError(_NO_TEXT)


def delta_scan(shard: Shard, already_read: list[str], task_bytes: int) -> Scan:
    table = delta_version(shard)
    if already_read:
        table = table.where(~F.col("_metadata.file_path").isin(already_read))
    return _column_scan(table, shard, F.lit(shard.source), task_bytes)


def delta_version(shard: Shard) -> DataFrame:
    """A Delta corpus as it was when it was listed."""
    version = (shard.stamp or "").split()[0]
    return spark_session().read.format("delta").option("versionAsOf", version).load(shard.path)


def _column_scan(table: DataFrame, shard: Shard, source: Any, task_bytes: int) -> Scan:
    needs_id = shard.format == "delta"
    try:
        columns = match_columns(table.columns, shard.options)
        if table.schema[columns.text].dataType.typeName() not in ("string", "varchar", "binary"):
            raise InputError(f'the column "{columns.text}" is not text. Pass --text-column.')
        if needs_id and columns.id is None:
            raise InputError("a Delta corpus needs an id column. Name it with --id-column.")
    except InputError as error:
        raise InputError(f"{shown(shard.path)}: {error}") from None

    def column(name: str | None) -> Any:
        return column_named(name) if name else F.lit(None).cast("string")

    frame = table.select(
        source.alias("file"),
        F.lit(0).alias("start"),
        (F.lit(0) if needs_id else F.col("_metadata.row_index")).alias("position"),
        column(columns.text).cast("binary").alias("text"),
        column(columns.id).alias("id"),
        *(column(name).alias(f"carried_{i}") for i, name in enumerate(columns.carried)),
    )

    def pieces(batches: Iterable[pa.RecordBatch], screen: Screen) -> Iterator[Piece]:
        for (file, _), parts in runs_by_piece(batches):
            yield to_uri(from_uri(file)), _column_documents(parts, needs_id)

    return Scan(frame, pieces, task_settings(task_bytes), shard.options)


def _column_documents(
    parts: Iterable[pa.RecordBatch], needs_id: bool
) -> Iterator[Document | Reject]:
    for part in parts:
        columns = [column.to_pylist() for column in part.columns[2:]]
        for position, content, raw_id, *carried in zip(*columns, strict=True):
            text, doc_id = decode_record(content or b""), cell_text(raw_id)
            if text is None:
                yield Reject(position, f"the text of {doc_id or position} is not UTF-8")
            elif len(text) > MAX_DOCUMENT_CHARS:
                yield Reject(position, f"{doc_id or position}: {TOO_LONG}")
            elif needs_id and doc_id is None:
                yield Reject(position, "a row of a Delta corpus has no id")
            else:
                # Compaction moves a Delta table's rows, so only their ids tell them apart.
                position = stable_hash(doc_id or "") if needs_id else position
                yield Document(position, doc_id or str(position), text, (*map(cell_text, carried),))
