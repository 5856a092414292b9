"""The labels in which two versions of some models differ."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from wsd.model.labelling import label_block
from wsd.model.target_model import Models
from wsd.text.blocks import blocks
from wsd.text.occurrences import OCCURRENCES

_KEY = ["source", "position", "doc_id", "start_char", "end_char", "target"]
_SENSES = pa.schema([*map(OCCURRENCES.field, _KEY), ("text", pa.string()), ("sense", pa.string())])
_KIND = ["target", "sense_old", "sense_new"]
PAIRS = pa.schema({**dict.fromkeys(_KIND, pa.string()), "labels": pa.int64(), "text": pa.string()})
_SHOWN_CHARS = 50


class Flip(NamedTuple):
    target: str
    old: str | None
    new: str | None
    labels: int
    example: str


def sense_pairs(
    batches: Iterable[pa.RecordBatch], old: Models, new: Models, rows: int
) -> Iterator[pa.RecordBatch]:
    """Per block of so many rows: how many labels have each old and new sense, with an example."""
    for block in blocks(batches, rows):
        first, second = (
            pa.concat_tables([_SENSES.empty_table(), *map(_senses, label_block(block, models))])
            for models in (old, new)
        )
        both = first.join(second, _SENSES.names[:-1], None, "full outer", "_old", "_new")
        yield from _added(both.append_column("labels", pa.repeat(1, len(both)))).to_batches()


def flips_among(pairs: pa.Table) -> list[Flip]:
    flips = (Flip(*row.values()) for row in _added(pairs).to_pylist())
    changed = (flip for flip in flips if flip.old != flip.new)
    return sorted(changed, key=lambda flip: (flip.target, -flip.labels, flip.example))


def _added(pairs: pa.Table) -> pa.Table:
    sums = pairs.group_by(_KIND).aggregate([("labels", "sum"), ("text", "min")])
    return sums.rename_columns(PAIRS.names)


def _senses(labels: pa.Table) -> pa.Table:
    before = pc.utf8_slice_codeunits(labels["before"], -_SHOWN_CHARS)
    after = pc.utf8_slice_codeunits(labels["after"], 0, _SHOWN_CHARS)
    text = pc.binary_join_element_wise(before, "[", labels["word"], "]", after, "")
    return labels.append_column("text", text).select(_SENSES.names)
