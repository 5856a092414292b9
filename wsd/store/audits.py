"""The `audits` table, and drawing its rows from `labels`."""

import hashlib
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wsd.model.labelling import window_keys
from wsd.store import tables
from wsd.store.access import Fold
from wsd.store.samples import Spot, with_windows
from wsd.store.store import Store
from wsd.text.occurrences import by_target, of_targets, ranks_in_groups

_AS_OBJECTS = {"target": object, "sense": object}  # pandas merges only keys of one type
_READ = [name for name in tables.LABELS.schema.names if name not in ("word", "rule")]
_LABEL = pa.schema(map(tables.LABELS.schema.field, _READ))
_KIND = ["target", "model_version", "sense", "confidence"]
_CENSUS = pa.schema([*map(_LABEL.field, _KIND), ("labels", pa.int64()), ("checksum", pa.int64())])
_DRAWN = pa.schema([*_LABEL, *((name, pa.int64()) for name in ("place", "lot", "stratum"))])


class AuditRow(NamedTuple):
    """docs/tables.md says what the fields mean."""

    target: str
    audit: str
    drawn_at: datetime
    key: str
    window_key: str
    place: int
    text_hash: int
    start_char: int
    end_char: int
    model_version: int
    sense: str | None
    confidence: float
    least_confidence: float
    stratum_labels: int
    choices: tuple[str, ...]
    answer: str | None = None

    @property
    def spot(self) -> Spot:
        return Spot(self.target, self.text_hash, self.start_char, self.end_char)


class Census(NamedTuple):
    """All of one target's labels."""

    confidences: dict[str | None, dict[float, int]]  # per sense, the labels with each confidence
    digest: str  # changes with any label

    @property
    def labels(self) -> int:
        return sum(sum(counts.values()) for counts in self.confidences.values())


class Quota(NamedTuple):
    """How many labels to draw from a stratum."""

    target: str
    sense: str | None
    least_confidence: float
    rows: int


def read_audits(store: Store) -> list[AuditRow]:
    """The oldest first."""
    rows = store.read(tables.AUDITS).sort_by([("drawn_at", "ascending"), ("key", "ascending")])
    return [AuditRow(**row | {"choices": tuple(row["choices"])}) for row in rows.to_pylist()]


def take_census(store: Store, targets: Collection[str]) -> dict[str, Census]:
    """Of those targets that have labels."""

    def prepare(rows: pa.Table) -> pa.Table:
        rows = _with_places(of_targets(rows, targets))
        sums = pa.repeat(1, len(rows)), pc.shift_right(rows["place"], 32)  # they must not overflow
        return pa.table([*rows.select(_KIND).columns, *sums], names=_CENSUS.names)

    def shrink(rows: pa.Table) -> pa.Table:
        sums = rows.group_by(_KIND, use_threads=False)
        sums = sums.aggregate([("labels", "sum"), ("checksum", "sum")])
        return sums.select([*_KIND, "labels_sum", "checksum_sum"]).rename_columns(_CENSUS.names)

    counts = store.fold(tables.LABELS, Fold(_READ, _CENSUS, prepare, shrink))
    census = {}
    for target, own in by_target(counts.sort_by([(name, "ascending") for name in _KIND])):
        columns = own.to_pydict()
        confidences: dict[str | None, dict[float, int]] = defaultdict(dict)
        for _, _, sense, confidence, labels, _ in zip(*columns.values(), strict=True):
            confidences[sense][confidence] = labels
        digest = hashlib.sha256(repr(columns).encode()).hexdigest()
        census[target] = Census(dict(confidences), digest)
    return census


def draw_labels(store: Store, quotas: list[Quota], taken: Collection[int]) -> pa.Table:
    """At random, with their windows and `window_key`. `stratum` is the index of a label's quota.

    `taken` has the places that earlier sheets have asked about.
    """
    strata = pd.DataFrame(quotas).fillna({"sense": ""}).sort_values("least_confidence")
    strata = strata.astype(_AS_OBJECTS).reset_index(names="stratum")
    wanted, salt = np.array([one.rows for one in quotas]), np.random.default_rng().integers(2**63)
    targets = {one.target for one in quotas}

    def prepare(rows: pa.Table) -> pa.Table:
        rows = _with_places(of_targets(rows, targets)).sort_by("confidence")
        rows = rows.filter(pc.invert(pc.is_in(rows["place"], pa.array(taken, pa.int64()))))
        labels = rows.select(["target", "sense", "confidence"]).to_pandas().fillna({"sense": ""})
        placed = pd.merge_asof(
            labels.astype(_AS_OBJECTS),
            strata,
            left_on="confidence",
            right_on="least_confidence",
            by=list(_AS_OBJECTS),
        )
        lots = pd.util.hash_array(rows["place"].to_numpy() ^ salt).view(np.int64)
        rows = rows.append_column("lot", pa.array(lots))
        return rows.append_column("stratum", pa.array(placed["stratum"], pa.int64()))

    def shrink(rows: pa.Table) -> pa.Table:
        rows = rows.sort_by("lot")
        return rows.filter(ranks_in_groups(rows, ["stratum"]) < wanted[rows["stratum"].to_numpy()])

    rows = with_windows(store, store.fold(tables.LABELS, Fold(_READ, _DRAWN, prepare, shrink)))
    return rows.append_column("window_key", pa.array(window_keys(rows), pa.string()))


def _with_places(labels: pa.Table) -> pa.Table:
    """Add a hash of where each label is. No confidence counts as 0."""
    keys = labels.select(["target", "source", "doc_id", "start_char"]).to_pandas()
    places = pd.util.hash_pandas_object(keys, index=False).to_numpy().view(np.int64)
    confidence = labels["confidence"].fill_null(0.0)
    labels = labels.drop_columns("confidence").append_column("confidence", confidence)
    return labels.append_column("place", pa.array(places))
