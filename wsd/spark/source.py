"""A corpus's occurrences on Spark, as learning sees them. Each target is fitted on an executor."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from functools import cached_property

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from wsd.encoder.vectors import Encoder
from wsd.learn.seeds.evidence import Evidence
from wsd.learn.source import DRAWN_FROM, WORD_KEY, Draw, Fitter, words_by_target
from wsd.model import portable
from wsd.model.target_model import TargetModel
from wsd.spark import sql
from wsd.spark.count import SparkEvidence
from wsd.spark.frames import work_per_target
from wsd.spark.progress import progress
from wsd.spark.vocabulary import OCCURRENCES_PER_SHARE
from wsd.system.compat import Batches, from_arrow, share, to_arrow

ORIGIN = "origin"  # the shard that a drawn row came from

WithVectors = Callable[[DataFrame, Encoder], AbstractContextManager[DataFrame]]


class SparkSource:
    def __init__(
        self, occurrences: DataFrame, rows: int, with_vectors: WithVectors | None = None
    ) -> None:
        """`rows` need only be roughly right. A store gives `with_vectors`, to keep them."""
        self._occurrences, self._rows, self._with_vectors = occurrences, rows, with_vectors

    def evidence(self) -> AbstractContextManager[Evidence]:
        return closing(SparkEvidence(self._occurrences, self._rows, self._sizes))

    @cached_property
    def _sizes(self) -> dict[str, int]:
        if self._rows <= OCCURRENCES_PER_SHARE:
            return {}
        sizes = self._occurrences.groupBy("target").count().collect()
        return {row["target"]: row["count"] for row in sizes}

    def sample(self, draw: Draw) -> pa.Table:
        return to_arrow(self._drawn(draw).drop(ORIGIN))

    def words(self, draw: Draw | None = None) -> dict[str, Counter[str]]:
        distinct = (self._drawn(draw) if draw else self._occurrences).select(*WORD_KEY).distinct()
        return words_by_target(distinct.groupBy(*WORD_KEY[:2]).count().collect())

    def fit_each(
        self, fit: Fitter, examples: pa.Table, draws: Sequence[Draw], encoder: Encoder | None
    ) -> dict[str, TargetModel]:
        spark = self._occurrences.sparkSession
        shared = share(spark, fit)

        def run(name: str, batches: Batches) -> Batches:
            model = shared.value(name, pa.Table.from_batches(batches))
            yield pa.record_batch({"model": [portable.to_bytes({name: model})]})

        rows = from_arrow(spark, examples)
        for draw in draws:
            rows = rows.unionByName(self._drawn(draw), allowMissingColumns=True)
        encoded = self._with_vectors(rows, encoder) if encoder and self._with_vectors else None
        with encoded or nullcontext(rows) as rows, progress("Training"):
            contents = work_per_target(rows, run, "model binary")["model"]
        parts = (portable.from_bytes(one.as_py(), "An executor's model") for one in contents)
        return {name: model for part in parts for name, model in part.items()}

    def _drawn(self, draw: Draw) -> DataFrame:
        def add_senses(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                for rows in draw.labelled(pa.table(batch)):
                    yield from rows.to_batches()

        rows = self._occurrences.where(sql.is_in("target", draw.targets))
        if draw.senses:
            schema = rows.selectExpr("*", "CAST(NULL AS array<string>) AS senses").schema
            rows = rows.mapInArrow(add_senses, schema)
        same = {key: F.lit(one).cast(rows.schema[key].dataType) for key, one in DRAWN_FROM.items()}
        rows = rows.withColumn(ORIGIN, F.col("source")).withColumns(same)
        group = ["target", *["senses"] * draw.per_sense]
        place = F.row_number().over(Window.partitionBy(*group).orderBy(*draw.key))
        distinct = rows.dropDuplicates(["target", *draw.key]).withColumn("place", place)
        return distinct.where(f"place <= {draw.limit}").drop("place")
