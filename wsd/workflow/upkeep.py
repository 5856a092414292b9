"""The runs that keep a store current and tidy, with the models that it has."""

import logging
from collections import defaultdict
from collections.abc import Sequence

import pyarrow as pa

from wsd.core.errors import InputError
from wsd.intake.intake import few_occurrences, stored_occurrences
from wsd.model.flips import PAIRS, Flip, flips_among, sense_pairs
from wsd.model.target_model import Models
from wsd.readers.corpus.listing import Corpus
from wsd.spark import sql
from wsd.spark.frames import ROWS_PER_BLOCK
from wsd.spark.label import pairs_on_spark
from wsd.spark.progress import progress
from wsd.store import delta, tables
from wsd.store.delta import Write
from wsd.store.ledger import read_ledger
from wsd.store.models import Version, version_rows
from wsd.store.runs import RunRecord
from wsd.store.store import Store
from wsd.store.versions import Versions
from wsd.store.writer import Changes
from wsd.workflow.run import open_run

logger = logging.getLogger(__name__)


def label_store(store: Store, corpus: Corpus) -> RunRecord:
    with open_run(store, "label") as run:
        run.read(corpus)
        return run.commit()


def promote(store: Store, number: int, targets: Sequence[str]) -> RunRecord:
    with open_run(store, "promote") as run:
        run.versions.promote(run.versions.numbered(number, targets))
        return run.commit()


def roll_back(store: Store, targets: Sequence[str]) -> RunRecord:
    with open_run(store, "rollback") as run:
        run.roll_back(targets)
        return run.commit()


def maintain(store: Store, versions_kept: int) -> tuple[RunRecord, list[Version]]:
    """Drop old models, merge small files and delete unused ones. Returns the models dropped."""
    with open_run(store, "maintain") as run:
        if dropped := run.versions.prune(versions_kept):
            targets = defaultdict(list)
            for one in run.versions.all:
                targets[one.model_version].append(one.target)
            kept = (f"model_version = {n} AND {sql.is_in('target', t)}" for n, t in targets.items())
            # The models go first, since rules that no model names are never read.
            models = Write(tables.MODELS, version_rows(run.versions.all), sql.EVERYTHING)
            for write in (models, Write(tables.RULES, [], f"NOT ({sql.any_of(*kept)})")):
                run.writer.commit(Changes([write]))
        occurrences = sum(shard.occurrences for shard in run.ledger.values())
        for table in filter(store.exists, tables.ALL):
            with run.record.timed(table.name):
                logger.info("Compacting %s", table.name)
                delta.compact(store, table, occurrences)
        run.writer.commit(Changes(record=run.record))
        return run.record, dropped


def compare(
    store: Store, old_number: int | None, new_number: int, targets: Sequence[str]
) -> tuple[Models, Models, list[Flip]]:
    """Two versions, by default the active one first, and the labels in which they differ."""
    versions = Versions(store)
    new = versions.load(versions.numbered(new_number, targets))
    olds = versions.active.values() if old_number is None else versions.numbered(old_number)
    if not (old := versions.load(one for one in olds if one.target in new)):
        raise InputError("The two versions have no target in common. See `wsd models`.")
    rows = sum(shard.occurrences for shard in read_ledger(store).values())
    compared = sql.is_in("target", old)
    with progress("Labelling with both versions"):
        if (few := few_occurrences(store, rows, compared)) is None:
            pairs = pairs_on_spark(stored_occurrences(store).where(compared), rows, old, new)
        else:
            batches = sense_pairs(few.to_batches(), old, new, ROWS_PER_BLOCK)
            pairs = pa.Table.from_batches(batches, PAIRS)
    return old, new, flips_among(pairs)
