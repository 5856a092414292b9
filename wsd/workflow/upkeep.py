"""Removing text from a store, and keeping its tables compact."""

from collections.abc import Sequence
from dataclasses import replace

from wsd import sql
from wsd.errors import InputError
from wsd.shards import Shard
from wsd.spark.progress import progress
from wsd.spark.session import cores, session_settings
from wsd.store.safety import committing
from wsd.store.tables import TABLES, VECTORS
from wsd.workflow.run import Run, require_delta

_TABLES_WITH_TEXT = ("labels", "occurrences", VECTORS, "rejects")


def forget(run: Run, shards: Sequence[Shard], doc_ids: Sequence[str]) -> None:
    """Remove these shards, or only these documents of them, and the old files that held them."""
    require_delta()
    rows = sql.is_in("source", [shard.source for shard in shards])
    ledger = dict(run.ledger)
    if doc_ids:
        shards = _holding(run, shards, rows, doc_ids)
        rows = f"{rows} AND {sql.is_in('doc_id', doc_ids)}"
        # Remembered, or the documents would come back when their shard is next read.
        shards = [
            replace(one, forgotten=tuple(sorted({*one.forgotten, *doc_ids}))) for one in shards
        ]
        ledger |= {shard.source: shard for shard in shards}
    else:
        for shard in shards:
            del ledger[shard.source]
    # An interrupted run's note would bring these shards back, so it is rewritten without them.
    others = [one for source, one in run.unfinished.shards.items() if source in ledger]
    with committing(run.store, shards), progress("Removing"):
        for table in _TABLES_WITH_TEXT[:-1] if doc_ids else _TABLES_WITH_TEXT:
            run.store.alter(table, lambda delta: delta.delete(rows))
        run.write_ledger(ledger)
        for table in _TABLES_WITH_TEXT:
            _vacuum(run, table, at_once=True)
        run.unfinished.restate(run.store, [ledger[one.source] for one in others])
        run.write_record()


def _holding(run: Run, shards: Sequence[Shard], rows: str, doc_ids: Sequence[str]) -> list[Shard]:
    stored = run.store.frame("occurrences").where(rows).where(sql.is_in("doc_id", doc_ids))
    found = {tuple(row) for row in stored.select("source", "doc_id").distinct().collect()}
    found |= {
        (one.source, doc_id) for one in shards for doc_id in one.forgotten if doc_id in doc_ids
    }
    for doc_id in doc_ids:
        sources = sorted(source for source, other in found if other == doc_id)
        if len(sources) != 1:
            problem = (
                f"{len(sources)} shards have such a document" if sources else "no such document"
            )
            raise InputError(
                f"--doc-id {doc_id}: {problem} in the store. Name its one shard with --shard. "
                f"Nothing was removed. {' '.join(sources[:5])}".strip()
            )
    if len({source for source, _ in found}) > 1:
        raise InputError("These documents are in several shards. Forget one shard's at a time.")
    return [shard for shard in shards if (shard.source, doc_ids[0]) in found]


def maintain(run: Run) -> None:
    """Merge small files, and delete those that no version of the last seven days needs."""
    require_delta()
    for table in (*TABLES, VECTORS):
        with run.timed(table), progress(f"Compacting {table}"):
            run.store.alter(table, lambda delta: delta.optimize().executeCompaction())
            _vacuum(run, table)
    run.write_record()


def _vacuum(run: Run, table: str, *, at_once: bool = False) -> None:
    settings = {
        "spark.databricks.delta.retentionDurationCheck.enabled": not at_once,
        # Delta would list the folder with 10,000 tasks.
        "spark.sql.sources.parallelPartitionDiscovery.parallelism": cores(),
    }
    with session_settings(settings):
        run.store.alter(table, lambda delta: delta.vacuum(0 if at_once else None))
