"""Removing shards, documents or targets from every table, and from the files behind them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

import pyarrow as pa
from pyspark.sql import functions as F

from wsd.readers.corpus.forgetting import from_format_1
from wsd.readers.corpus.shards import Searches, Shard
from wsd.spark import sql
from wsd.store import delta, tables
from wsd.store.delta import Write
from wsd.store.ledger import ledger_rows, read_ledger
from wsd.store.store import Store
from wsd.store.tables import TableSpec
from wsd.system.files import from_uri, shown


@dataclass
class Removal:
    sources: list[str] = field(default_factory=list)
    doc_ids: list[str] = field(default_factory=list)  # with none, the whole shards
    marks: list[str] = field(default_factory=list)  # by which those documents are known again
    targets: list[str] = field(default_factory=list)


def remove(store: Store, removal: Removal) -> None:
    """Repeating it does no harm, so the run after an interrupted one does just that."""
    named = {"source": removal.sources, "doc_id": removal.doc_ids, "target": removal.targets}
    keys = {key: values for key, values in named.items() if values}
    paths = [name for source in removal.sources for name in (source, shown(from_uri(source)))]
    mentions = [f'"{doc_id}"' for doc_id in removal.doc_ids] or paths

    def clear(table: TableSpec) -> None:
        if set(keys) <= set(table.keys):
            delta.delete(store, table, _rows_of(keys, store.frame(table).columns))
        elif table.prose and mentions:
            drop_messages(store, table, mentions, _rows_of(keys, table.keys))
        elif table == tables.SHARDS:
            rows = ledger_rows(_ledger_without(read_ledger(store).values(), removal))
            delta.write(store, Write(table, rows, sql.EVERYTHING))
        else:
            return
        delta.erase_history(store, table)

    clear(tables.MODELS)  # first, since nothing labels a target that has no model
    if removal.sources and store.exists(tables.AUDITS):
        _remove_audited(store, _rows_of(keys, tables.OCCURRENCES.keys))
    others = [table for table in tables.ALL if table != tables.MODELS and store.exists(table)]
    delta.together(partial(clear, table) for table in others)


def _remove_audited(store: Store, removed: str) -> None:
    """The rows of texts that have no copy left. Only `occurrences` knows them, so it goes later."""
    audited = store.frame(tables.AUDITS).select("text_hash")
    texts = store.frame(tables.OCCURRENCES).join(audited, "text_hash", "left_semi")
    gone = texts.groupBy("text_hash").agg(F.every(F.expr(removed)).alias("gone")).where("gone")
    if hashes := [str(row.text_hash) for row in gone.collect()]:
        delta.delete(store, tables.AUDITS, f"text_hash IN ({', '.join(hashes)})")
    delta.erase_history(store, tables.AUDITS)


def _rows_of(keys: Mapping[str, list[str]], columns: Collection[str]) -> str:
    """Format 1 did not say which target a vector is of. Such ones go, and are made again."""
    tests = [f"({key} IS NULL OR {sql.is_in(key, keys[key])})" for key in keys if key in columns]
    return " AND ".join(tests) or sql.EVERYTHING


def _ledger_without(shards: Iterable[Shard], removal: Removal) -> Iterator[Shard]:
    @cache
    def of_other_targets(searches: Searches) -> Searches:
        return frozenset(one for one in searches if one.target not in removal.targets)

    sources = set(removal.sources)
    for shard in shards:
        if shard.source not in sources:
            yield replace(shard, searches=of_other_targets(shard.searches))
        elif removal.doc_ids:
            marks = {from_format_1(mark, shard.options) for mark in removal.marks}
            yield replace(shard, forgotten=shard.forgotten | marks)


def drop_messages(
    store: Store, table: TableSpec, mentions: Sequence[str], rows: str = sql.EVERYTHING
) -> None:
    """Those that mention one of these go: from a list of messages, or else with their row."""
    column = table.prose or ""
    if not pa.types.is_list(table.schema.field(column).type):
        delta.delete(store, table, f"{rows} AND {sql.contains(column, mentions)}")
        return
    kept = F.expr(f"filter({column}, one -> NOT {sql.contains('one', mentions)})")
    delta.write(store, Write(table, store.frame(table).withColumn(column, kept), sql.EVERYTHING))
