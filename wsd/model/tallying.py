"""What a run's summary needs of each label, so that one sum over groups gives all of it."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.core.config import OTHER
from wsd.model.defined import DEFINED_PATTERN
from wsd.model.labelling import label_block
from wsd.model.target_model import Models
from wsd.text.blocks import LongDocument, blocks
from wsd.text.occurrences import DOCUMENT_KEY, changes

# A document has one vote per target, which its labels share. `unlisted` is a long form that the
# document defines and the acronym lacks.
TALLY_COLUMNS = pa.schema({"vote": pa.float64(), "unlisted": pa.string()})
TALLY_KEY = ["target", "sense", "word", "unlisted"]


def label_for_tallies(
    batches: Iterable[pa.RecordBatch], models: Models, rows: int, *, marked: bool = False
) -> Iterator[pa.Table]:
    """As `label_in_blocks`, with the `TALLY_COLUMNS`."""
    has_acronyms = any(model.target.acronym for model in models.values())
    for block in blocks(batches, rows):
        whole = 0
        if isinstance(block, LongDocument):
            whole = len(block.select_forms(None if marked else models[block.target].target))
        for labels in filter(len, label_block(block, models, marked=marked)):
            documents = np.cumsum(changes(labels, ["target", *DOCUMENT_KEY]))
            votes = 1 / np.maximum(np.bincount(documents)[documents], whole)
            unlisted = _unlisted(labels) if has_acronyms else pa.nulls(len(labels), pa.string())
            yield labels.append_column("vote", [votes]).append_column("unlisted", unlisted)


def _unlisted(labels: pa.Table) -> pa.ChunkedArray:
    long_forms = pc.struct_field(pc.extract_regex(labels["rule"], DEFINED_PATTERN), 0)
    return pc.if_else(pc.equal(labels["sense"], OTHER), long_forms, None)
