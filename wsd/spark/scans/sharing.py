"""Shards on the driver's disk, which the executors of a cluster may or may not see."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import pyarrow as pa

from wsd.readers.corpus.screening import Screen
from wsd.readers.corpus.shards import Shard
from wsd.spark.scans.pieces import Piece, Scan
from wsd.system.compat import MISSING_FILE, share
from wsd.system.executors import SHARE_IT, failing_host, not_shared, on_cluster, require_readable
from wsd.system.files import LOCAL, from_uri, shown
from wsd.system.session import spark_session

_ALWAYS_HANDED_BYTES = 4 << 20  # sending so little costs less than asking the executors
_MAX_HANDED_BYTES = 256 << 20  # every executor gets a copy, and a worker may come to hold it all
_SHARDS_TO_ASK_FOR = 200
_MISSING = "FAILED_READ_FILE.FILE_NOT_EXIST"  # as Spark's own readers say it

_Stamps = dict[str, tuple[int, int]]  # by source, the size and the time of change


def must_hand_over(shards: Sequence[Shard]) -> bool:
    """Whether the driver sends these local files itself. Raises if it should, but cannot."""
    if not (shards and on_cluster()):
        return False
    size = sum(shard.size for shard in shards)
    if size <= _ALWAYS_HANDED_BYTES:
        return True
    by_size = sorted(shards, key=lambda shard: -shard.size)
    now, stamps = _now(), _stamps(by_size[:: 1 + len(shards) // _SHARDS_TO_ASK_FOR])
    host = failing_host(lambda: all(_is_seen(source, stamps, now) for source in stamps))
    if host and size > _MAX_HANDED_BYTES:
        limit = (
            f"The driver sends at most {_MAX_HANDED_BYTES >> 20} MiB itself, and this run must "
            f"read {-(-size >> 20):,} MiB."
        )
        folder = os.path.commonpath([shown(shard.path) for shard in shards])
        raise not_shared(folder, "corpus", host, f"{limit} {SHARE_IT}")
    return bool(host)


def require_table(shard: Shard) -> None:
    """Only Spark can read a Delta table, so the driver cannot send it."""
    version = int((shard.stamp or "0").split()[0])
    with suppress(FileNotFoundError):  # its scan will say that it is gone
        require_readable(shard.path, f"{shard.path}/_delta_log/{version:020}.json", "Delta table")


def guarded(scan: Scan, shards: Sequence[Shard]) -> Scan:
    """An executor that was not asked, having joined late, fails its task if it lacks a shard."""
    local = [shard for shard in shards if shard.source.startswith(LOCAL)]
    if not (local and on_cluster()):
        return scan
    now, read = _now(), scan.pieces
    stamps = share(spark_session(), _stamps(local))

    def pieces(batches: Iterable[pa.RecordBatch], screen: Screen | None) -> Iterator[Piece]:
        for source, records in read(batches, screen):
            if source in stamps.value and not _is_seen(source, stamps.value, now):
                raise OSError(f"[{_MISSING}] {source} is not on this executor as on the driver.")
            yield source, records

    return scan._replace(pieces=pieces)


def refuse_if_unseen(shard: Shard, file: str, error: Exception) -> None:
    """A file that an executor missed, and that the driver still has, is not one to wait for."""
    is_local = shard.source.startswith(LOCAL)
    if (
        MISSING_FILE.search(str(error))
        and is_local
        and on_cluster()
        and os.path.exists(shown(file))
    ):
        raise not_shared(shard.path, "corpus") from None


def _now() -> int:
    return time.time_ns() // 10**6


def _stamp(source: str) -> tuple[int, int] | None:
    try:
        # Opening the file tests the permission, and makes NFS refresh what it knows of it.
        with open(shown(from_uri(source)), "rb") as file:
            status = os.fstat(file.fileno())
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns // 10**6


def _stamps(shards: Sequence[Shard]) -> _Stamps:
    return {shard.source: stamp for shard in shards if (stamp := _stamp(shard.source))}


def _is_seen(source: str, stamps: _Stamps, taken_at: int) -> bool:
    """A file that has changed since the stamps were taken is still being written."""
    stamp = _stamp(source)
    return stamp is not None and (stamp == stamps[source] or stamp[1] >= taken_at)
