"""Decide what a run must read, and what it can take from the store."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

from wsd.readers.corpus.listing import exists, look_again
from wsd.readers.corpus.shards import SKIPPED, Searches, Shard
from wsd.text.forms import covers


@dataclass
class Plan:
    read: list[Shard] = field(default_factory=list)
    unchanged: int = 0
    gone: list[Shard] = field(default_factory=list)  # moved or deleted, now or long ago
    missing: dict[str, list[str]] = field(default_factory=dict)  # source -> targets it lacks
    reanalyse: set[str] = field(default_factory=set)  # targets


def make_plan(ledger: Mapping[str, Shard], listed: Sequence[Shard], wanted: Searches) -> Plan:
    """Shards that are not listed keep their rows, and are read only if new forms need them."""
    plan = Plan()
    gaps = cache(partial(_gaps, wanted))

    def unsearched(shard: Shard) -> list[str]:
        return [] if shard.format == SKIPPED else gaps(shard.searches)[0]

    for shard in listed:
        known = ledger.get(shard.source)
        if known and not _differs(known, shard) and not unsearched(known):
            plan.unchanged += shard.format != SKIPPED
        else:
            plan.read.append(shard)
    listed_sources = {shard.source for shard in listed}
    for known in (shard for shard in ledger.values() if shard.source not in listed_sources):
        if targets := unsearched(known):
            if now := look_again(known):
                plan.read.append(now)
            else:
                plan.missing[known.source] = targets
                plan.gone.append(known)
        elif known.gone or not exists(known):
            plan.gone.append(known)
    for known in ledger.values():
        # Changed shards are checked too: one that cannot be read tonight keeps its stored rows.
        if known.occurrences:
            plan.reanalyse.update(gaps(known.searches)[1])
    return plan


def _differs(known: Shard, shard: Shard) -> bool:
    return (known.stamp, known.options, known.format) != (shard.stamp, shard.options, shard.format)


def _gaps(wanted: Searches, searched: Searches) -> tuple[list[str], list[str]]:
    """The targets whose forms a shard was not searched for, and those with a stale analysis."""
    done = {one.target: one for one in searched}
    unsearched, stale = [], []
    for name, forms, analysis in sorted(wanted):
        if name not in done or not covers(done[name].forms, forms):
            unsearched.append(name)
        if name in done and not done[name].analysis.startswith(analysis):
            stale.append(name)
    return unsearched, stale


def after_reanalysis(ledger: Mapping[str, Shard], keys: Mapping[str, str]) -> dict[str, Shard]:
    """`keys` names the new analysis of each target that gets one."""

    @cache
    def renewed(searches: Searches) -> Searches:
        return frozenset(
            one._replace(analysis=keys.get(one.target, one.analysis)) for one in searches
        )

    return {source: replace(one, searches=renewed(one.searches)) for source, one in ledger.items()}
