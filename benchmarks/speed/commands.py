"""Every command and every spark-submit job, from start to exit."""

import csv
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed.inputs import ROOT, Input, large, small
from benchmarks.speed.timing import Timing, process, report, wsd
from wsd.core.machine import package_folder
from wsd.system.jars import delta_jars

_BARE_DELTA = """
import sys
from benchmarks.speed.baseline import plain_session
spark = plain_session(**{
    "spark.driver.extraClassPath": sys.argv[2],
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
})
spark.range(5).write.format("delta").save(sys.argv[1])
"""

Step = tuple[str, tuple[object, ...]]  # a remark, and the command's arguments


def run(data: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        python = report("Python alone", process(sys.executable, "-c", ""))
        report("`wsd --help`", wsd("--help"), Python=python)
        wrong = "bootstrap", "--config", ROOT / "Makefile", "--corpus", ROOT, "--store", folder
        report("A configuration error", wsd(*wrong, status=2), Python=python)
        jars = os.pathsep.join(delta_jars())
        bare = process(sys.executable, "-c", _BARE_DELTA, folder / "bare", jars)
        report("A bare Spark start with one Delta write", bare)
        for given in (small(), large(data)):
            _time_all(given, folder / given.name, bare)


def _time_all(given: Input, folder: Path, bare: Timing) -> None:
    baselines = {"bootstrap": _extraction_baseline(given), "train": _training_baseline(given)}
    timings = {}
    for remark, (command, *arguments) in _steps(given, folder / "command"):
        ordinary = {"the_baseline": baselines[command]} if command in baselines else {}
        name = f"{given.name}: `wsd {command}`{remark}"
        timing = report(name, wsd(command, *arguments), the_bare_start=bare, **ordinary)
        timings[command, remark] = timing
    submit = package_folder("pyspark") / "bin/spark-submit", "--driver-memory", "2g"
    submit += "--jars", ",".join(delta_jars())
    local = os.environ | {"PYSPARK_PYTHON": sys.executable}
    for remark, (command, *arguments) in _job_steps(given, folder / "submitted"):
        timing = process(*submit, ROOT / f"jobs/{command}.py", *arguments, env=local)
        name = f"{given.name}: spark-submit `{command}`{remark}"
        report(name, timing, the_command=timings[command, remark])


def _extraction_baseline(given: Input) -> Timing:
    script = sys.executable, "-m", "benchmarks.speed.baseline", given.corpus, *given.forms
    return report(f"{given.name}: the baseline's extraction", process(*script))


def _training_baseline(given: Input) -> Timing:
    script = sys.executable, "-m", "benchmarks.speed.svm", given.examples, "--cores"
    quickest = min(process(*script, cores) for cores in {1, os.cpu_count()})
    return report(f"{given.name}: the baseline's training", quickest)


def _job_steps(given: Input, folder: Path) -> Iterator[Step]:
    """The commands that are also in `jobs/`."""
    corpus, store = ("--corpus", given.corpus), ("--store", folder / "senses")
    yield "", ("bootstrap", "--config", given.config, *corpus, *store)
    yield ", nothing new", ("label", *corpus, *store)
    yield "", ("report", *store, "--output", folder / "report.html")
    yield "", ("maintain", *store)
    trained = "--store", folder / "trained"
    yield "", ("train", "--examples", given.examples, *trained)
    yield "", ("predict", "--examples", given.test, *trained, "--output", folder / "predictions")
    yield "", ("evaluate", "--examples", given.test, *trained)


def _steps(given: Input, folder: Path) -> Iterator[Step]:
    """Each runs before the next is asked for."""
    corpus, store = ("--corpus", given.corpus), ("--store", folder / "senses")
    yield "", ("suggest", "mercury", *corpus, "--output", folder / "mercury.yaml")
    yield "", ("check", "--config", given.config, *corpus)
    yield "", ("pseudoword", *given.pseudoword, *corpus)
    yield from _job_steps(given, folder)
    yield "", ("explain", "The crane lifted the beam.", *store)
    yield "", ("review", *store, "--output", folder / "review.csv")
    _confirm_labels(folder / "review.csv")
    yield "", ("correct", folder / "review.csv", *store)
    yield "", ("diff", 1, 2, *store)
    yield "", ("rollback", *store)
    yield "", ("promote", 2, *store)
    yield from (("", (command, *store)) for command in ("models", "show", "runs"))
    yield "", ("forget", "--shard", given.corpus, *store)
    yield ", all new", ("label", *corpus, *store)


def _confirm_labels(sheet: Path) -> None:
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        answers = [(row["target"], row["predicted"], row["key"]) for row in csv.DictReader(file)]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("target", "sense", "key"), *answers])
