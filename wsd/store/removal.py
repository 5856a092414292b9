"""Removing shards, documents or targets from every table, and from the files behind them."""

from dataclasses import replace

from wsd import sql
from wsd.spark.session import cores, session_settings
from wsd.store.ledger import read_ledger, write_ledger
from wsd.store.safety import Removal
from wsd.store.tables import VECTORS, Store

_WITH_TEXT = ("labels", "occurrences", VECTORS)


def remove(store: Store, removal: Removal) -> None:
    """Repeating it does no harm, so the run after an interrupted one does just that."""
    ledger = read_ledger(store)
    rows = sql.is_in("source", removal.sources)
    if removal.targets:
        # Without its models nothing labels the target any more, so they go first.
        tables: tuple[str, ...]
        rows, tables = sql.is_in("target", removal.targets), ("models", "rules", *_WITH_TEXT)
        shared = {id(shard.searches): shard.searches for shard in ledger.values()}
        kept = {
            key: {t: s for t, s in one.items() if t not in removal.targets}
            for key, one in shared.items()
        }
        ledger = {
            source: replace(one, searches=kept[id(one.searches)]) for source, one in ledger.items()
        }
    elif removal.doc_ids:
        rows, tables = f"{rows} AND {sql.is_in('doc_id', removal.doc_ids)}", _WITH_TEXT
        for shard in (ledger[source] for source in removal.sources):
            forgotten = tuple(sorted({*shard.forgotten, *removal.marks}))
            ledger[shard.source] = replace(shard, forgotten=forgotten)
    else:
        tables = (*_WITH_TEXT, "rejects")
        ledger = {source: one for source, one in ledger.items() if source not in removal.sources}
    for table in tables:
        store.alter(table, lambda delta: delta.delete(rows))
        vacuum(store, table, at_once=True)
    write_ledger(store, ledger)


def vacuum(store: Store, table: str, *, at_once: bool = False) -> None:
    settings = {
        "spark.databricks.delta.retentionDurationCheck.enabled": not at_once,
        # Delta would list the folder with 10,000 tasks.
        "spark.sql.sources.parallelPartitionDiscovery.parallelism": cores(),
    }
    with session_settings(settings):
        store.alter(table, lambda delta: delta.vacuum(0 if at_once else None))
