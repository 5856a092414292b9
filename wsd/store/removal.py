"""Removing shards, documents or targets from every table, and from the files behind them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pyarrow as pa

from wsd import sql
from wsd.files import from_uri, shown
from wsd.forgetting import from_format_1
from wsd.spark.frames import frame_of
from wsd.store.history import erase_history, together
from wsd.store.ledger import read_ledger, write_ledger
from wsd.store.runs import RUNS
from wsd.store.safety import Removal
from wsd.store.tables import VECTORS, Store

_WITH_TEXT = ("labels", "occurrences", VECTORS)
_WITH_NAMES = ("rejects", "runs", "shards")  # of documents and shards


def remove(store: Store, removal: Removal) -> None:
    """Repeating it does no harm, so the run after an interrupted one does just that."""
    if removal.targets:
        _remove_targets(store, removal.targets)
    elif removal.doc_ids:
        _remove_documents(store, removal)
    else:
        _remove_shards(store, removal.sources)


def _remove_targets(store: Store, targets: list[str]) -> None:
    rows = sql.is_in("target", targets)
    store.delete("models", rows)  # first, since nothing labels a target that has no model
    together(*(partial(store.delete, table, rows) for table in ("rules", "labels", "occurrences")))
    if store.exists(VECTORS):
        # Format 1 did not say whose a vector is. Those go too, and are encoded again when needed.
        has_targets = "target" in store.frame(VECTORS).columns
        store.delete(VECTORS, f"target IS NULL OR {rows}" if has_targets else sql.EVERYTHING)
    ledger = read_ledger(store)
    shared = {id(shard.searches): shard.searches for shard in ledger.values()}
    kept = {key: {t: s for t, s in one.items() if t not in targets} for key, one in shared.items()}
    ledger = {key: replace(one, searches=kept[id(one.searches)]) for key, one in ledger.items()}
    write_ledger(store, ledger)
    erase_history(store, ("models", "rules", *_WITH_TEXT))


def _remove_documents(store: Store, removal: Removal) -> None:
    ledger = read_ledger(store)
    for shard in (ledger[source] for source in removal.sources):
        marks = {from_format_1(mark, shard.options) for mark in removal.marks}
        ledger[shard.source] = replace(shard, forgotten=shard.forgotten | marks)
    in_shards = sql.is_in("source", removal.sources)
    rows = f"{in_shards} AND {sql.is_in('doc_id', removal.doc_ids)}"
    quoted = [f'"{doc_id}"' for doc_id in removal.doc_ids]
    together(
        *(partial(store.delete, table, rows) for table in _WITH_TEXT),
        partial(store.delete, "rejects", f"{in_shards} AND ({sql.contains('reason', quoted)})"),
        partial(drop_warnings, store, lambda warning: any(one in warning for one in quoted)),
        partial(write_ledger, store, ledger),
    )
    erase_history(store, (*_WITH_TEXT, *_WITH_NAMES))


def _remove_shards(store: Store, sources: list[str]) -> None:
    ledger = {key: one for key, one in read_ledger(store).items() if key not in sources}
    rows, names = sql.is_in("source", sources), [*sources, *map(shown, map(from_uri, sources))]
    together(
        *(partial(store.delete, table, rows) for table in (*_WITH_TEXT, "rejects")),
        partial(drop_warnings, store, lambda warning: any(one in warning for one in names)),
        partial(write_ledger, store, ledger),
    )
    erase_history(store, (*_WITH_TEXT, *_WITH_NAMES))


def drop_warnings(store: Store, is_unwanted: Callable[[str], bool]) -> None:
    """The warnings of earlier runs name shards, and put documents' ids in double quotes."""
    runs = store.read("runs", RUNS)
    before = runs["warnings"].to_pylist()
    after = [[warning for warning in one if not is_unwanted(warning)] for one in before]
    if after != before:
        at = RUNS.get_field_index("warnings")
        runs = runs.set_column(at, "warnings", pa.array(after, RUNS.types[at]))
        store.write("runs", frame_of(runs), replace=sql.EVERYTHING)
