"""The Spark session: the caller's if there is one, else ours, with Delta."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession

from wsd.core.errors import InputError
from wsd.core.machine import under_spark_submit
from wsd.system.jars import delta_jars

_EXTENSION = "io.delta.sql.DeltaSparkSessionExtension"
_DEFAULTS = {
    "spark.app.name": "spark-wsd",
    "spark.master": "local[*]",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.databricks.delta.snapshotPartitions": "1",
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
    # One heap serves the driver and the tasks, so caches leave it for the disk sooner.
    "spark.memory.fraction": "0.3",
    "spark.hadoop.parquet.block.size": str(32 << 20),
}
# Python does the heavy work, so the JVM's optimising compiler would only compete for the cores.
_JAVA_OPTIONS = (
    "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseParallelGC -XX:NewRatio=4"
)

_SECONDS_TO_STOP = 5

_starting = threading.Lock()


def spark_session() -> SparkSession:
    with _starting:
        return SparkSession.getActiveSession() or _start()


def _start() -> SparkSession:
    if SparkContext._active_spark_context:  # the caller's, seen from another thread
        return SparkSession.builder.getOrCreate()
    jars = [] if under_spark_submit() else _launch_jvm()
    SparkContext._ensure_initialized()
    # Only now do the settings of spark-submit and spark-defaults.conf show. They win over ours.
    settings = SparkConf()
    is_local = settings.get("spark.master", "local").partition("[")[0] == "local"
    for key, value in (_DEFAULTS | (_LOCAL_DEFAULTS if is_local else {})).items():
        settings.setIfMissing(key, value)
    _add_to_list(settings, "spark.sql.extensions", [_EXTENSION])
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


def _launch_jvm() -> list[str]:
    java_home = os.environ.get("JAVA_HOME")
    if not shutil.which(os.path.join(java_home, "bin", "java") if java_home else "java"):
        raise InputError(
            f"Java was not found{' under JAVA_HOME' if java_home else ''}. Spark needs Java 17 or "
            "newer: install it, and put `java` on the PATH or set JAVA_HOME."
        )
    jars = delta_jars()
    logging = os.path.join(os.path.dirname(__file__), "log4j2.properties")
    launch = SparkConf(loadDefaults=False)
    launch.set("spark.driver.defaultExtraClassPath", os.pathsep.join(jars))
    launch.set(
        "spark.driver.defaultJavaOptions", f'{_JAVA_OPTIONS} "-Dlog4j2.configurationFile={logging}"'
    )
    launch.set("spark.ui.showConsoleProgress", "false")
    os.environ.setdefault("SPARK_DRIVER_MEMORY", "2g")
    SparkContext._ensure_initialized(conf=launch)
    return jars


def stop_jvm() -> None:
    """End a JVM that this process launched, so that it commits nothing once the lock is free."""
    if jvm := getattr(SparkContext._gateway, "proc", None):
        jvm.terminate()
        with suppress(subprocess.TimeoutExpired):
            jvm.wait(_SECONDS_TO_STOP)
        jvm.kill()


def start_spark_early() -> None:
    """Let the JVM start while Python imports. A failure shows again when the session is needed."""

    def start() -> None:
        with suppress(Exception):
            spark_session()

    # Import pyspark before the thread starts: two threads importing it at once can see half of it.
    import concurrent.futures.thread  # noqa: F401

    threading.Thread(target=start, daemon=True).start()


def _add_to_list(settings: SparkConf, key: str, values: list[str]) -> None:
    present = [value for value in settings.get(key, "").split(",") if value]
    settings.set(key, ",".join(dict.fromkeys(present + values)))


def cores() -> int:
    return spark_session().sparkContext.defaultParallelism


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
