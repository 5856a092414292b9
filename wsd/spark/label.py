"""Label occurrences on the executors, with broadcast models."""

from collections.abc import Iterable, Iterator, Mapping

import pyarrow as pa
from pyspark.sql import DataFrame

from wsd.core.wording import counted
from wsd.encoder.vectors import VECTOR_COLUMNS
from wsd.model.labelling import LABELS, label_in_blocks
from wsd.model.target_model import TargetModel
from wsd.spark.frames import ROWS_PER_BLOCK, by_document, spark_schema
from wsd.spark.progress import progress
from wsd.system.compat import from_arrow, share, to_arrow
from wsd.system.session import spark_session
from wsd.text.occurrences import OCCURRENCES

_WITH_CARRIED = LABELS.append(OCCURRENCES.field("carried"))


def label(
    occurrences: DataFrame, models: Mapping[str, TargetModel], *, marked: bool = False
) -> DataFrame:
    """`LABELS` and `carried`. A document's occurrences of a target must be next to each other."""
    shared = share(occurrences.sparkSession, models)
    schema = pa.schema(
        [*_WITH_CARRIED, *(f for f in VECTOR_COLUMNS if f.name in occurrences.columns)]
    )

    def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for labelled in label_in_blocks(batches, shared.value, ROWS_PER_BLOCK, marked=marked):
            yield from labelled.select(schema.names).to_batches()

    return occurrences.mapInArrow(run, spark_schema(schema))


def label_marked(occurrences: pa.Table, models: Mapping[str, TargetModel]) -> pa.Table:
    """Label a table that the driver holds, such as examples, on the executors."""
    frame = by_document(from_arrow(spark_session(), occurrences), len(occurrences))
    with progress(f"Labelling {counted(len(occurrences), 'occurrence')}"):
        return to_arrow(label(frame, models, marked=True).drop("carried"))
