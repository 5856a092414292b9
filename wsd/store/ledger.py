"""The `shards` table: which shards were read, in what state, and for which forms."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import cache

import pyarrow as pa

from wsd import sql
from wsd.forgetting import from_format_1
from wsd.readers.options import ReadOptions
from wsd.shards import Search, Shard
from wsd.store.tables import Store

SHARDS = pa.schema(
    {
        "source": pa.string(),
        "format": pa.string(),
        "options": pa.string(),
        "size": pa.int64(),
        "stamp": pa.string(),
        "occurrences": pa.int64(),
        "forgotten": pa.list_(pa.string()),
        "search_id": pa.int64(),
        # Only on the first row with its id: a thousand targets' forms are too much to repeat.
        "searches": pa.string(),
        "corpus": pa.string(),
        "added": pa.int64(),
        "gone": pa.bool_(),
    }
)


def read_ledger(store: Store) -> dict[str, Shard]:
    return shards_from(store.read("shards", SHARDS).to_pylist())


def write_ledger(store: Store, ledger: Mapping[str, Shard]) -> None:
    from wsd.spark.frames import frame_of

    rows = pa.Table.from_pylist(ledger_rows(ledger.values()), SHARDS)
    store.write("shards", frame_of(rows), replace=sql.EVERYTHING)


def shards_from(rows: list[dict]) -> dict[str, Shard]:
    options = cache(lambda text: ReadOptions(**json.loads(text)))
    searches = {row["search_id"]: _searches(row["searches"]) for row in rows if row["searches"]}
    return {
        row["source"]: Shard(
            row["source"],
            row["format"],
            options(row["options"]),
            row["size"],
            row["stamp"],
            searches[row["search_id"]],
            row["occurrences"],
            frozenset(from_format_1(mark, options(row["options"])) for mark in row["forgotten"]),
            # Format 1 lacks these.
            row.get("corpus") or "",
            row.get("added") or 0,
            row.get("gone") or False,
        )
        for row in rows
    }


def _searches(text: str) -> dict[str, Search]:
    return {
        target: Search(frozenset(map(tuple, forms)), analysis)
        for target, (forms, analysis) in json.loads(text).items()
    }


def ledger_rows(shards: Iterable[Shard]) -> list[dict]:
    texts: dict[int, str] = {}  # shards share their mapping of searches, so each is encoded once
    ids: dict[str, int] = {}
    rows = []
    for shard in sorted(shards, key=lambda shard: shard.source):
        if id(shard.searches) not in texts:
            texts[id(shard.searches)] = _searches_text(shard.searches)
        text = texts[id(shard.searches)]
        encoded = {
            "options": json.dumps(asdict(shard.options)),
            "forgotten": sorted(shard.forgotten),
            "searches": None if text in ids else text,
            "search_id": ids.setdefault(text, len(ids)),
        }
        rows.append(vars(shard) | encoded)
    return rows


def _searches_text(searches: Mapping[str, Search]) -> str:
    return json.dumps(
        {name: [sorted(one.forms), one.analysis] for name, one in sorted(searches.items())}
    )
