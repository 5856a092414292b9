"""Bounded samples of occurrences that do not depend on partitioning or on the order of shards."""

from collections.abc import Sequence

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from wsd.config import Target
from wsd.evaluation.pseudowords import SIZES, masked_rows
from wsd.shards import Shard
from wsd.spark.extract import extract
from wsd.spark.progress import progress
from wsd.text.analysis import Analysis
from wsd.text.forms import forms_of, with_forms
from wsd.wording import counted


def first_by_hash(occurrences: DataFrame, limit: int) -> DataFrame:
    """Up to so many occurrences per target, from distinct documents in their hashes' order."""
    key = ["text_hash", "start_char", "end_char"]
    distinct = occurrences.withColumns({"source": F.lit(""), "position": F.lit(0).cast("long")})
    distinct = distinct.dropDuplicates(["target", *key])
    place = F.row_number().over(Window.partitionBy("target").orderBy(*key))
    return distinct.withColumn("place", place).where(f"place <= {limit}").drop("place")


def pseudoword_occurrences(
    shards: Sequence[Shard], words: Sequence[str], language: str, max_rejects: float
) -> pa.Table:
    """Enough masked occurrences of each word to fill the experiment's sets."""
    forms = {word: forms_of(with_forms(Target(word), language)) for word in words}
    analyses = dict.fromkeys(words, Analysis(language))
    with progress(f"Reading {counted(len(shards), 'shard')}"):
        found = extract(shards, forms, analyses, max_rejects=max_rejects, make_rows=masked_rows)
        sample = first_by_hash(found.occurrences, sum(SIZES.values())).toArrow()
    found.close()
    return sample
