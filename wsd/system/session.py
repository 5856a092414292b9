"""The Spark session: the caller's if there is one, else ours, with Delta."""

import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession

from wsd.core.errors import InputError
from wsd.core.machine import under_spark_submit
from wsd.system.compat import cores_of, is_connect, sharing
from wsd.system.jvm import launch_jvm

_EXTENSIONS = "spark.sql.extensions"
DELTA_SETTINGS = {
    _EXTENSIONS: "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
}
_DEFAULTS = {
    "spark.app.name": "spark-wsd",
    "spark.master": "local[*]",
    **DELTA_SETTINGS,
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.databricks.delta.writeChecksumFile.enabled": "false",  # it costs a job per commit
    "spark.sql.execution.arrow.maxBytesPerBatch": "8m",
    "spark.sql.execution.arrow.localRelationThreshold": "2m",
    "spark.sql.inMemoryColumnarStorage.compressed": "false",
    "spark.sql.inMemoryColumnarStorage.batchSize": "2000",
}
_LOCAL_DEFAULTS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.python.daemon.module": "wsd.spark.daemon",
    "spark.sql.sources.parallelPartitionDiscovery.threshold": "1000000",
    "spark.broadcast.compress": "false",
    "spark.sql.ui.explainMode": "simple",  # nobody sees these plans
    "spark.python.sql.dataFrameDebugging.enabled": "false",  # it calls the JVM for each column
    # One heap serves the driver and the tasks, so caches leave it for the disk sooner.
    "spark.memory.fraction": "0.3",
    "spark.hadoop.parquet.block.size": str(32 << 20),
}
# For small jobs, which Spark takes longer to compile than to interpret.
INTERPRETED = {
    "spark.sql.codegen.wholeStage": False,
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
}
_NOT_CLASSIC = (
    "Stores and remote files need a classic Spark session, since Spark Connect gives no access to "
    "file systems. With Connect, use wsd.SenseEstimator and wsd.SenseModel on DataFrames."
)

_starting = threading.Lock()
_given: ContextVar[SparkSession | None] = ContextVar("session", default=None)


@contextmanager
def using(session: SparkSession) -> Iterator[None]:
    """Work in a caller's session, which need not be the active one, and leave nothing in it."""
    token = _given.set(session)
    try:
        with sharing():
            yield
    finally:
        _given.reset(token)


def spark_session() -> SparkSession:
    with _starting:
        return _given.get() or SparkSession.getActiveSession() or _start()


def classic_session() -> SparkSession:
    if is_connect(session := spark_session()):
        raise InputError(_NOT_CLASSIC)
    return session


def is_local_master(master: str | None) -> bool:
    return (master or "local").partition("[")[0] == "local"


def _start() -> SparkSession:
    if SparkContext._active_spark_context:  # the caller's, seen from another thread
        return SparkSession.builder.getOrCreate()
    if "SPARK_REMOTE" in os.environ:
        raise InputError(f"SPARK_REMOTE is set. {_NOT_CLASSIC}")
    jars = [] if under_spark_submit() or SparkContext._gateway else launch_jvm()
    SparkContext._ensure_initialized()
    # Only now do the settings of spark-submit and spark-defaults.conf show. They win over ours.
    settings = SparkConf()
    is_local = is_local_master(settings.get("spark.master"))
    for key, value in (_DEFAULTS | (_LOCAL_DEFAULTS if is_local else {})).items():
        settings.setIfMissing(key, value)
    _add_to_list(settings, _EXTENSIONS, [DELTA_SETTINGS[_EXTENSIONS]])
    if is_local:
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    elif jars:
        _add_to_list(settings, "spark.jars", jars)
    on_interrupt = signal.getsignal(signal.SIGINT)
    session = SparkSession.builder.config(conf=settings).getOrCreate()
    if signal.getsignal(signal.SIGINT) is not on_interrupt:  # pyspark has put in its own handler
        signal.signal(signal.SIGINT, on_interrupt)
    if is_local and not settings.contains("spark.sql.shuffle.partitions"):
        session.conf.set("spark.sql.shuffle.partitions", session.sparkContext.defaultParallelism)
    return session


def use_metastore() -> None:
    """A session that we start then has the catalog that spark-sql has, and not an empty one."""
    _DEFAULTS["spark.sql.catalogImplementation"] = "hive"


def start_workers(session: SparkSession) -> None:
    """An empty job, after which a worker has done its imports."""
    session.range(1, numPartitions=1).mapInArrow(lambda rows: rows, "id long").collect()


def start_spark_early() -> None:
    """Let the JVM start while Python imports. A failure shows again when the session is needed."""

    def start() -> None:
        with suppress(Exception):
            session = spark_session()
            if is_local_master(session.conf.get("spark.master")):
                start_workers(session)

    # Import pyspark before the thread starts: two threads importing it at once can see half of it.
    import concurrent.futures.thread  # noqa: F401

    threading.Thread(target=start, daemon=True).start()


def _add_to_list(settings: SparkConf, key: str, values: list[str]) -> None:
    present = [value for value in settings.get(key, "").split(",") if value]
    settings.set(key, ",".join(dict.fromkeys(present + values)))


def cores() -> int:
    return cores_of(spark_session())


@contextmanager
def session_settings(settings: Mapping[str, object]) -> Iterator[None]:
    """Change SQL settings for a while, and leave the session as it was given. None unsets."""
    conf = spark_session().conf

    def apply(values: Mapping[str, object]) -> None:
        for key, value in values.items():
            if value is None:
                conf.unset(key)
            else:
                conf.set(key, str(value))

    before = {key: conf.get(key, None) for key in settings}
    apply(settings)
    try:
        yield
    finally:
        apply(before)
