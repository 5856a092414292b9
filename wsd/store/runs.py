"""The `runs` table: what each run read, wrote and found."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

import pyarrow as pa

from wsd.store.tables import Store

_TARGET = pa.struct(
    {
        "target": pa.string(),
        "model_version": pa.int64(),
        "labels": pa.int64(),
        "coverage": pa.float64(),
        "shares": pa.map_(pa.string(), pa.float64()),
        "flags": pa.list_(pa.string()),
        "documents": pa.int64(),
        "votes": pa.map_(pa.string(), pa.float64()),
    }
)
RUNS = pa.schema(
    {
        "run_id": pa.string(),
        "command": pa.string(),
        "started_at": pa.timestamp("us", "UTC"),
        "seconds": pa.float64(),
        "timings": pa.map_(pa.string(), pa.float64()),
        "shards_read": pa.int64(),
        "shards_unchanged": pa.int64(),
        "documents": pa.int64(),
        "rejects": pa.int64(),
        "labels": pa.int64(),
        "targets": pa.list_(_TARGET),
        "warnings": pa.list_(pa.string()),
        "shards_waiting": pa.int64(),
        "shards_moved": pa.int64(),
        "shards_gone": pa.int64(),
    }
)


@dataclass
class TargetSummary:
    """The labels that one run wrote for one target."""

    target: str
    model_version: int
    labels: int
    coverage: float  # the share with a sense
    shares: dict[str, float]  # of those with a sense
    flags: list[str] = field(default_factory=list)
    documents: int = 0  # 0 in the runs of store format 1
    # Per sense. Each document has one vote, which its occurrences share.
    votes: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(
        cls, target: str, version: int, tallies: Mapping[str | None, tuple[int, float]]
    ) -> "TargetSummary":
        """`tallies` has each sense's labels and votes, and under None those without a sense."""
        senses = sorted(sense for sense in tallies if sense is not None)
        labels, documents = map(sum, zip(*tallies.values(), strict=True))
        answered = sum(tallies[sense][0] for sense in senses)
        shares = {sense: tallies[sense][0] / answered for sense in senses}
        votes = {sense: round(tallies[sense][1], 2) for sense in senses}
        return cls(target, version, labels, answered / labels, shares, [], round(documents), votes)


@dataclass
class RunRecord:
    run_id: str
    command: str
    started_at: datetime
    seconds: float = 0
    timings: dict[str, float] = field(default_factory=dict)
    shards_read: int = 0
    shards_unchanged: int = 0
    documents: int = 0
    rejects: int = 0
    labels: int = 0
    targets: list[TargetSummary] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    shards_waiting: int = 0
    shards_moved: int = 0
    shards_gone: int = 0

    def table(self) -> pa.Table:
        return pa.Table.from_pylist([asdict(self)], RUNS)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"started_at": self.started_at.isoformat()}


def read_runs(store: Store) -> list[RunRecord]:
    rows = store.read("runs", RUNS).sort_by("started_at").to_pylist(maps_as_pydicts="strict")
    for row in rows:
        row["targets"] = [TargetSummary(**_set_fields(one)) for one in row["targets"]]
    return [RunRecord(**_set_fields(row)) for row in rows]


def _set_fields(row: Mapping[str, Any]) -> dict[str, Any]:
    """A column that is newer than the row is null there, and takes its default."""
    return {name: value for name, value in row.items() if value is not None}
