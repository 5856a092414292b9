"""Shards of text on any Hadoop file system, whose bytes the JVM hands to our readers."""

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import groupby

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from wsd.core.records import Record
from wsd.readers.corpus.documents import read_documents
from wsd.readers.corpus.opening import read_shard
from wsd.readers.corpus.path_values import path_values
from wsd.readers.corpus.screening import Screen
from wsd.readers.corpus.shards import Shard
from wsd.spark.scans.pieces import Piece, Scan, paths_of, runs_by_piece, task_settings
from wsd.system.files import from_uri, to_uri
from wsd.system.session import session_settings, spark_session


def whole_file_scan(shards: Sequence[Shard], task_bytes: int, optional: tuple[str, ...]) -> Scan:
    """The JVM passes each file on as it is, which costs a fraction of cutting it into lines."""
    format, options = shards[0].format, shards[0].options
    reader = spark_session().read.format("binaryFile").option("recursiveFileLookup", True)
    frame = reader.load(paths_of(shards)).select("_metadata.file_path", "content")

    def pieces(batches: Iterable[pa.RecordBatch], screen: Screen | None) -> Iterator[Piece]:
        for batch in batches:
            for file, content in zip(batch["file_path"].to_pylist(), batch["content"], strict=True):
                path, data = from_uri(file), BytesIO(content.as_py())
                yield (
                    to_uri(path),
                    read_shard(path, data, format, options, screen, optional=optional),
                )

    return Scan(frame, pieces, task_settings(task_bytes), options)


def split_scan(shards: Sequence[Shard], task_bytes: int) -> Scan:
    return _line_scan(shards, task_bytes, splits=True)


def streaming_scan(shards: Sequence[Shard], task_bytes: int) -> Scan:
    # Spark leaves a file whole only if it is no larger than a task.
    return _line_scan(shards, max(task_bytes, *(shard.size for shard in shards)), splits=False)


def _line_scan(shards: Sequence[Shard], task_bytes: int, *, splits: bool) -> Scan:
    """Spark only decompresses and cuts at newlines. Our readers parse, and account for all."""
    format, options, settings = shards[0].format, shards[0].options, task_settings(task_bytes)
    lines = spark_session().read.text(paths_of(shards), lineSep="\n", recursiveFileLookup=True)
    frame = lines.select(
        F.col("_metadata.file_path").alias("file"),
        F.col("_metadata.file_block_start").alias("start"),
        F.col("value").cast("binary").alias("line"),
    )
    with session_settings(settings):
        places = _first_lines(frame) if splits else {}

    def records(
        file: str, start: int, parts: Iterable[pa.RecordBatch], screen: Screen | None
    ) -> Iterator[Record]:
        first, last = places.get((file, start), (0, True))
        chunks = (_joined_lines(part["line"]) for part in parts)
        from_path = path_values(from_uri(file), options)
        yield from read_documents(
            chunks, format, options, first, ends_shard=last, screen=screen, from_path=from_path
        )

    def pieces(batches: Iterable[pa.RecordBatch], screen: Screen | None) -> Iterator[Piece]:
        for (file, start), parts in runs_by_piece(batches):
            yield to_uri(from_uri(file)), records(file, start, parts, screen)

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


def _joined_lines(lines: pa.Array) -> bytes:
    ended = pa.concat_arrays([lines, pa.array([b""], lines.type)])
    whole = pa.ListArray.from_arrays([0, len(ended)], ended)
    return pc.binary_join(whole, pa.scalar(b"\n", lines.type))[0].as_py()
