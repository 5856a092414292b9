"""Spark's side of reading shards: any Hadoop file system and codec in, documents out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from wsd.errors import InputError
from wsd.files import from_uri, shown, to_uri
from wsd.readers.columns import cell_text, match_columns
from wsd.readers.corpus import can_split, read_documents
from wsd.readers.decoding import MAX_DOCUMENT_CHARS, TOO_LONG, decode_record
from wsd.readers.options import ReadOptions
from wsd.records import Document, Reject
from wsd.shards import SKIPPED, Shard
from wsd.spark.hadoop import escape_glob
from wsd.spark.session import cores, session_settings, spark_session

_MAX_TASK_BYTES = 64 << 20
_MIN_TASK_BYTES = 1 << 20
_FILE_COST_BYTES = 16 << 10

Piece = tuple[str, Iterator[Document | Reject]]  # a source, and some or all of its records


class Scan(NamedTuple):
    """Shards that Spark can read together."""

    frame: DataFrame
    pieces: Callable[[Iterable[pa.RecordBatch]], Iterator[Piece]]  # runs on the executors
    settings: dict[str, object]  # in force while the frame is first computed
    options: ReadOptions


def scans(shards: Sequence[Shard], added_since: dict[str, list[str]]) -> Iterator[Scan]:
    """`added_since` gives, for a Delta table that has only grown, the files already read."""
    total = sum(shard.size + _FILE_COST_BYTES for shard in shards)
    task_bytes = min(max(total // (2 * cores()) * 21 // 20, _MIN_TASK_BYTES), _MAX_TASK_BYTES)
    groups = defaultdict(list)
    for shard in shards:
        splits = shard.size > task_bytes and _can_split(shard)
        if shard.format == "delta":
            yield _delta_scan(shard, added_since.get(shard.source, []), task_bytes)
        elif shard.format != SKIPPED:
            groups[shard.format, shard.options, splits].append(shard)
    for (format, _, splits), group in groups.items():
        if format == "parquet":
            yield _parquet_scan(group, task_bytes)
        else:
            # Spark leaves a file whole only if it is no larger than a task.
            largest = max(shard.size for shard in group)
            yield _byte_scan(group, task_bytes if splits else max(task_bytes, largest), splits)


def _can_split(shard: Shard) -> bool:
    compressed = shard.source.endswith((".gz", ".zst", ".deflate"))
    return not compressed and can_split(shard.format, shard.options)


def _task_settings(task_bytes: int) -> dict[str, object]:
    return {
        "spark.sql.files.maxPartitionBytes": task_bytes,
        "spark.sql.files.openCostInBytes": _FILE_COST_BYTES,
        "spark.sql.files.minPartitionNum": 1,
        "spark.sql.files.ignoreCorruptFiles": False,
        "spark.sql.files.ignoreMissingFiles": False,
    }


def _paths(shards: Sequence[Shard]) -> list[str]:
    return [escape_glob(shard.path) for shard in shards]


def _byte_scan(shards: Sequence[Shard], task_bytes: int, splits: bool) -> Scan:
    """Spark only decompresses and cuts at newlines. Our readers parse, and account for all."""
    format, options, settings = shards[0].format, shards[0].options, _task_settings(task_bytes)
    lines = spark_session().read.text(_paths(shards), lineSep="\n", recursiveFileLookup=True)
    frame = lines.select(
        F.col("_metadata.file_path").alias("file"),
        F.col("_metadata.file_block_start").alias("start"),
        F.col("value").cast("binary").alias("line"),
    )
    with session_settings(settings):
        places = _first_lines(frame) if splits else {}

    def pieces(batches: Iterable[pa.RecordBatch]) -> Iterator[Piece]:
        for (file, start), parts in _runs(batches):
            first, last = places.get((file, start), (0, True))
            chunks = (_joined_lines(part["line"]) for part in parts)
            records = read_documents(chunks, format, options, first, ends_shard=last)
            yield to_uri(from_uri(file)), records

    return Scan(frame, pieces, settings, options)


def _first_lines(lines: DataFrame) -> dict[tuple[str, int], tuple[int, bool]]:
    """For each piece of a split file, the number of its first line, and whether it is the last."""
    places = {}
    counted = sorted(lines.groupBy("file", "start").count().collect())
    for _, group in groupby(counted, key=lambda row: row[0]):
        pieces, first = list(group), 0
        for file, start, count in pieces:
            places[file, start] = first, start == pieces[-1][1]
            first += count
    return places


def _runs(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[Any, Iterator[pa.RecordBatch]]]:
    """The rows of each piece of a file, which Spark delivers in order."""

    def cut() -> Iterator[pa.RecordBatch]:
        for batch in filter(len, batches):
            file, start = batch["file"], batch["start"]
            differs = pc.or_(pc.not_equal(file[1:], file[:-1]), pc.not_equal(start[1:], start[:-1]))
            bounds = [0, *(np.flatnonzero(differs.to_numpy(zero_copy_only=False)) + 1), len(batch)]
            yield from (batch[first:end] for first, end in zip(bounds, bounds[1:], strict=False))

    return groupby(cut(), key=lambda part: (part["file"][0].as_py(), part["start"][0].as_py()))


def _joined_lines(lines: pa.Array) -> bytes:
    ended = pa.concat_arrays([lines, pa.array([b""], lines.type)])
    whole = pa.ListArray.from_arrays([0, len(ended)], ended)
    return pc.binary_join(whole, pa.scalar(b"\n", lines.type))[0].as_py()


def _parquet_scan(shards: Sequence[Shard], task_bytes: int) -> Scan:
    reader = spark_session().read.options(mergeSchema=True, recursiveFileLookup=True)
    table = reader.parquet(*_paths(shards))
    scan = _column_scan(table, shards[0], F.col("_metadata.file_path"), task_bytes)
    read = scan.pieces

    def pieces(batches: Iterable[pa.RecordBatch]) -> Iterator[Piece]:
        return ((source, _with_some_text(records)) for source, records in read(batches))

    return scan._replace(pieces=pieces) if len(shards) > 1 else scan


def _with_some_text(records: Iterable[Document | Reject]) -> Iterator[Document | Reject]:
    """Spark fills a column that only the other shards have with nulls."""
    has_text = False
    for record in records:
        has_text = has_text or isinstance(record, Reject) or bool(record.text)
        yield record
    if not has_text:
        raise InputError("no row has any text. If its column has another name, pass --text-column.")


def _delta_scan(shard: Shard, already_read: list[str], task_bytes: int) -> Scan:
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
        return F.col(f"`{name.replace('`', '``')}`") if name else F.lit(None).cast("string")

    frame = table.select(
        source.alias("file"),
        F.lit(0).alias("start"),
        # Compaction moves a Delta table's rows, so only their ids identify them.
        (F.lit(0) if needs_id else F.col("_metadata.row_index")).alias("position"),
        column(columns.text).cast("binary").alias("text"),
        column(columns.id).alias("id"),
        *(column(name).alias(f"carried_{i}") for i, name in enumerate(columns.carried)),
    )

    def pieces(batches: Iterable[pa.RecordBatch]) -> Iterator[Piece]:
        for (file, _), parts in _runs(batches):
            yield to_uri(from_uri(file)), _column_documents(parts, needs_id)

    return Scan(frame, pieces, _task_settings(task_bytes), shard.options)


def _column_documents(
    parts: Iterable[pa.RecordBatch], needs_id: bool
) -> Iterator[Document | Reject]:
    for part in parts:
        columns = [column.to_pylist() for column in part.columns[2:]]
        for position, content, raw_id, *carried in zip(*columns, strict=True):
            text, doc_id = decode_record(content or b""), cell_text(raw_id)
            if text is None:
                yield Reject(position, "the text is not UTF-8")
            elif len(text) > MAX_DOCUMENT_CHARS:
                yield Reject(position, TOO_LONG)
            elif needs_id and doc_id is None:
                yield Reject(position, "a row of a Delta corpus has no id")
            else:
                yield Document(position, doc_id or str(position), text, (*map(cell_text, carried),))
