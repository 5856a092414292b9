"""Extraction, labelling and iterations in a warm session, beside ordinary Spark and spaCy code."""

import gzip
import json
import re
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from benchmarks import baseline
from benchmarks.timing import Timing, best_of, report
from wsd import Model, SenseModel
from wsd.config import Target
from wsd.files import read_files
from wsd.learning.bootstrap import start_runs
from wsd.readers.configuration import read_config
from wsd.readers.options import ReadOptions
from wsd.shards import list_shards
from wsd.spark.count import SparkEvidence
from wsd.spark.extract import Extraction, extract
from wsd.spark.frames import by_document, without_needless_windows
from wsd.spark.label import label
from wsd.spark.learn import learn
from wsd.spark.session import spark_session
from wsd.text.analysis import Analysis
from wsd.text.features import FeatureSet, extract_features
from wsd.text.forms import forms_of, with_forms

SURFACE, PARSED = Analysis(), Analysis("en", "en_core_web_sm")
OTHER_WORDS = "bank cell court match organ press scale seal stock suit train wave".split()
FREQUENT_WORDS = "time state work".split()


@cache
def twelve_targets(data: Path) -> list[Target]:
    [file] = read_files(str(data / "enwiki-targets.yaml"), "configuration")
    return [with_forms(t, "en") for t in read_config(*file, "utf-8", needs_seeds=True).targets]


def all_forms(targets: list[Target]) -> list[str]:
    return [form for target in targets for form in target.forms]


def extracted(
    corpus: Path, targets: list[Target], analysis: Analysis = SURFACE, **options
) -> Extraction:
    forms = {target.name: forms_of(target) for target in targets}
    shards = list_shards(str(corpus), ReadOptions(**options))
    return extract(shards, forms, dict.fromkeys(forms, analysis))


def time_extraction(
    corpus: Path, targets, analysis=SURFACE, models=None, times=2, **options
) -> Timing:
    def work() -> None:
        with closing(extracted(corpus, targets, analysis, **options)) as found:
            if models or analysis.tagger:
                _consume(label(found.occurrences, models) if models else found.occurrences)

    return best_of(times, work)


def _consume(frame: DataFrame) -> None:
    frame.write.format("noop").mode("overwrite").save()


def warm(data: Path) -> None:
    corpus, targets = data / "enwiki", twelve_targets(data)
    forms = all_forms(targets)
    # Both sides warm up on other text, so that no cache has seen what is timed.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        other_text = str(data / "coarsewsd/corpus.jsonl.gz")
        seconds = pool.submit(baseline.warm_seconds, str(corpus), other_text, forms).result()
    scan, slow = map(report, ("Bare scan", "Baseline"), map(Timing, seconds))
    time_extraction(data / "eswiki", targets, PARSED, times=1)
    both = {"the_scan": scan, "the_baseline": slow}
    report(
        "`surface` extraction, text not seen before",
        time_extraction(corpus, targets, times=1),
        **both,
    )
    report("`surface` extraction, again", time_extraction(corpus, targets), **both)

    found = extracted(corpus, targets)
    models = learn(found.occurrences, found.found.total(), targets, SURFACE, None)
    stored = without_needless_windows(found.occurrences, [SURFACE])
    again = best_of(3, lambda: _consume(label(by_document(stored, found.found.total()), models)))
    spans = found.occurrences.select("doc_id", "start_char", "end_char", "word").collect()
    found.close()
    first = report(
        "`surface` extraction and labelling",
        time_extraction(corpus, targets, models=models),
        **both,
    )
    report("Relabelling from occurrences", again, the_first_labelling=first)
    report("`parsed` extraction", time_extraction(corpus, targets, PARSED, times=1), **both)
    transformed = SenseModel(Model(models)).transform(
        baseline.documents(spark_session(), str(corpus))
    )
    report("The DataFrame API", best_of(1, lambda: _consume(transformed.select("labels"))), **both)
    _check_against_plain_search(corpus, forms, spans)
    for name, words in (("twelve other", OTHER_WORDS), ("three frequent", FREQUENT_WORDS)):
        others = [with_forms(Target(word), "en") for word in words]
        report(
            f"`surface` extraction, {name} words",
            time_extraction(corpus, others, times=1),
            the_scan=scan,
        )


def _check_against_plain_search(corpus: Path, forms: list[str], spans) -> None:
    # An underscore separates words for us, and a combining accent does not.
    pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(forms)})(?![^\W_]|[\u0300-\u036f])", re.I)
    expected = set()
    for shard in corpus.glob("*.gz"):
        with gzip.open(shard) as lines:
            for row in map(json.loads, lines):
                expected |= {(row["id"], *m.span(), m[0]) for m in pattern.finditer(row["text"])}
    different = expected ^ set(map(tuple, spans))
    print(
        f"A plain search finds {len(expected):,}; {len(different)} differ from our {len(spans):,}."
    )
    assert not different, sorted(different)[:10]


def iterations(data: Path) -> None:
    """A million occurrences: those of one word, as often as it takes, in distinct documents."""
    spark = spark_session()
    [target] = [one for one in twelve_targets(data) if one.name == "space"]
    with closing(extracted(data / "enwiki", [target])) as found:
        table = found.occurrences.toArrow()
    copies = spark.range(-(-1_000_000 // len(table)), numPartitions=8).withColumnRenamed(
        "id", "copy"
    )
    many = copies.crossJoin(F.broadcast(spark.createDataFrame(table)))
    many = many.withColumn("text_hash", F.xxhash64("text_hash", "copy")).drop("copy")
    with closing(SparkEvidence(many, 1_000_000)) as evidence:
        [run] = start_runs(evidence, [target], SURFACE, None).values()
        learner = run.learner()

        def iterate() -> None:
            learner.rank_rules(evidence.count({"space": learner.relabelling()})["space"])

        timings = [best_of(1, iterate) for _ in range(30)]
    plain = report("Plain iteration", _plain_iteration(table, copies, run.rules, learner))
    second = report("Iteration 2", timings[1], the_plain_one=plain)
    report("Iteration 30", timings[-1], the_plain_one=plain, the_second=second)


def _plain_iteration(table: pa.Table, copies: DataFrame, vocabulary: pa.Array, learner) -> Timing:
    """Relabel in `mapInArrow`, then `explode` and `groupBy`. Its features are cached numbers."""
    values = extract_features(table, SURFACE, FeatureSet()).over(vocabulary)
    rows = pa.table({"features": pa.ListArray.from_arrays(values.indptr, values.indices)})
    frame = (
        copies.crossJoin(F.broadcast(spark_session().createDataFrame(rows))).drop("copy").cache()
    )
    frame.count()
    weights = spark_session().sparkContext.broadcast(
        np.diff(learner.relabelling().matcher.weights)[:, 0]
    )

    def relabel(batches):
        for batch in batches:
            lists = batch["features"]
            scores = np.add.reduceat(weights.value[lists.flatten()], lists.offsets[:-1])
            yield batch.append_column("sense", pa.array((scores > 0).astype(np.int32)))

    def work() -> None:
        labelled = frame.mapInArrow(relabel, "features array<int>, sense int")
        labelled.select(F.explode("features"), "sense").groupBy("col", "sense").count().toArrow()

    timing = best_of(2, work)
    frame.unpersist()
    return timing
