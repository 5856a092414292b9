"""The labels in which two versions of some models differ."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from wsd.model.labelling import label_block
from wsd.model.target_model import Models
from wsd.spark import sql
from wsd.spark.frames import ROWS_PER_BLOCK, by_document, spark_schema
from wsd.spark.progress import progress
from wsd.system.compat import share
from wsd.text.blocks import blocks
from wsd.text.occurrences import OCCURRENCES

_KEY = ["source", "position", "doc_id", "start_char", "end_char", "target"]
_SENSES = pa.schema([*map(OCCURRENCES.field, _KEY), ("text", pa.string()), ("sense", pa.string())])
_FLIPS = pa.schema(dict.fromkeys(["target", "sense_old", "sense_new", "text"], pa.string()))
_SHOWN_CHARS = 50


class Flip(NamedTuple):
    target: str
    old: str | None
    new: str | None
    labels: int
    example: str


def label_flips(occurrences: DataFrame, rows: int, old: Models, new: Models) -> list[Flip]:
    """How many stored occurrences would go from each sense to each other, with an example."""
    occurrences = occurrences.where(sql.is_in("target", old))
    shared = share(occurrences.sparkSession, (old, new))

    def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for block in blocks(batches, ROWS_PER_BLOCK):
            first, second = (
                pa.concat_tables([_SENSES.empty_table(), *map(_senses, label_block(block, models))])
                for models in shared.value
            )
            both = first.join(second, _SENSES.names[:-1], None, "full outer", "_old", "_new")
            yield from both.select(_FLIPS.names).to_batches()

    flips = by_document(occurrences, rows).mapInArrow(run, spark_schema(_FLIPS))
    flips = flips.where("NOT sense_old <=> sense_new")
    counted = flips.groupBy("target", "sense_old", "sense_new").agg(F.count("*"), F.min("text"))
    with progress("Labelling with both versions"):
        return sorted(
            (Flip(*row) for row in counted.collect()), key=lambda flip: (flip.target, -flip.labels)
        )


def _senses(labels: pa.Table) -> pa.Table:
    before = pc.utf8_slice_codeunits(labels["before"], -_SHOWN_CHARS)
    after = pc.utf8_slice_codeunits(labels["after"], 0, _SHOWN_CHARS)
    text = pc.binary_join_element_wise(before, "[", labels["word"], "]", after, "")
    return labels.append_column("text", text).select(_SENSES.names)
