"""The `shards` table: which shards were read, in what state, and for which forms."""

import json
from collections.abc import Iterable
from functools import cache
from itertools import starmap

from wsd.readers.corpus.forgetting import from_format_1
from wsd.readers.corpus.shards import Search, Searches, Shard
from wsd.readers.options import ReadOptions
from wsd.store import tables
from wsd.store.store import Store
from wsd.text.forms import Form


def read_ledger(store: Store) -> dict[str, Shard]:
    return shards_from(store.read(tables.SHARDS).to_pylist())


def shards_from(rows: list[dict]) -> dict[str, Shard]:
    read_options = cache(lambda text: ReadOptions(**json.loads(text)))
    searches = {row["search_id"]: _searches(row["searches"]) for row in rows if row["searches"]}
    shards = {}
    for row in rows:
        # A null takes its field's default. Format 1 lacks some columns.
        fields = {name: value for name, value in row.items() if value is not None}
        fields["options"] = options = read_options(row["options"])
        fields["searches"] = searches[fields.pop("search_id")]
        fields["forgotten"] = frozenset(from_format_1(mark, options) for mark in row["forgotten"])
        shards[row["source"]] = Shard(**fields)
    return shards


def _searches(text: str) -> Searches:
    return frozenset(
        Search(target, frozenset(starmap(Form, forms)), analysis)
        for target, (forms, analysis) in json.loads(text).items()
    )


def ledger_rows(shards: Iterable[Shard]) -> list[dict]:
    ids: dict[Searches, int] = {}
    rows = []
    for shard in sorted(shards, key=lambda shard: shard.source):
        encoded = {
            "options": json.dumps(vars(shard.options)),
            "forgotten": sorted(shard.forgotten),
            "searches": None if shard.searches in ids else _searches_text(shard.searches),
            "search_id": ids.setdefault(shard.searches, len(ids)),
        }
        rows.append(vars(shard) | encoded)
    return rows


def _searches_text(searches: Searches) -> str:
    return json.dumps({name: [sorted(forms), key] for name, forms, key in sorted(searches)})
