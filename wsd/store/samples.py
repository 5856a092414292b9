"""Bounded samples of the labels, with their text. None depends on the order of the rows."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wsd.model.labelling import CORRECTED, LABEL_COLUMNS, label_occurrences, window_keys
from wsd.model.target_model import Models
from wsd.readers.examples.review_sheet import Answer
from wsd.store import tables
from wsd.store.access import UNCARRIED, Fold, filled
from wsd.store.store import Store
from wsd.store.tables import TableSpec
from wsd.text.occurrences import DOCUMENT_KEY, OCCURRENCES, first_in_groups, of_targets

_COPIES = 10  # copies of a text share one correction, so more labels are drawn than are needed
_PLACE = ["target", "source", "doc_id", "start_char", "end_char"]
_LABEL = pa.schema([*map(OCCURRENCES.field, _PLACE), *LABEL_COLUMNS])
_DRAWN = _LABEL.append(pa.field("lot", pa.int64()))
_WINDOW = pa.schema(
    map(OCCURRENCES.field, [*_PLACE, "position", "text_hash", "before", "word", "after"])
)
_ANALYSIS = "analysis", "tokens_before", "tokens_after", "parse", "expansion"
ANALYSED = pa.schema([*_WINDOW, *map(OCCURRENCES.field, _ANALYSIS)])  # enough to extract features
_TEXT = pa.schema(map(OCCURRENCES.field, ["target", "text_hash"]))


class Spot(NamedTuple):
    """Where an occurrence is in a text, whichever shard holds that text."""

    target: str
    text_hash: int
    start_char: int
    end_char: int


class Verdict(NamedTuple):
    """What a model says of a spot."""

    sense: str | None = None
    confidence: float | None = None
    is_corrected: bool = False


def random_labels(store: Store, targets: Collection[str], per_sense: int) -> pa.Table:
    """So many labels of each sense, and as many of those without one, with `ANALYSED` windows."""

    def shrink(rows: pa.Table) -> pa.Table:
        return first_in_groups(_sorted(rows, "lot"), ["target", "sense"], per_sense)

    how = Fold(_LABEL.names, _DRAWN, lambda rows: _with_lots(of_targets(rows, targets)), shrink)
    return with_windows(store, store.fold(tables.LABELS, how), ANALYSED)


def audited_spots(store: Store) -> dict[Spot, str]:
    """What any audit has asked about, with each window's key. No answer there may teach a model.

    A correction holds for every window with its key, so compare keys rather than spots.
    """
    rows = store.read(tables.AUDITS)
    return dict(zip(_spots(rows), rows["window_key"].to_pylist(), strict=True))


def worth_checking(store: Store, targets: Collection[str], per_target: int) -> pa.Table:
    """The least certain labels that nobody has corrected, with their windows and their `key`.

    Those in an audit are passed over, since a correction would teach the model its answer.
    """
    audited = audited_spots(store)
    spare = max(Counter(spot.target for spot in audited).values(), default=0)

    def prepare(rows: pa.Table) -> pa.Table:
        unchecked = pc.not_equal(rows["rule"], CORRECTED).fill_null(True)
        return _with_lots(of_targets(rows.filter(unchecked), targets))

    def shrink(rows: pa.Table) -> pa.Table:
        return least_certain(rows, per_target * _COPIES + spare)

    rows = with_windows(
        store, store.fold(tables.LABELS, Fold(_LABEL.names, _DRAWN, prepare, shrink))
    )
    rows = rows.append_column("key", pa.array(window_keys(rows), pa.string()))
    rows = rows.filter(pc.invert(pc.is_in(rows["key"], pa.array(audited.values(), pa.string()))))
    return first_in_groups(first_in_groups(rows, ["target", "key"], 1), ["target"], per_target)


def least_certain(labels: pa.Table, per_target: int) -> pa.Table:
    """Each from another document. A label that no rule matched is the least certain of all."""
    ordered = _sorted(labels, "confidence", *{"lot"} & set(labels.column_names))
    return first_in_groups(
        first_in_groups(ordered, ["target", "source", "doc_id"], 1), ["target"], per_target
    )


def analysed_windows(store: Store, labels: pa.Table) -> pa.Table:
    """The labels' windows with their stored tokens and parses."""
    return with_windows(store, labels.select(_PLACE), ANALYSED)


def with_windows(store: Store, labels: pa.Table, schema: pa.Schema = _WINDOW) -> pa.Table:
    """The labels in their order, each with the text around it."""
    return _with_rows_of(store, tables.OCCURRENCES, schema, labels, "position", "text_hash")


