"""The `runs` table: what each run read, wrote and found."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any

from wsd.store import tables
from wsd.store.store import Store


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
    forms: dict[str, int] = field(default_factory=dict)  # labels per form, the commonest first
    # Labels per long form that documents define and the acronym lacks. This quotes the documents,
    # so it is only shown, and not stored.
    unlisted: dict[str, int] = field(default_factory=dict)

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

    @contextmanager
    def timed(self, step: str) -> Iterator[None]:
        start = time.monotonic()
        yield
        self.timings[step] = round(self.timings.get(step, 0) + time.monotonic() - start, 2)

    def finished(self) -> dict[str, Any]:
        """Stop the clock, and give the run's row of the table."""
        self.seconds = round((datetime.now(UTC) - self.started_at).total_seconds(), 2)
        return asdict(self)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"started_at": self.started_at.isoformat()}


def read_runs(store: Store) -> list[RunRecord]:
    rows = store.read(tables.RUNS).sort_by("started_at").to_pylist(maps_as_pydicts="strict")
    for row in rows:
        row["targets"] = [TargetSummary(**_set_fields(one)) for one in row["targets"]]
    return [RunRecord(**_set_fields(row)) for row in rows]


def _set_fields(row: Mapping[str, Any]) -> dict[str, Any]:
    """A column that is newer than the row is null there, and takes its default."""
    return {name: value for name, value in row.items() if value is not None}
