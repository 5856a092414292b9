"""What all ways of reading shards have in common."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from wsd.core.errors import InputError
from wsd.core.records import Record
from wsd.readers.corpus.screening import Screen
from wsd.readers.corpus.shards import Shard
from wsd.readers.options import ReadOptions
from wsd.system.compat import small_batches
from wsd.system.hadoop import escape_glob
from wsd.system.session import spark_session

FILE_COST_BYTES = 16 << 10
GONE = "cannot be read: it has been moved or deleted since the run began."

Piece = tuple[str, Iterator[Record]]  # a source, and some or all of its records
# It runs on the executors. Without a screen, it passes over no document.
PieceReader = Callable[[Iterable[pa.RecordBatch], Screen | None], Iterator[Piece]]


class Scan(NamedTuple):
    """Shards that Spark can read together."""

    frame: DataFrame
    pieces: PieceReader
    settings: dict[str, object]  # in force while the frame is first computed
    options: ReadOptions


def failing_scan(failures: Mapping[str, InputError], options: ReadOptions) -> Scan:
    """Shards, by source, that the driver found unreadable. They fail as if an executor had."""

    def records(error: InputError) -> Iterator[Record]:
        yield from ()
        raise error

    def pieces(batches: Iterable[pa.RecordBatch], screen: Screen | None) -> Iterator[Piece]:
        for _ in batches:
            yield from ((source, records(error)) for source, error in failures.items())

    return Scan(spark_session().range(1, numPartitions=1), pieces, {}, options)


def task_settings(task_bytes: int) -> dict[str, object]:
    return small_batches(spark_session()) | {
        "spark.sql.files.maxPartitionBytes": task_bytes,
        "spark.sql.files.openCostInBytes": FILE_COST_BYTES,
        "spark.sql.files.minPartitionNum": 1,
        "spark.sql.files.ignoreCorruptFiles": False,
        "spark.sql.files.ignoreMissingFiles": False,
    }


def paths_of(shards: Sequence[Shard]) -> list[str]:
    return [escape_glob(shard.path) for shard in shards]


def runs_by_piece(
    batches: Iterable[pa.RecordBatch],
) -> Iterator[tuple[Any, Iterator[pa.RecordBatch]]]:
    """The rows of each piece of a file, which Spark delivers in order."""

    def cut() -> Iterator[pa.RecordBatch]:
        for batch in filter(len, batches):
            file, start = batch["file"], batch["start"]
            differs = pc.or_(pc.not_equal(file[1:], file[:-1]), pc.not_equal(start[1:], start[:-1]))
            bounds = [0, *(np.flatnonzero(differs.to_numpy(zero_copy_only=False)) + 1), len(batch)]
            yield from (batch[first:end] for first, end in pairwise(bounds))

    return groupby(cut(), key=lambda part: (part["file"][0].as_py(), part["start"][0].as_py()))
