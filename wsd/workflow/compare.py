"""The difference between two versions of a model: in rules, and in labels."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import functions as F

from wsd import sql
from wsd.labelling import label_block
from wsd.model import TargetModel
from wsd.model_data import rule_table
from wsd.spark.frames import ROWS_PER_BLOCK, by_document, spark_schema
from wsd.spark.progress import progress
from wsd.store.ledger import read_ledger
from wsd.store.occurrences import read_occurrences
from wsd.store.tables import Store
from wsd.text.blocks import blocks
from wsd.text.occurrences import OCCURRENCES

_KEY = ["source", "position", "doc_id", "start_char", "end_char", "target"]
_SENSES = pa.schema([*map(OCCURRENCES.field, _KEY), ("text", pa.string()), ("sense", pa.string())])
_FLIPS = pa.schema(dict.fromkeys(["target", "sense_old", "sense_new", "text"], pa.string()))
_SHOWN_CHARS = 50

Models = Mapping[str, TargetModel]


class RuleChange(NamedTuple):
    rule: str
    old: tuple[str, float] | None  # its sense and log-likelihood
    new: tuple[str, float] | None


class Flip(NamedTuple):
    target: str
    old: str | None
    new: str | None
    labels: int
    example: str


def rule_changes(old: TargetModel, new: TargetModel) -> list[RuleChange]:
    """The rules that came, went or changed sense, strongest first."""
    before, after = _rules(old), _rules(new)
    changes = [
        RuleChange(rule, before.get(rule), after.get(rule)) for rule in sorted({*before, *after})
    ]
    changed = [one for one in changes if not (one.old and one.new and one.old[0] == one.new[0])]
    return sorted(changed, key=lambda one: -sum(side[1] for side in (one.old, one.new) if side))


def _rules(model: TargetModel) -> dict[str, tuple[str, float]]:
    rows = rule_table([model]).select(["rule", "sense", "log_likelihood"]).to_pylist()
    return {row["rule"]: (row["sense"], row["log_likelihood"]) for row in reversed(rows)}


def label_flips(store: Store, old: Models, new: Models) -> list[Flip]:
    """How many stored occurrences would go from each sense to each other, with an example."""
    rows = sum(shard.occurrences for shard in read_ledger(store).values())
    if not rows:
        return []
    occurrences = read_occurrences(store).where(sql.is_in("target", old))
    shared = occurrences.sparkSession.sparkContext.broadcast((old, new))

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
