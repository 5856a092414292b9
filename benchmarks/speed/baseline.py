"""What a competent Spark user would write to analyse each target's sentences, and a bare scan.

Run alone, it is the baseline's whole process: python -m benchmarks.speed.baseline CORPUS FORM...
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from benchmarks.speed.timing import best_of

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")


def documents(spark: SparkSession, corpus: str) -> DataFrame:
    return spark.read.schema("id string, text string").json(corpus)


def bare_scan(spark: SparkSession, corpus: str) -> int:
    return documents(spark, corpus).select(F.sum(F.length("text"))).collect()[0][0]


@cache
def _pipeline():
    import spacy

    return spacy.load("en_core_web_sm", exclude=["ner"])


def extract(spark: SparkSession, corpus: str, forms: Sequence[str]) -> int:
    """The number of occurrences, each with the lemmas and tags of its sentence."""
    pattern = rf"(?i)\b({'|'.join(map(re.escape, forms))})\b"

    def analyse(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        from benchmarks.speed.baseline import _pipeline  # the worker's own copy, loaded once

        wanted, has_target = set(forms), re.compile(pattern).search
        for batch in batches:
            sentences = [
                (sentence, doc_id)
                for doc_id, text in zip(*batch.to_pydict().values(), strict=True)
                for sentence in _SENTENCE_END.split(text)
                if has_target(sentence)
            ]
            rows = [
                (doc_id, token.lower_, [f"{other.lemma_}/{other.tag_}" for other in doc])
                for doc, doc_id in _pipeline().pipe(sentences, as_tuples=True, batch_size=256)
                for token in doc
                if token.lower_ in wanted
            ]
            if rows:
                yield pa.record_batch(
                    list(map(list, zip(*rows, strict=True))), ["id", "form", "features"]
                )

    matching = documents(spark, corpus).where(F.col("text").rlike(pattern))
    return matching.mapInArrow(analyse, "id string, form string, features array<string>").count()


def plain_session(**settings: str) -> SparkSession:
    os.environ["PYSPARK_PYTHON"] = sys.executable
    loopback = dict.fromkeys(["spark.driver.bindAddress", "spark.driver.host"], "127.0.0.1")
    settings |= loopback | {"spark.ui.enabled": "false", "spark.driver.memory": "2g"}
    return SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()


def warm_seconds(corpus: str, other_text: str, forms: Sequence[str]) -> tuple[float, float]:
    """Of the scan and of the baseline. Call it in a new process, for Spark's default JVM."""
    spark = plain_session()
    extract(spark, other_text, ["pound"])
    scan = best_of(4, lambda: bare_scan(spark, corpus))
    return scan.seconds, best_of(1, lambda: extract(spark, corpus, forms)).seconds


if __name__ == "__main__":
    print(extract(plain_session(), sys.argv[1], sys.argv[2:]))
