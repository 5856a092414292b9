"""Label occurrences on the executors, with broadcast models."""

from collections.abc import Iterable, Iterator, Mapping

import pyarrow as pa
from pyspark.sql import DataFrame

from wsd.core.wording import counted
from wsd.encoder.vectors import VECTOR_COLUMNS
from wsd.model.flips import PAIRS, sense_pairs
from wsd.model.labelling import LABELS
from wsd.model.tallying import TALLY_COLUMNS, label_for_tallies
from wsd.model.target_model import Models, TargetModel
from wsd.spark.frames import ROWS_PER_BLOCK, by_document, spark_schema
from wsd.spark.progress import progress
from wsd.system.compat import from_arrow, share, to_arrow
from wsd.system.session import spark_session
from wsd.text.occurrences import OCCURRENCES

_LABELLED = [*LABELS, OCCURRENCES.field("carried"), *TALLY_COLUMNS]


def label(
    occurrences: DataFrame, models: Mapping[str, TargetModel], *, marked: bool = False
) -> DataFrame:
    """`LABELS`, `carried` and `TALLY_COLUMNS`. A document's rows of a target must be together."""
    shared = share(occurrences.sparkSession, models)
    schema = pa.schema([*_LABELLED, *(f for f in VECTOR_COLUMNS if f.name in occurrences.columns)])

    def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for labelled in label_for_tallies(batches, shared.value, ROWS_PER_BLOCK, marked=marked):
            yield from labelled.select(schema.names).to_batches()

    return occurrences.mapInArrow(run, spark_schema(schema))


def label_marked(occurrences: pa.Table, models: Mapping[str, TargetModel]) -> pa.Table:
    """Label a table that the driver holds, such as examples, on the executors."""
    frame = by_document(from_arrow(spark_session(), occurrences), len(occurrences))
    with progress(f"Labelling {counted(len(occurrences), 'occurrence')}"):
        return to_arrow(label(frame, models, marked=True).select(*LABELS.names))


def pairs_on_spark(occurrences: DataFrame, rows: int, old: Models, new: Models) -> pa.Table:
    """The `sense_pairs` of about so many rows."""
    shared = share(occurrences.sparkSession, (old, new))

    def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return sense_pairs(batches, shared.value[0], shared.value[1], ROWS_PER_BLOCK)

    return to_arrow(by_document(occurrences, rows).mapInArrow(run, spark_schema(PAIRS)))
