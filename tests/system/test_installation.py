"""The command on a machine that has a Spark of its own, with that site's settings."""

import os
import shutil
import subprocess
import sys
from contextlib import nullcontext, suppress
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from planted import CONFIG, documents, read_table, write_jsonl

from wsd.core.errors import InputError
from wsd.system.installation import Installation, installation
from wsd.system.jars import delta_jars
from wsd.system.jvm import _java

ROOT = Path(__file__).parents[2]
HOMES = [
    *ROOT.glob(".venv/lib/*/site-packages/pyspark"),
    *ROOT.glob("build/spark-*/lib/*/site-packages/pyspark"),
]


@pytest.fixture
def bootstrap(tmp_path):
    (tmp_path / "words.yaml").write_text(CONFIG)
    write_jsonl(tmp_path / "a.jsonl", documents(40))

    def run(settings="", corpus="a.jsonl", **environment):
        (conf := tmp_path / "conf").mkdir(exist_ok=True)
        (conf / "spark-defaults.conf").write_text(settings)
        environment = os.environ | {"SPARK_CONF_DIR": str(conf)} | environment
        options = "--config", "words.yaml", "--corpus", corpus, "--store", "store"
        command = [sys.executable, "-m", "wsd", "bootstrap", *options]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return run


def runs_here(home):
    with suppress(InputError):
        Installation.at(home).require_runtimes(_java())
        return True
    return False


def test_the_sites_own_spark_and_collector_are_used(bootstrap, tmp_path):
    others = [home for home in HOMES if Installation.at(home).version != installation().version]
    home = [*filter(runs_here, others), installation().home][0]
    settings = (
        "spark.driver.extraJavaOptions -Xss2m \\\n  -XX:+UseG1GC\nspark.eventLog.enabled true\n"
    )
    settings += f"spark.eventLog.dir {tmp_path}\nspark.eventLog.compress false\n"
    done = bootstrap(settings, SPARK_HOME=str(home))
    assert done.returncode == 0, done.stderr
    assert "WARNING" not in done.stderr
    assert {sense for (sense,) in read_table(tmp_path / "store", "labels", "sense")} >= {"bird"}
    [events] = [
        file
        for file in tmp_path.rglob("*local-*")
        if file.is_file() and file.stat().st_size and file.suffix != ".crc"
    ]
    assert f'"Spark Version":"{Installation.at(home).version}"' in events.read_text()


def test_a_jvm_with_a_profiler_gets_no_class_archive(bootstrap, tmp_path):
    recording = "spark.driver.extraJavaOptions -XX:StartFlightRecording=filename=run.jfr"
    done = bootstrap(recording, XDG_CACHE_HOME=str(cache_with_jars(tmp_path)))
    assert done.returncode == 0, done.stderr
    assert not list(tmp_path.glob("cache/*/classes/*"))


def cache_with_jars(folder):
    jars = Path(delta_jars()[0]).parent
    shutil.copytree(jars, folder / "cache" / jars.parent.name / jars.name)
    return folder / "cache"


def test_a_jvm_that_does_not_start_says_why(bootstrap):
    done = bootstrap("spark.driver.extraJavaOptions -Xss1k")
    assert (done.returncode, done.stdout) == (2, "")
    assert (
        "did not start" in done.stderr
        and done.stderr.count("stack size specified is too small") == 1
    )


def test_a_jvm_without_memory_says_so(bootstrap, tmp_path):
    # Spark holds a line of a file that it splits several times over.
    write_jsonl(tmp_path / "long.jsonl", [{"text": "crane " + "x" * (60 << 20)}])
    done = bootstrap("spark.driver.memory 150m\nspark.testing.reservedMemory 0", "long.jsonl")
    assert done.returncode == 1
    assert "ran out of memory" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr and "Connection refused" not in done.stderr


DYING_THREAD = """
from wsd.system.jvm import why_spark_died
from wsd.system.session import spark_session

jvm = spark_session()._jvm
try:
    thread, error = jvm.Thread.currentThread(), jvm.OutOfMemoryError("Java heap space")
    thread.getUncaughtExceptionHandler().uncaughtException(thread, error)
    jvm.Thread.sleep(60_000)  # as for a result that this thread was to fetch
except Exception as error:
    print(why_spark_died(error))
"""


def test_a_thread_without_memory_does_not_leave_the_run_waiting():
    done = subprocess.run([sys.executable, "-c", DYING_THREAD], capture_output=True, text=True)
    assert "ran out of memory" in done.stdout, done.stderr


@pytest.mark.parametrize(
    ("jar", "cause"), [("other.jar", "holds no Spark"), ("spark-core_2.12-3.4.1.jar", "3.5 to 4.3")]
)
def test_an_unfit_spark_home_is_named(tmp_path, monkeypatch, jar, cause):
    (tmp_path / "jars").mkdir()
    (tmp_path / "jars" / jar).touch()
    monkeypatch.setenv("SPARK_HOME", str(tmp_path))
    with pytest.raises(InputError, match=cause):
        installation()


@pytest.mark.parametrize(
    ("spark", "java", "python", "cause"),
    [
        ("4.1.4", "25.0.3", (3, 11), "does not run on Java 25"),
        ("3.5.10", "17.0.9", (3, 14), "does not run with Python 3.14"),
        ("3.5.10", "1.8.0_402", (3, 11), None),
        ("4.2.1", "25", (3, 14), None),
    ],
)
def test_a_runtime_too_new_for_its_spark_is_named(tmp_path, spark, java, python, cause):
    (tmp_path / "release").write_text(f'JAVA_RUNTIME_VERSION="x"\nJAVA_VERSION="{java}"\n')
    refused = pytest.raises(InputError, match=cause) if cause else nullcontext()
    with refused, patch("wsd.system.installation.sys", SimpleNamespace(version_info=python)):
        Installation(tmp_path, spark, "2.13").require_runtimes(tmp_path / "bin/java")
