"""Every command and every spark-submit job, from start to exit."""

import csv
import os
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from benchmarks.speed.inputs import ROOT, Input, documents_of, large, small
from benchmarks.speed.shapes import write_jsonl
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
    baselines = {"train": _training_baseline(given)}
    timings = {}
    (keys := folder.with_suffix(".keys")).write_text("1\n2\n" * 10)  # for `wsd teach`
    for remark, (command, *arguments) in _steps(given, folder / "command"):
        ordinary = {"the_baseline": baselines[command]} if command in baselines else {}
        name = f"{given.name}: `wsd {command}`{remark}"
        with keys.open() as typed:
            timing = wsd(command, *arguments, stdin=typed)
        report(name, timing, the_bare_start=bare, **ordinary)
        timings[command, remark] = timing
    if given == small():
        return
    submit = package_folder("pyspark") / "bin/spark-submit", "--driver-memory", "2g"
    submit += "--jars", ",".join(delta_jars())
    local = os.environ | {"PYSPARK_PYTHON": sys.executable}
    for remark, (command, *arguments) in _job_steps(given, folder / "submitted"):
        timing = process(*submit, ROOT / f"jobs/{command}.py", *arguments, env=local)
        name = f"{given.name}: spark-submit `{command}`{remark}"
        report(name, timing, the_command=timings[command, remark])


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
    _answer(folder / "review.csv")
    yield "", ("correct", folder / "review.csv", *store)
    yield "", ("diff", 1, 2, *store)
    yield "", ("rollback", *store)
    yield "", ("promote", 2, *store)
    yield from (("", (command, *store)) for command in ("models", "show", "runs"))
    yield ", 20 answers", ("teach", *store, "--target", "crane")
    yield ", a new sheet", ("audit", *store, "--output", folder / "audit.csv", "--count", 50)
    _answer(folder / "audit.csv")
    yield ", its answers", ("audit", folder / "audit.csv", *store)
    yield ", Parquet", ("export", *store, "--output", folder / "labels.parquet")
    yield ", `--surest`", ("export", *store, "--output", folder / "surest.csv", "--surest", 5)
    yield ", the documents", ("export", *store, *corpus, "--output", folder / "documents")
    yield "", ("forget", "--shard", given.corpus, *store)
    yield ", all new", ("label", *corpus, *store)
    corpus, config = ("--corpus", _with_acronyms(given, folder)), folder / "acronyms.yaml"
    yield ", acronyms", ("suggest", "--acronyms", *corpus, "--output", config)
    yield ", acronyms", ("bootstrap", "--config", config, *corpus, "--store", folder / "acronyms")


def _with_acronyms(given: Input, folder: Path) -> Path:
    """The bundled sample defines none, so its documents get some."""
    if given != small():
        return given.corpus
    defined = cycle(["The tower crane (TC) is a TC. ", "The tidal current (TC) is a TC. "])
    rows = [row | {"text": next(defined) + row["text"]} for row in documents_of(given.shards)]
    write_jsonl(folder / "acronyms.jsonl", rows)
    return folder / "acronyms.jsonl"


def _answer(sheet: Path) -> None:
    """Confirm each label. An audit's sheet shows none."""
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    answers = [(row["target"], row.get("predicted") or "other", row["key"]) for row in rows]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("target", "sense", "key"), *answers])
