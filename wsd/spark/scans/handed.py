"""Shards that only the driver can open, and whose bytes it sends to the executors."""

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO

import pyarrow as pa

from wsd.core.errors import CutShortError, InputError
from wsd.core.records import Record
from wsd.readers.corpus.opening import read_shard
from wsd.readers.corpus.screening import Screen
from wsd.readers.corpus.shards import Shard
from wsd.spark.scans.local import even_tasks
from wsd.spark.scans.pieces import GONE, Piece, Scan
from wsd.system.compat import share
from wsd.system.files import LocalFiles, from_uri
from wsd.system.session import spark_session


def handed_scan(shards: Sequence[Shard], task_bytes: int, optional: tuple[str, ...]) -> Scan:
    format, options, session = shards[0].format, shards[0].options, spark_session()
    # One for each task, so that a worker loads only the shards that it reads.
    tasks = [
        share(session, {source: _content(source) for source, _ in parts})
        for parts in even_tasks(shards, task_bytes, splits=False)
    ]

    def records(path: str, content: bytes | InputError, screen: Screen | None) -> Iterator[Record]:
        if isinstance(content, InputError):
            raise content
        yield from read_shard(path, BytesIO(content), format, options, screen, optional=optional)

    def pieces(batches: Iterable[pa.RecordBatch], screen: Screen | None) -> Iterator[Piece]:
        for task in (number for batch in batches for number in batch["id"].to_pylist()):
            for source, content in tasks[task].value.items():
                yield source, records(from_uri(source), content, screen)

    return Scan(session.range(len(tasks), numPartitions=len(tasks)), pieces, {}, options)


def _content(source: str) -> bytes | InputError:
    try:
        return LocalFiles().read(from_uri(source))
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        return CutShortError(GONE)
    except OSError as error:
        return InputError(f"cannot be read: {error.strerror}.")
