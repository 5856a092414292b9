"""Whether the executors see what the driver sees. On a cluster, each has a disk of its own."""

import os
import socket
import uuid
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import pyarrow as pa

from wsd.core.errors import InputError
from wsd.system.files import local_path, shown
from wsd.system.session import cores, is_local_master, spark_session

SHARE_IT = "Put it on HDFS, on S3, or on a disk that every machine mounts at the same path."


def on_cluster() -> bool:
    return not is_local_master(spark_session().conf.get("spark.master", None))


def failing_host(test: Callable[[], bool]) -> str | None:
    """A machine on which the test fails. Only the executors that are running now are asked."""

    def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for _ in batches:
            try:
                passed = test()
            except (OSError, InputError):
                passed = False
            if not passed:
                yield pa.RecordBatch.from_pydict({"host": [socket.gethostname()]})

    # Spark deals tasks out in turn, so one per core reaches every executor that is not busy.
    tasks = spark_session().range(cores(), numPartitions=cores())
    return min((host for (host,) in tasks.mapInArrow(run, "host string").collect()), default=None)


def not_shared(path: str, what: str, host: str | None = None, remedy: str = SHARE_IT) -> InputError:
    executor = f"an executor on {host}" if host else "an executor"
    return InputError(
        f"{shown(path)}: the {what} is on the driver's disk, and {executor} cannot read it "
        f"there, or finds something else at that path. {remedy}"
    )


def require_readable(folder: str, witness: str, what: str) -> None:
    """The executors must read the folder. `witness` is a small file that no other folder has."""
    if (file := local_path(witness)) and on_cluster():
        content = file.read_bytes()
        if host := failing_host(lambda: file.read_bytes() == content):
            raise not_shared(folder, what, host)


def require_shared(folder: str, what: str) -> None:
    """The executors must write to the folder, so a copy of it on each machine will not do."""
    if (local := local_path(folder)) and on_cluster():
        existing = next(path for path in (local, *local.parents) if os.path.isdir(path))
        # If the run is killed and leaves it behind, no listing takes this name for a shard.
        witness = Path(existing, f"._{uuid.uuid4().hex}")
        try:
            witness.touch()
        except OSError as error:
            raise InputError(f"{local}: cannot write the {what}: {error.strerror}.") from None
        try:
            host = failing_host(witness.exists)
        finally:
            witness.unlink()
        if host:
            raise not_shared(folder, what, host)