def with_labels(store: Store, occurrences: pa.Table) -> pa.Table:
    """The occurrences in their order, each with its stored label."""
    return _with_rows_of(store, tables.LABELS, _LABEL, occurrences, "sense", "confidence")


def _with_rows_of(
    store: Store, table: TableSpec, schema: pa.Schema, given: pa.Table, *first_by: str
) -> pa.Table:
    wanted = given.select(_PLACE)
    ids = pc.unique(wanted["doc_id"])

    def prepare(rows: pa.Table) -> pa.Table:
        rows = filled(rows.filter(pc.is_in(rows["doc_id"], ids)), schema)
        rows = rows.select(schema.names).cast(schema)
        return rows.join(wanted, _PLACE, join_type="left semi", use_threads=False)

    def shrink(rows: pa.Table) -> pa.Table:
        return first_in_groups(_sorted(rows, *first_by), _PLACE, 1)

    found = store.fold(table, Fold(schema.names, schema, prepare, shrink))
    numbered = given.append_column("order", pa.array(np.arange(len(given))))
    joined = numbered.join(found, _PLACE, join_type="inner", use_threads=False)
    return joined.sort_by("order").drop_columns("order")


def spots_of_windows(store: Store, answers: Sequence[Answer]) -> dict[tuple[str, str], Spot]:
    """By target and key, where the rows of a review sheet are. Of several copies, the first."""
    keys = {(one.target, one.window_key): one.key for one in answers}
    targets, starts = {one.target for one in answers}, [one.start_char for one in answers]
    schema = _WINDOW.append(pa.field("key", pa.string()))

    def prepare(rows: pa.Table) -> pa.Table:
        if None not in starts:  # which spares hashing most windows
            rows = rows.filter(pc.is_in(rows["start_char"], pa.array(starts)))
        rows = of_targets(rows, targets)
        windows = zip(rows["target"].to_pylist(), window_keys(rows), strict=True)
        found = pa.array(map(keys.get, windows), pa.string())
        return rows.append_column("key", found).filter(found.is_valid())

    def shrink(rows: pa.Table) -> pa.Table:
        return first_in_groups(_sorted(rows), ["target", "key"], 1)

    rows = store.fold(tables.OCCURRENCES, Fold(_WINDOW.names, schema, prepare, shrink))
    pairs = zip(_spots(rows), rows["key"].to_pylist(), strict=True)
    return {(spot.target, key): spot for spot, key in pairs}


def labels_at(store: Store, spots: Collection[Spot], models: Models) -> dict[Spot, Verdict]:
    """What any models say of stored occurrences, each in its whole document, as a run would."""
    texts = pa.Table.from_pylist([one._asdict() for one in spots if one.target in models], _TEXT)

    def prepare(rows: pa.Table) -> pa.Table:
        rows = rows.filter(pc.is_in(rows["text_hash"], texts["text_hash"]))
        rows = rows.join(texts, _TEXT.names, join_type="left semi", use_threads=False)
        return filled(rows, OCCURRENCES)

    def shrink(rows: pa.Table) -> pa.Table:
        # One copy of each text.
        return first_in_groups(_sorted(rows, *DOCUMENT_KEY), Spot._fields, 1)

    rows = store.fold(tables.OCCURRENCES, Fold(UNCARRIED, OCCURRENCES, prepare, shrink))
    labels = label_occurrences(rows, models)
    said = (labels[name].to_pylist() for name in ("sense", "confidence", "rule"))
    # A model that no longer has an occurrence's form says nothing of it.
    verdicts = dict.fromkeys(_spots(rows), Verdict()) | {
        spot: Verdict(sense, confidence, rule == CORRECTED)
        for spot, sense, confidence, rule in zip(_spots(labels), *said, strict=True)
    }
    return {spot: verdicts[spot] for spot in spots if spot in verdicts}


def _spots(rows: pa.Table) -> list[Spot]:
    return [Spot(**row) for row in rows.select(Spot._fields).to_pylist()]


def _with_lots(labels: pa.Table) -> pa.Table:
    """Add a hash to draw by. It is the same in every run, and does not depend on paths."""
    keys = labels.select(["doc_id", "start_char"]).to_pandas()
    lots = pd.util.hash_pandas_object(keys, index=False).to_numpy()
    return labels.append_column("lot", pa.array(lots.view(np.int64)))


def _sorted(rows: pa.Table, *keys: str) -> pa.Table:
    """Nulls come first. Arrow's option for that is spelled differently from version to version."""
    columns: dict[str, pa.ChunkedArray] = {}
    for key in ("target", *keys, *_PLACE[1:]):
        columns |= {f"has {key}": rows[key].is_valid(), key: rows[key]}
    return rows.take(pc.sort_indices(pa.table(columns), [(name, "ascending") for name in columns]))
