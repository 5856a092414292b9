"""The `vectors` table, which keeps a window from being encoded twice."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from itertools import chain

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from wsd.encoder.vectors import NEW_WINDOW, VECTOR, Encoder, with_vectors
from wsd.spark.frames import cached
from wsd.spark.progress import progress
from wsd.spark.sampling import first_by_hash
from wsd.spark.session import cores
from wsd.store.tables import VECTORS, Store

_ORIGIN = "origin"


def with_stored_vectors(
    occurrences: DataFrame, store: Store, encoders: Mapping[str, Encoder]
) -> DataFrame:
    """Add the `VECTOR_COLUMNS`. `encoders` are by target. The rows' order is lost."""
    pairs = chain.from_iterable((name, encoder.key) for name, encoder in encoders.items())
    key = F.try_element_at(F.create_map(*map(F.lit, pairs)), F.col("target"))
    window = F.unhex(F.sha1(F.to_json(F.array(key, "before", "word", "after"))))
    keyed = occurrences.withColumn("window", window)
    if store.exists(VECTORS):
        stored = store.frame(VECTORS).select("window", VECTOR).dropDuplicates(["window"])
        keyed = keyed.join(stored, "window", "left")
    else:
        keyed = keyed.withColumn(VECTOR, F.lit(None).cast("binary"))
    new_window = F.when(F.col(VECTOR).isNull(), F.col("window"))
    return keyed.select(*occurrences.columns, new_window.alias(NEW_WINDOW), VECTOR)


@contextmanager
def encoded(
    occurrences: DataFrame,
    targets: Iterable[str],
    store: Store,
    encoder: Encoder | None,
    writing: Callable[[], AbstractContextManager[None]],
) -> Iterator[DataFrame]:
    """With a vector for each row. New ones are stored at once, in case the run fails later."""
    if not encoder:
        yield occurrences
        return

    def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            yield from with_vectors(pa.table(batch), encoder).to_batches()

    rows = with_stored_vectors(occurrences, store, dict.fromkeys(targets, encoder))
    rows = cached(rows.repartition(cores(), "text_hash").mapInArrow(run, rows.schema))
    try:
        with progress("Encoding"):
            rows.count()
            source = F.coalesce(_ORIGIN, "source") if _ORIGIN in rows.columns else F.col("source")
            with writing():
                keep_new_vectors(rows.withColumn("source", source), store)
        yield rows
    finally:
        rows.unpersist()


def corpus_sample(occurrences: DataFrame, limit: int) -> DataFrame:
    """Sampling blanks `source`, but a vector must be stored with its shard."""
    return first_by_hash(occurrences.withColumn(_ORIGIN, F.col("source")), limit)


def keep_new_vectors(rows: DataFrame, store: Store) -> None:
    """The first three columns let a vector be forgotten with its document or target."""
    new = rows.where(f"{NEW_WINDOW} IS NOT NULL AND {VECTOR} IS NOT NULL")
    if not new.isEmpty():
        window = F.col(NEW_WINDOW).alias("window")
        store.write(VECTORS, new.select("source", "doc_id", "target", window, VECTOR))
