"""The `runs` table: what each run read, wrote and found."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from math import sqrt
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
    }
)

_MIN_SHIFT = 0.15
_STANDARD_ERRORS = 3


@dataclass
class TargetSummary:
    """The labels that one run wrote for one target."""

    target: str
    model_version: int
    labels: int
    coverage: float  # the share with a sense
    shares: dict[str, float]  # of those with a sense
    flags: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, target: str, version: int, counts: Mapping[str | None, int]) -> "TargetSummary":
        answered = {sense: count for sense, count in counts.items() if sense is not None}
        total = sum(answered.values())
        shares = {sense: answered[sense] / total for sense in sorted(answered)}
        labels = sum(counts.values())
        return cls(target, version, labels, total / max(labels, 1), shares)

    def flag_shifts(self, before: "TargetSummary") -> None:
        """Flag a change that is both large and too large for chance."""
        sizes = max(self.labels, 1), max(before.labels, 1)
        limit = max(_MIN_SHIFT, _STANDARD_ERRORS * 0.5 * sqrt(1 / sizes[0] + 1 / sizes[1]))
        changes = {"coverage": (before.coverage, self.coverage)}
        for sense in sorted(
            {*before.shares, *self.shares} if before.shares and self.shares else ()
        ):
            changes[f'"{sense}"'] = before.shares.get(sense, 0), self.shares.get(sense, 0)
        self.flags = [
            f"{name} shifted from {old:.0%} to {new:.0%}"
            for name, (old, new) in changes.items()
            if abs(new - old) > limit
        ]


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

    def table(self) -> pa.Table:
        return pa.Table.from_pylist([asdict(self)], RUNS)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"started_at": self.started_at.isoformat()}


def read_runs(store: Store) -> list[RunRecord]:
    rows = store.read("runs", RUNS).sort_by("started_at").to_pylist(maps_as_pydicts="strict")
    return [
        RunRecord(**row | {"targets": [TargetSummary(**t) for t in row["targets"]]}) for row in rows
    ]


def flag_shifts(summaries: Sequence[TargetSummary], earlier: Sequence[RunRecord]) -> None:
    """Compare each target with the last run that wrote at least as many of its labels.

    A small night is a poor yardstick. Where no run wrote as many, the largest one serves.
    """
    history: dict[str, list[TargetSummary]] = {}
    for run in reversed(earlier):
        for summary in run.targets:
            history.setdefault(summary.target, []).append(summary)
    for summary in summaries:
        if summary.target in history:
            summary.flag_shifts(
                max(history[summary.target], key=lambda s: min(s.labels, summary.labels))
            )
