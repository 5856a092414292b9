"""The stored occurrences that the user has corrected, as examples to train on."""

from collections.abc import Iterable, Iterator, Mapping

import pyarrow as pa
from pyspark.sql import DataFrame

from wsd.labelling import window_keys
from wsd.learning.corrections import Corrections
from wsd.spark.frames import spark_schema
from wsd.text.occurrences import OCCURRENCES, by_target

_SENSES = pa.field("senses", pa.list_(pa.string()))


def corrected_examples(occurrences: DataFrame, corrections: Mapping[str, Corrections]) -> DataFrame:
    """One per correction whose text is still in the store."""

    def select(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for name, rows in by_target(pa.table(batch)):
                found = map(corrections[name].get, window_keys(rows))
                senses = pa.array(([sense] if sense else None for sense in found), _SENSES.type)
                yield from (
                    rows.append_column(_SENSES, senses).filter(senses.is_valid()).to_batches()
                )

    schema = spark_schema(OCCURRENCES.append(_SENSES))
    examples = occurrences.select(*OCCURRENCES.names).mapInArrow(select, schema)
    return examples.dropDuplicates(["target", "before", "word", "after"])
