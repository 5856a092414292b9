"""The `vectors` table, which keeps a window from being encoded twice."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from wsd.encoder.vectors import VECTOR, Encoder, with_vectors
from wsd.spark.session import cores
from wsd.store.tables import VECTORS, Store

NEW_WINDOW = "new_window"  # a window's key if the store has no vector for it, else null
CARRIED = pa.schema({NEW_WINDOW: pa.binary(), VECTOR: pa.binary()})


def with_stored_vectors(
    occurrences: DataFrame, store: Store, encoders: Mapping[str, Encoder]
) -> DataFrame:
    """Add the `CARRIED` columns. `encoders` are by target. The rows' order is lost."""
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


def encoded(occurrences: DataFrame, encoder: Encoder) -> DataFrame:
    """Fill in the vectors that `with_stored_vectors` did not find, on all cores."""

    def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            yield from with_vectors(pa.table(batch), encoder).to_batches()

    return occurrences.repartition(cores(), NEW_WINDOW, "text_hash").mapInArrow(
        run, occurrences.schema
    )


def keep_new_vectors(rows: DataFrame, store: Store) -> None:
    """`source` and `doc_id` let a vector be forgotten with its document."""
    new = rows.where(f"{NEW_WINDOW} IS NOT NULL AND {VECTOR} IS NOT NULL")
    if not new.isEmpty():
        store.write(
            VECTORS, new.select("source", "doc_id", F.col(NEW_WINDOW).alias("window"), VECTOR)
        )
