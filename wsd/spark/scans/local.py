"""Shards on a local or mounted disk, which the Python workers open themselves.

That spares Hadoop's cost per file and a copy of every byte through the JVM, and it streams.
"""

import heapq
from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa

from wsd.core.errors import CutShortError, InputError
from wsd.core.records import Record
from wsd.readers.corpus.opening import read_shard
from wsd.readers.corpus.screening import Screen
from wsd.readers.corpus.shards import Shard
from wsd.readers.files.names import is_archive
from wsd.readers.options import ReadOptions
from wsd.spark.scans.pieces import FILE_COST_BYTES, Piece, Scan
from wsd.system.compat import share
from wsd.system.files import from_uri, shown
from wsd.system.session import spark_session

_Part = tuple[str, tuple[int, int]]  # a source, and which of how many shares of it


def local_scan(shards: Sequence[Shard], task_bytes: int, optional: tuple[str, ...]) -> Scan:
    format, options = shards[0].format, shards[0].options
    tasks = _even_tasks(shards, task_bytes)
    parts = share(spark_session(), tasks)

    def pieces(batches: Iterable[pa.RecordBatch], screen: Screen | None) -> Iterator[Piece]:
        for task in (number for batch in batches for number in batch["id"].to_pylist()):
            for source, part in parts.value[task]:
                yield source, local_records(source, format, options, screen, optional, part)

    return Scan(spark_session().range(len(tasks), numPartitions=len(tasks)), pieces, {}, options)


def local_records(
    source: str,
    format: str,
    options: ReadOptions,
    screen: Screen | None,
    optional: tuple[str, ...] = (),
    part: tuple[int, int] = (0, 1),
) -> Iterator[Record]:
    try:
        with open(shown(path := from_uri(source)), "rb") as file:
            yield from read_shard(path, file, format, options, screen, optional=optional, part=part)
    except (FileNotFoundError, PermissionError, IsADirectoryError, NotADirectoryError) as error:
        kind = InputError if isinstance(error, PermissionError) else CutShortError
        raise kind(f"cannot be read by an executor: {error.strerror}.") from None


def _even_tasks(shards: Sequence[Shard], task_bytes: int) -> list[list[_Part]]:
    """The largest parts go first, each to the task that has least so far."""
    parts = []
    for shard in (one for one in shards if one.size):
        has_row_groups = shard.format == "parquet" and not is_archive(shard.source)
        count = -(-shard.size // task_bytes) if has_row_groups else 1
        cost = shard.size // count + FILE_COST_BYTES
        parts += [(cost, (shard.source, (number, count))) for number in range(count)]
    total = sum(cost for cost, _ in parts)
    tasks: list[list[_Part]] = [[] for _ in range(min(-(-total // task_bytes), len(parts)) or 1)]
    loads = [(0, number) for number in range(len(tasks))]
    for cost, part in sorted(parts, key=lambda one: -one[0]):
        load, number = loads[0]
        tasks[number].append(part)
        heapq.heapreplace(loads, (load + cost, number))
    return tasks
