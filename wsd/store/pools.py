"""The occurrences that questions are chosen from: those that a run on Spark would learn from."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from wsd.learn.teaching.lesson import POOL, POOL_ORDER
from wsd.model.labelling import window_keys
from wsd.model.target_model import Models
from wsd.store import tables
from wsd.store.access import UNCARRIED, Fold, filled
from wsd.store.store import Store
from wsd.store.tallies import TOTAL, tally_labels
from wsd.text.occurrences import OCCURRENCES, by_target, changes, of_targets, ranks_in_groups

_POOLED = OCCURRENCES.append(pa.field("is_corrected", pa.bool_()))
_ROWS_AT_ONCE = 200_000


def pools(store: Store, models: Models) -> Iterator[tuple[str, pa.Table]]:
    """For each target that has an occurrence, by name. Few are held in memory at a time."""
    sizes = dict.fromkeys(models, POOL)
    if len(models) * POOL > _ROWS_AT_ONCE:
        tallies = by_target(tally_labels(store, models))
        for name, rows in tallies:
            totals = (row["labels"] for row in rows.to_pylist() if row["column"] == TOTAL)
            sizes[name] = min(sum(totals), POOL)
    names = np.array(sorted(models), object)
    passes = np.cumsum([sizes[name] for name in names]) // (_ROWS_AT_ONCE + 1)
    for number in np.unique(passes):
        corrections = {name: set(models[name].corrections) for name in names[passes == number]}
        yield from by_target(_pooled(store, corrections))


def _pooled(store: Store, corrections: dict[str, set[str]]) -> pa.Table:
    order = [(name, "ascending") for name in ("target", *POOL_ORDER, "source", "position")]

    def prepare(rows: pa.Table) -> pa.Table:
        rows = filled(of_targets(rows, corrections), OCCURRENCES)
        is_corrected = [False] * len(rows)
        if any(corrections.values()):
            keys = zip(rows["target"].to_pylist(), window_keys(rows), strict=True)
            is_corrected = [key in corrections[name] for name, key in keys]
        return rows.append_column("is_corrected", pa.array(is_corrected, pa.bool_()))

    def shrink(rows: pa.Table) -> pa.Table:
        # The windows are large, so they are only moved once.
        slim = rows.select([name for name, _ in order] + ["is_corrected"])
        slim = slim.append_column("row", pa.array(np.arange(len(rows)))).sort_by(order)
        slim = slim.filter(changes(slim, ["target", *POOL_ORDER]))
        ranks = ranks_in_groups(slim, ["target"])
        return rows.take(slim["row"].filter((ranks < POOL) | np.array(slim["is_corrected"], bool)))

    return store.fold(tables.OCCURRENCES, Fold(UNCARRIED, _POOLED, prepare, shrink))
