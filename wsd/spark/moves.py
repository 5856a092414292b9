"""Find stored documents again: by their ids, or in later shards, whatever those are called."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from wsd.readers.corpus.forgetting import copy_mark, forgotten_texts, text_mark
from wsd.readers.corpus.shards import Shard
from wsd.spark import sql
from wsd.spark.frames import frame_of

_SHARDS = pa.schema({"source": pa.string(), "added": pa.int64(), "id_column": pa.string()})
_TEXTS = pa.schema({"source": pa.string(), "text_hash": pa.int64()})
_FEW_SHARDS = 1000  # so many fit into a predicate, which lets Delta skip files


class Moves(NamedTuple):
    heirs: Mapping[
        str, set[str]
    ] = {}  # by shard with forgotten documents: the shards that took over its others
    remaining: Mapping[str, int] = {}  # for shards that have lost rows: how many they have left
    rows: DataFrame | None = None  # those that are left


def documents_of(occurrences: DataFrame, shards: Collection[Shard]) -> DataFrame:
    """A row per document of these shards. `own_id` is null where `doc_id` may be a position."""
    if len(shards) <= _FEW_SHARDS:
        occurrences = occurrences.where(sql.is_in("source", [shard.source for shard in shards]))
    own_id = F.expr("nullif(doc_id, CAST(position AS string)) AS own_id")
    documents = occurrences.select("source", "position", "text_hash", own_id).distinct()
    return documents.join(F.broadcast(_facts(shards)), "source")


def find_moves(
    stored: DataFrame, earlier: Sequence[Shard], gone: Collection[str], later: DataFrame
) -> Moves:
    """`later` is from `documents_of`. Only the shards that are `gone` can lose rows.

    A repost or a standard notice is no move, so a document follows only if most of its old shard
    is found again, or most of its new shard was known.
    """
    old = documents_of(stored, earlier)
    marked = [shard for shard in earlier if shard.forgotten]
    texts = [(one.source, text) for one in marked for text in forgotten_texts(one.forgotten)]
    if texts:  # a forgotten document may be all that its shard had
        table = pa.table(list(map(list, zip(*texts, strict=True))), schema=_TEXTS)
        old = old.unionByName(frame_of(table).join(_facts(marked), "source"), True)
    old, new = old.alias("old"), later.alias("new")
    is_same = _is_same_document()
    found = _count_by_source(old.join(new, is_same, "left_semi"))
    if not found:
        return Moves()
    known = _count_by_source(new.join(old, is_same, "left_semi"))
    mostly_found = _mostly(found, _count_by_source(old))
    mostly_known = _mostly(known, _count_by_source(new))
    is_move = is_same & F.expr(
        sql.any_of(sql.is_in("old.source", mostly_found), sql.is_in("new.source", mostly_known))
    )

    heirs: dict[str, set[str]] = {}
    if lenders := [shard.source for shard in marked if shard.source in found]:
        pairs = old.where(sql.is_in("source", lenders)).join(new, is_move)
        for source, heir in pairs.select("old.source", "new.source").distinct().collect():
            heirs.setdefault(source, set()).add(heir)

    shards = [shard for shard in earlier if shard.source in found and shard.source in gone]
    if not shards:
        return Moves(heirs)
    own = documents_of(stored, shards).alias("old")
    # A shard that moved may have been edited too. Then an id says which documents are the same.
    was_edited = F.expr(
        f"old.own_id = new.own_id AND {sql.is_in('old.source', mostly_found)} "
        f"AND {sql.is_in('new.source', known)}"
    )
    left = own.join(new, is_move, "left_anti").join(new, was_edited, "left_anti")
    rows = stored.where(sql.is_in("source", [shard.source for shard in shards]))
    key = ["source", "position", "text_hash"]
    before = _count_by_source(rows)
    rows = rows.join(left.select(*key), key, "left_semi").select(*stored.columns)
    after = _count_by_source(rows)
    remaining = {
        source: after.get(source, 0)
        for source in (shard.source for shard in shards)
        if after.get(source, 0) < before.get(source, 0) or (source in heirs and source not in after)
    }
    partly = [source for source, count in remaining.items() if count]
    return Moves(heirs, remaining, rows.where(sql.is_in("source", partly)) if partly else None)


def _is_same_document() -> Column:
    ids_agree = "coalesce(old.own_id = new.own_id, true) OR old.id_column != new.id_column"
    return F.expr(
        "old.text_hash = new.text_hash AND old.source != new.source AND old.added < new.added "
        f"AND ({ids_agree})"
    )


def _facts(shards: Collection[Shard]) -> DataFrame:
    rows = [vars(shard) | {"id_column": shard.options.id_column or "id"} for shard in shards]
    return frame_of(pa.Table.from_pylist(rows, _SHARDS))


def _count_by_source(rows: DataFrame) -> dict[str, int]:
    return {row[0]: row[1] for row in rows.groupBy("source").count().collect()}


def _mostly(matched: Mapping[str, int], sizes: Mapping[str, int]) -> list[str]:
    return [source for source, count in matched.items() if 2 * count > sizes[source]]


def documents_with(occurrences: DataFrame, ids: Collection[str]) -> list[dict]:
    key = "source", "doc_id", "position", "text_hash"
    rows = occurrences.where(sql.is_in("doc_id", ids)).select(*key).distinct()
    return [row.asDict() for row in rows.collect()]


def text_marks(
    occurrences: DataFrame, source: str, hashes: Sequence[int], ids: Collection[str] = ()
) -> set[str]:
    """The marks by which these texts are recognised as forgotten. Copies with other ids stay."""
    kept = occurrences.where(
        f"{sql.is_in('source', [source])} AND NOT ({sql.is_in('doc_id', ids)})"
    )
    copies = kept.where(kept.text_hash.isin(list(hashes))).select("doc_id", "text_hash").distinct()
    return {*map(text_mark, hashes), *(copy_mark(*row) for row in copies.collect())}
