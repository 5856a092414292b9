"""One iteration of bootstrapping, beside a plain `explode` and `groupBy`."""

from contextlib import closing
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from benchmarks.speed.inputs import large
from benchmarks.speed.session import SURFACE, extracted
from benchmarks.speed.timing import Timing, best_of, report
from wsd.features.extractor import FeatureSet, extract_features
from wsd.learn.seeds.pooled import PooledLearner
from wsd.learn.seeds.seeded import survey_seeds
from wsd.spark.count import SparkEvidence
from wsd.system.session import spark_session


def run(data: Path) -> None:
    """A million occurrences: those of one word, as often as it takes, in distinct documents."""
    spark = spark_session()
    [target] = [one for one in large(data).targets if one.name == "space"]
    with closing(extracted(data / "enwiki", [target])) as found:
        table = found.occurrences.toArrow()
    copies = spark.range(-(-1_000_000 // len(table)), numPartitions=8).withColumnRenamed(
        "id", "copy"
    )
    many = copies.crossJoin(F.broadcast(spark.createDataFrame(table)))
    many = many.withColumn("text_hash", F.xxhash64("text_hash", "copy")).drop("copy")
    with closing(SparkEvidence(many, 1_000_000)) as evidence:
        [seeded] = survey_seeds(evidence, [target], SURFACE, PooledLearner).values()
        learner = PooledLearner.start(evidence, {"space": seeded})["space"]

        def iterate() -> None:
            learner.rank_rules(evidence.count({"space": learner.relabelling()})["space"])

        timings = [best_of(1, iterate) for _ in range(30)]
    plain = report("Plain iteration", _plain_iteration(table, copies, seeded.rules, learner))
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
