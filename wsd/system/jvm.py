"""The JVM of a session that we start ourselves: launching it, and saying why it has died."""

import os
import re
import shutil
import signal
import subprocess
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import IO

import pyspark
from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkRuntimeError
from pyspark.java_gateway import launch_gateway

from wsd.core.errors import InputError
from wsd.system.class_archive import ClassArchive
from wsd.system.installation import Installation, installation, release_of
from wsd.system.jars import delta_jars

# Python does the heavy work, so the JVM's optimising compiler would only compete for the cores.
_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:MetaspaceSize=256m"
_HUGE_PAGES = "-XX:+UseTransparentHugePages"  # a growing heap takes far fewer page faults
_COLLECTOR = "-XX:+UseParallelGC -XX:NewRatio=4"
# Java 17 crashes if one of these rewrites a class that has come from an archive.
_AGENT = re.compile("-javaagent|-agentlib|-agentpath|FlightRecord")
_NOISE = re.compile(rb"WARNING: Using incubator modules|\[[\d.]+s\]\[\w+ *\]\[(cds|aot)")
# If one of Spark's own threads dies so, the JVM lives on, and its job never ends.
_THREAD_OUT_OF_MEMORY = re.compile(
    rb"Exception.*(in thread.*OutOfMemoryError|OutOfMemoryError.*in thread)"
)
_LINES_KEPT = 8
_SECONDS_TO_STOP = 5
_OUT_OF_MEMORY = 52  # Spark's exit status
_MORE_MEMORY = (
    "Give it more, as with SPARK_DRIVER_MEMORY=4g or spark-submit's --driver-memory and "
    "--executor-memory, and run the command again."
)

_last_lines: deque[bytes] = deque(maxlen=_LINES_KEPT)
_archives: list[ClassArchive] = []  # that of the JVM that we have launched, if any


def launch_jvm() -> list[str]:
    """Returns Delta's jars, unless the site has its own."""
    spark = installation()
    java = _java()
    _check_pyspark(spark)
    spark.require_runtimes(java)
    jars = [] if spark.has_delta() else delta_jars()
    site = spark.settings()
    if "spark.driver.memory" not in site:
        os.environ.setdefault("SPARK_DRIVER_MEMORY", "2g")
    launch = SparkConf(loadDefaults=False).set("spark.ui.showConsoleProgress", "false")
    # These would replace the site's values, so they include them.
    key = f"spark.driver.{'defaultExtra' if spark.release >= (4,) else 'extra'}ClassPath"
    if jars:
        launch.set(key, os.pathsep.join(filter(None, [site.get(key), *jars])))
    key = "spark.driver.defaultJavaOptions"
    if not _AGENT.search(spark.java_options()):
        _archives[:] = [ClassArchive([java, spark.home / "jars", spark.conf, *map(Path, jars)])]
    options = _java_options(spark), *(one.java_option for one in _archives), site.get(key, "")
    launch.set(key, " ".join(options))
    _launch(launch)
    return jars


def prepare_quicker_starts() -> None:
    """After a command that has gone well, so that the JVM has loaded what such commands need."""
    if (jvm := SparkContext._jvm) and _archives and _archives[0].is_due:
        home, class_path = map(jvm.System.getProperty, ("java.home", "java.class.path"))
        _archives[0].build(f"{home}/bin/java", class_path)


def _java() -> Path:
    java_home = os.environ.get("JAVA_HOME")
    if not (java := shutil.which(os.path.join(java_home, "bin", "java") if java_home else "java")):
        raise InputError(
            f"Java was not found{' under JAVA_HOME' if java_home else ''}. Spark needs it: install "
            "Java 25, and put `java` on the PATH or set JAVA_HOME."
        )
    return Path(java).resolve()


def _check_pyspark(spark: Installation) -> None:
    if release_of(pyspark.__version__)[:2] != spark.release[:2]:
        raise InputError(
            f"SPARK_HOME has Spark {spark.version}, but this Python has pyspark "
            f"{pyspark.__version__}. Install pyspark {spark.version}, or unset SPARK_HOME."
        )


def _java_options(spark: Installation) -> str:
    logging = os.path.join(os.path.dirname(__file__), "log4j2.properties")
    # A JVM refuses to start with two collectors.
    collector = "" if re.search(r"-XX:\+Use\w+GC\b", spark.java_options()) else _COLLECTOR
    pages = _HUGE_PAGES if _offers_huge_pages() else ""
    return f'{_OPTIONS} {collector} {pages} "-Dlog4j2.configurationFile={logging}"'


def _offers_huge_pages() -> bool:
    """Elsewhere Java would warn of the option, or refuse it."""
    setting = Path("/sys/kernel/mm/transparent_hugepage/enabled")
    return os.access(setting, os.R_OK) and "[madvise]" in setting.read_text()


def _launch(settings: SparkConf) -> None:
    _last_lines.clear()
    reading, writing = os.pipe()
    relay = threading.Thread(target=_relay, args=[os.fdopen(reading, "rb")], daemon=True)
    relay.start()
    try:
        try:
            gateway = launch_gateway(settings, {"stdout": writing, "stderr": writing})
        finally:
            os.close(writing)
    except PySparkRuntimeError:
        relay.join(_SECONDS_TO_STOP)
        said = b"".join(_last_lines).decode(errors="replace")
        raise InputError(
            f"Spark's JVM did not start. Check Java and Spark's settings. It said:\n{said}".strip()
        ) from None
    SparkContext._ensure_initialized(gateway=gateway)


def _relay(output: IO[bytes]) -> None:
    """To standard error, since our standard output may be data."""
    with output:
        for line in output:
            if not _NOISE.match(line):
                if not line.startswith(b"\t"):  # a frame of a stack
                    _last_lines.append(line)
                if SparkContext._gateway:
                    os.write(2, line)
                if _THREAD_OUT_OF_MEMORY.match(line):
                    stop_jvm()
                    return


def stop_jvm() -> None:
    """End a JVM that this process launched, so that it commits nothing once the lock is free."""
    if jvm := getattr(SparkContext._gateway, "proc", None):
        jvm.terminate()
        _exit_status(jvm)
        jvm.kill()


def _exit_status(jvm: subprocess.Popen) -> int | None:
    with suppress(subprocess.TimeoutExpired):
        jvm.wait(_SECONDS_TO_STOP)
    return jvm.returncode


def why_spark_died(error: BaseException) -> str | None:
    """None if the error has another cause. A dead JVM shows only as a broken connection."""
    chain = [error]
    while cause := chain[-1].__cause__ or chain[-1].__context__:
        chain.append(cause)
    said = b"".join(_last_lines).decode(errors="replace")
    is_cut_off = False
    for one in chain:
        try:
            said += str(one)
        except (Py4JError, OSError):  # Java's errors ask the JVM for their text
            is_cut_off = True
    is_cut_off |= not _answers()
    jvm = getattr(SparkContext._gateway, "proc", None)
    status = _exit_status(jvm) if jvm and is_cut_off else None
    if "java.lang.OutOfMemoryError" in said or status == _OUT_OF_MEMORY:
        return f"Spark's JVM ran out of memory. {_MORE_MEMORY}"
    if status == -signal.SIGKILL:
        return "Spark's JVM was killed. The system does that when the machine is short of memory."
    if is_cut_off:
        return f"Spark's JVM has stopped, most likely for lack of memory. {_MORE_MEMORY}"
    return None


def _answers() -> bool:
    try:
        context = SparkContext._active_spark_context
        return not (context and context._jsc and context._jsc.sc().isStopped())
    except (Py4JError, OSError):
        return False
