"""The `vectors` table, which keeps a window from being encoded twice."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from wsd.encoder.vectors import NEW_WINDOW, VECTOR, Encoder, with_vectors
from wsd.spark.frames import cached, release
from wsd.spark.progress import progress
from wsd.spark.source import ORIGIN
from wsd.store import tables
from wsd.store.delta import Write
from wsd.store.store import Store
from wsd.store.writer import Changes, Writer
from wsd.system.session import cores


def with_stored_vectors(
    occurrences: DataFrame, store: Store, encoders: Mapping[str, Encoder] | Encoder
) -> DataFrame:
    """Add the `VECTOR_COLUMNS`. `encoders` are one, or by target. The rows' order is lost."""
    if isinstance(encoders, Encoder):
        key = F.lit(encoders.key)
    else:
        pairs = chain.from_iterable((name, encoder.key) for name, encoder in encoders.items())
        key = F.try_element_at(F.create_map(*map(F.lit, pairs)), F.col("target"))
    window = F.unhex(F.sha1(F.to_json(F.array(key, "before", "word", "after"))))
    keyed = occurrences.withColumn("window", window)
    if store.exists(tables.VECTORS):
        stored = store.frame(tables.VECTORS).select("window", VECTOR).dropDuplicates(["window"])
        keyed = keyed.join(stored, "window", "left")
    else:
        keyed = keyed.withColumn(VECTOR, F.lit(None).cast("binary"))
    new_window = F.when(F.col(VECTOR).isNull(), F.col("window"))
    return keyed.select(*occurrences.columns, new_window.alias(NEW_WINDOW), VECTOR)


@contextmanager
def encoded(writer: Writer, occurrences: DataFrame, encoder: Encoder) -> Iterator[DataFrame]:
    """With a vector for each row. New ones are stored at once, in case the run fails later."""

    def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            yield from with_vectors(pa.table(batch), encoder).to_batches()

    rows = with_stored_vectors(occurrences, writer.store, encoder)
    rows = cached(rows.repartition(cores(), "text_hash").mapInArrow(run, rows.schema))
    try:
        with progress("Encoding"):
            rows.count()
            source = F.coalesce(ORIGIN, "source") if ORIGIN in rows.columns else F.col("source")
            writer.commit(Changes(new_vectors(rows.withColumn("source", source))))
        yield rows
    finally:
        release(rows)


def new_vectors(rows: DataFrame) -> list[Write]:
    if NEW_WINDOW not in rows.columns:
        return []
    new = rows.where(f"{NEW_WINDOW} IS NOT NULL AND {VECTOR} IS NOT NULL")
    new = new.withColumnRenamed(NEW_WINDOW, "window").select(*tables.VECTORS.schema.names)
    return [] if new.isEmpty() else [Write(tables.VECTORS, new)]
