"""Whole processes, from start to exit: the commands, spark-submit, and larger inputs."""

import gzip
import json
import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pyarrow as pa
from deltalake import DeltaTable

from benchmarks.extraction import all_forms, twelve_targets
from benchmarks.timing import Timing, process, report, wsd
from wsd.spark.jars import delta_jars
from wsd.text.lexicon import lemma_of, package_folder, stop_words

ROOT = Path(__file__).parent.parent
_BARE_DELTA = """
import sys
from benchmarks.baseline import plain_session
spark = plain_session(**{
    "spark.driver.extraClassPath": sys.argv[2],
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
})
spark.range(5).write.format("delta").save(sys.argv[1])
"""


def _bootstrap(config: Path, corpus: Path, store: Path, **options) -> Timing:
    return wsd("bootstrap", "--config", config, "--corpus", corpus, "--store", store, **options)


def commands(data: Path) -> None:
    config, corpus = data / "enwiki-targets.yaml", data / "enwiki"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        python = report("Python alone", process(sys.executable, "-c", ""))
        report("`wsd --help`", wsd("--help"), Python=python)
        report(
            "A configuration error",
            _bootstrap(ROOT / "Makefile", corpus, folder, status=2),
            Python=python,
        )

        bare = process(
            sys.executable, "-c", _BARE_DELTA, folder / "bare", os.pathsep.join(delta_jars())
        )
        report("A bare Spark start with one Delta write", bare)
        demo = ROOT / "conf/demo.yaml", ROOT / "sample/corpus"
        report("The demo", _bootstrap(*demo, folder / "demo"), that=bare)

        forms = all_forms(twelve_targets(data))
        slow = report(
            "The baseline's process",
            process(sys.executable, "-m", "benchmarks.baseline", corpus, *forms),
        )
        whole = report(
            "`wsd bootstrap`", _bootstrap(config, corpus, folder / "a"), the_baseline=slow
        )
        submit = (
            package_folder("pyspark") / "bin/spark-submit",
            "--driver-memory",
            "2g",
            "--jars",
            ",".join(delta_jars()),
        )
        job = (
            ROOT / "jobs/bootstrap.py",
            "--config",
            config,
            "--corpus",
            corpus,
            "--store",
            folder / "b",
        )
        local = os.environ | {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
        report("The same by spark-submit", process(*submit, *job, env=local), the_command=whole)

        store = "--store", folder / "a"
        report(
            "`wsd label`, nothing new",
            wsd("label", "--corpus", corpus, *store),
            the_bare_start=bare,
        )
        report(
            "`wsd explain`",
            wsd("explain", "The crane lifted the beam.", *store),
            the_bare_start=bare,
        )
        report(
            "`wsd report`",
            wsd("report", *store, "--output", folder / "a.html"),
            the_bare_start=bare,
        )
        suggest = "suggest", "mercury", "--corpus", corpus, "--output", folder / "mercury.yaml"
        report("`wsd suggest`", wsd(*suggest), bootstrap=whole)


def scale(data: Path) -> None:
    config, corpus = data / "enwiki-targets.yaml", data / "enwiki"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for copy in range(10):
            _write_distinct_copy(corpus, folder / f"corpus/{copy}", copy)
        one = _scaled("Once, 12 targets", config, folder / "corpus/0", folder / "one")
        _scaled("Ten times", config, folder / "corpus", folder / "ten", once=one)
        (folder / "skewed.yaml").write_text(json.dumps({"targets": _skewed(config)}))
        _scaled(
            "Ten times, one target with 90%",
            folder / "skewed.yaml",
            folder / "corpus",
            folder / "skewed",
            once=one,
        )
        (folder / "many.yaml").write_text(json.dumps({"targets": _thousand_targets(corpus)}))
        _scaled(
            "Once, 1,000 targets",
            folder / "many.yaml",
            folder / "corpus/0",
            folder / "many",
            twelve=one,
        )

        _bootstrap(config, corpus / "part-000.jsonl.gz", folder / "empty")
        wsd("forget", "--store", folder / "empty", "--shard", corpus)
        shard = "label", "--corpus", corpus / "part-001.jsonl.gz", "--store"
        empty = report("One shard into a store with only models", wsd(*shard, folder / "empty"))
        report("One shard into the large store", wsd(*shard, folder / "ten"), that=empty)


def cores(data: Path) -> None:
    """The warm work of the command, held to one core and to two."""
    code = (
        "import sys; from benchmarks.extraction import *; data = Path(sys.argv[1]);"
        "print(time_extraction(data / 'enwiki', twelve_targets(data), times=3).seconds)"
    )
    timings = []
    for allowed in ("0", "0,1"):
        with tempfile.NamedTemporaryFile("r") as log:
            process("taskset", "-c", allowed, sys.executable, "-c", code, data, log=log.name)
            timings.append(Timing(float(log.read().split()[-1])))
    report("`surface` extraction on one core", timings[0], two_cores=timings[1])


def _scaled(name: str, config: Path, corpus: Path, store: Path, **baselines: Timing) -> Timing:
    timing = _bootstrap(config, corpus, store)
    [run] = DeltaTable(store / "runs").to_pyarrow_table().to_pylist()
    largest = max(target["labels"] for target in run["targets"]) / run["labels"]
    each = 1e6 * timing.seconds / run["labels"]
    details = f"{run['labels']:,} labels, largest target {largest:.0%}, {each:.0f} µs each"
    print(dict(run["timings"]))
    return report(f"{name} ({details})", timing, **baselines)


def _write_distinct_copy(corpus: Path, folder: Path, copy: int) -> None:
    """True copies would be counted once, and flatter the result."""
    folder.mkdir(parents=True)
    for shard in corpus.glob("*.gz"):
        content = gzip.decompress(shard.read_bytes()).replace(b'"text": "', b'"text": "%d ' % copy)
        (folder / f"{shard.stem}.zst").write_bytes(pa.compress(content, "zstd", asbytes=True))


def _skewed(config: Path) -> dict:
    import yaml

    targets = yaml.safe_load(config.read_text())["targets"]
    return {name: targets[name] for name in ("space", "palm", "crane", "poach")}


def _thousand_targets(corpus: Path) -> dict:
    """Words of middling frequency. The seeds mean nothing; they only have to occur."""
    text = gzip.decompress(min(corpus.glob("*.gz")).read_bytes()).decode()
    counts = Counter(lemma_of(word, "en") for word in re.findall(r"\b[a-z]{4,}\b", text))
    words = [word for word, _ in counts.most_common() if word not in stop_words("en")][3000:4000]
    senses = {
        "a": {"seeds": ["war", "state", "city"]},
        "b": {"seeds": ["system", "music", "water"]},
    }
    return {word: {"senses": senses} for word in words}
