"""Shards on a local or mounted disk, which the Python workers open themselves.

That spares Hadoop's cost per file and a copy of every byte through the JVM, and it streams.
"""

import heapq
from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa

from wsd.errors import InputError
from wsd.files import from_uri, shown
from wsd.readers.compression import decompress
from wsd.readers.corpus import read_documents
from wsd.readers.screening import Screen
from wsd.shards import Shard
from wsd.spark.scans.pieces import FILE_COST_BYTES, Piece, Scan
from wsd.spark.session import spark_session


def local_scan(shards: Sequence[Shard], task_bytes: int) -> Scan:
    format, options = shards[0].format, shards[0].options
    tasks = _even_tasks(shards, task_bytes)
    sources = spark_session().sparkContext.broadcast(tasks)

    def pieces(batches: Iterable[pa.RecordBatch], screen: Screen) -> Iterator[Piece]:
        for task in (number for batch in batches for number in batch["id"].to_pylist()):
            for source in sources.value[task]:
                chunks = _chunks(shown(from_uri(source)))
                yield source, read_documents(chunks, format, options, screen=screen)

    return Scan(spark_session().range(len(tasks), numPartitions=len(tasks)), pieces, {}, options)


def _even_tasks(shards: Sequence[Shard], task_bytes: int) -> list[list[str]]:
    """The largest shards go first, each to the task that has least so far."""
    total = sum(shard.size + FILE_COST_BYTES for shard in shards)
    tasks: list[list[str]] = [[] for _ in range(min(-(-total // task_bytes), len(shards)))]
    loads = [(0, number) for number in range(len(tasks))]
    for shard in sorted((one for one in shards if one.size), key=lambda shard: -shard.size):
        load, number = loads[0]
        tasks[number].append(shard.source)
        heapq.heapreplace(loads, (load + shard.size + FILE_COST_BYTES, number))
    return tasks


def _chunks(path: str) -> Iterator[bytes]:
    try:
        with open(path, "rb") as file:
            yield from decompress(path, file)
    except (FileNotFoundError, PermissionError) as error:
        raise InputError(f"cannot be read by an executor: {error.strerror}.") from None
