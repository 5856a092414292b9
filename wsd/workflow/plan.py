"""Decide what a run must read, and what it can take from the store."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from wsd.listing import exists, look_again
from wsd.shards import SKIPPED, Search, Shard
from wsd.text.forms import covers


@dataclass
class Plan:
    read: list[Shard] = field(default_factory=list)
    unchanged: int = 0
    gone: list[Shard] = field(default_factory=list)  # moved or deleted, now or long ago
    missing: dict[str, list[str]] = field(default_factory=dict)  # source -> targets it lacks
    reanalyse: set[str] = field(default_factory=set)  # targets


def make_plan(
    ledger: Mapping[str, Shard], listed: Sequence[Shard], wanted: Mapping[str, Search]
) -> Plan:
    """Shards that are not listed keep their rows, and are read only if new forms need them."""
    plan = Plan()
    gaps = _Gaps(wanted)
    for shard in listed:
        known = ledger.get(shard.source)
        if known and not _differs(known, shard) and not gaps.unsearched(known):
            plan.unchanged += shard.format != SKIPPED
        else:
            plan.read.append(shard)
    listed_sources = {shard.source for shard in listed}
    for known in (shard for shard in ledger.values() if shard.source not in listed_sources):
        if targets := gaps.unsearched(known):
            if now := look_again(known):
                plan.read.append(now)
            else:
                plan.missing[known.source] = targets
                plan.gone.append(known)
        elif known.gone or not exists(known):
            plan.gone.append(known)
    for known in ledger.values():
        # A shard that is to be read counts too: if it must wait, its stored rows are what remains.
        if known.occurrences:
            plan.reanalyse.update(gaps.stale(known))
    return plan


def _differs(known: Shard, shard: Shard) -> bool:
    return (known.stamp, known.options, known.format) != (shard.stamp, shard.options, shard.format)


class _Gaps:
    """What shards lack. Most of them share one mapping of searches, which is judged once."""

    def __init__(self, wanted: Mapping[str, Search]) -> None:
        self._wanted = wanted
        self._judged: dict[int, tuple[list[str], list[str]]] = {}

    def unsearched(self, shard: Shard) -> list[str]:
        return [] if shard.format == SKIPPED else self._judge(shard.searches)[0]

    def stale(self, shard: Shard) -> list[str]:
        return self._judge(shard.searches)[1]

    def _judge(self, done: Mapping[str, Search]) -> tuple[list[str], list[str]]:
        if id(done) not in self._judged:
            unsearched, stale = [], []
            for name, search in self._wanted.items():
                if name not in done or not covers(done[name].forms, search.forms):
                    unsearched.append(name)
                if name in done and not done[name].analysis.startswith(search.analysis):
                    stale.append(name)
            self._judged[id(done)] = unsearched, stale
        return self._judged[id(done)]


def after_reanalysis(
    ledger: Mapping[str, Shard], wanted: Mapping[str, Search], targets: set[str]
) -> dict[str, Shard]:
    renewed: dict[int, dict[str, Search]] = {}
    for shard in ledger.values():
        if id(shard.searches) not in renewed:
            renewed[id(shard.searches)] = {
                name: done._replace(analysis=wanted[name].analysis) if name in targets else done
                for name, done in shard.searches.items()
            }
    return {
        source: replace(one, searches=renewed[id(one.searches)]) for source, one in ledger.items()
    }
