"""Servers and jobs as processes of their own. Everything listens on loopback only."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from wsd.core.machine import package_folder
from wsd.system.jars import delta_jars

ROOT = Path(__file__).parents[2]
SPARK = package_folder("pyspark")
CONFIG = "--config", ROOT / "conf/demo.yaml"
DEMO = *CONFIG, "--corpus", ROOT / "sample/corpus"
PACKED = f"{ROOT}/build/environment.tar.gz#environment"
LOOPBACK = "127.0.0.1"
# Several JVMs on few cores start sooner without the optimising compiler.
QUICK_JVM = "-XX:TieredStopAtLevel=1"
_FOREIGN = "AWS_", "PYSPARK_", "HADOOP_", "YARN_"
ENVIRONMENT = {
    **{key: value for key, value in os.environ.items() if not key.startswith(_FOREIGN)},
    "SPARK_HOME": str(SPARK),
    "SPARK_LOCAL_IP": LOOPBACK,
    "SPARK_SCALA_VERSION": next(SPARK.glob("jars/spark-core_*")).name.split("_")[1][:4],
    "SPARK_DAEMON_JAVA_OPTS": QUICK_JVM,
    "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false",
    "PYSPARK_DRIVER_PYTHON": sys.executable,
    "PYSPARK_PYTHON": sys.executable,
}


def hadoop_version():
    [jar] = SPARK.glob("jars/hadoop-client-api-*.jar")
    return jar.stem.rpartition("-")[2]


def with_delta():
    return "--jars", ",".join(delta_jars())


def conf(settings):
    return [word for key, value in settings.items() for word in ("--conf", f"{key}={value}")]


def free_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, process):
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 600
    while not condition():
        assert process.poll() is None, f"{process.args} has ended"
        assert time.monotonic() < deadline, f"{process.args} hangs"
        time.sleep(0.05)


@contextmanager
def running(*command, environment=ENVIRONMENT, **options):
    """A process that ends with the block, as do its children, however the test goes."""
    words = list(map(str, command))
    with subprocess.Popen(words, env=environment, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def server(port, *command, log, environment=ENVIRONMENT):
    def listens():
        assert process.poll() is None, log.read_text()[-5000:]
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, port)) == 0

    with log.open("w") as output:
        options = {"stdout": output, "stderr": output, "cwd": log.parent}
        with running(*command, environment=environment, **options) as process:
            wait_until(listens, process)
            yield process


def submitted(job, *arguments, spark=(), **options):
    """`job` is the name of one in jobs/, or the path of a script."""
    script = job if isinstance(job, Path) else ROOT / f"jobs/{job}.py"
    settings = {f"spark.{side}.extraJavaOptions": QUICK_JVM for side in ("driver", "executor")}
    command = SPARK / "bin/spark-submit", *conf(settings | {"spark.ui.enabled": "false"}), *spark
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return running(*command, script, *arguments, **(output | options))


def finish(process, status=0):
    out = process.stdout.read()
    assert process.wait() == status, out[-5000:]
    return out


def submit(job, *arguments, status=0, **options):
    """Run a job to its end, and return all that it printed."""
    with submitted(job, *arguments, **options) as driver:
        return finish(driver, status)


@contextmanager
def spark_master(folder):
    port = free_port()
    daemon = SPARK / "bin/spark-class", "org.apache.spark.deploy.master.Master"
    with server(port, *daemon, *_listening(port), log=folder / "master.log"):
        yield f"spark://{LOOPBACK}:{port}"


@contextmanager
def spark_worker(master, folder, *, under=()):
    """It has one core. `under` is a command that runs it."""
    port, log = free_port(), folder.with_suffix(".log")
    daemon = SPARK / "bin/spark-class", "org.apache.spark.deploy.worker.Worker"
    size = "--cores", 1, "--memory", "2g", "--work-dir", folder
    with server(port, *under, *daemon, *_listening(port), *size, master, log=log) as worker:
        wait_until(lambda: "Successfully registered" in log.read_text(), worker)
        yield worker


def on_all_workers(master, workers):
    """Options for spark-submit, under which no task starts before each worker has an executor."""
    settings = {
        "spark.cores.max": workers,
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "600s",
    }
    return "--master", master, *conf(settings)


def _listening(port):
    return "--host", LOOPBACK, "--port", port, "--webui-port", free_port()
