"""How often each seed matches, and how often a seed of another sense matches beside it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wsd.core.config import Target
from wsd.learn.seed_rules import Seed
from wsd.learn.seeds.counting import Counts, Relabelling
from wsd.learn.seeds.evidence import Evidence
from wsd.learn.seeds.seeded import SeededTarget, SeedLearner, survey_seeds
from wsd.model.decision_list import FIRST, UNMATCHED, Matcher
from wsd.text.analysis import Analysis

_MANY_CONFLICTS = 0.3
_MIN_HITS_TO_JUDGE = 10


class SeedHits(NamedTuple):
    sense: str
    seed: str
    hits: int
    conflicts: int  # the hits that a seed of another sense also matches
    rival: str | None  # the sense behind most of the conflicts


class TargetHits(NamedTuple):
    target: str
    occurrences: int
    seeded: int  # those that some seed matches
    can_learn: bool
    seeds: list[SeedHits]
    notes: list[str]
    forms: dict[str, int] = {}


def count_seed_hits(
    evidence: Evidence, targets: Sequence[Target], analysis: Analysis, learner: type[SeedLearner]
) -> list[TargetHits]:
    seeded = survey_seeds(evidence, targets, analysis, learner)
    counted = {name: one for name, one in seeded.items() if one.check.seeded}
    seeds = {name: one.seed_matrix().toarray() for name, one in counted.items()}
    together = _label_by_seeds(evidence, seeds)
    without = []  # a pass per sense labels with its rivals' seeds alone
    for sense in range(max((matrix.shape[1] for matrix in seeds.values()), default=0)):
        rivals = {name: one * (np.arange(one.shape[1]) != sense) for name, one in seeds.items()}
        without.append(_label_by_seeds(evidence, rivals))
    hits = _hits(evidence, counted, together)
    return [
        _target_hits(target, together[name], [one[name] for one in without], hits[name])
        if name in counted
        else _target_hits(target, None, [], {})
        for name, target in seeded.items()
    ]


def _label_by_seeds(evidence: Evidence, seeds: Mapping[str, np.ndarray]) -> dict[str, Counts]:
    steps = {}
    for name, matrix in seeds.items():
        no_rules = Matcher(np.full(len(matrix), UNMATCHED), np.zeros_like(matrix), None, FIRST)
        steps[name] = Relabelling(no_rules, sparse.csr_array(matrix), from_seeds=True)
    return evidence.count(steps) if steps else {}


def _hits(
    evidence: Evidence, targets: Mapping[str, SeededTarget], together: Mapping[str, Counts]
) -> dict[str, dict[Seed, int]]:
    """An occurrence may have several of a seed's rules, so such a seed gets a pass of its own."""
    hits: dict[str, dict[Seed, int]] = {name: {} for name in targets}
    passes: dict[int, dict[str, Seed]] = defaultdict(dict)
    for name, target in targets.items():
        for seed, rows in target.check.rows.items():
            hits[name][seed] = int(together[name].occurrences[rows].sum())
        several = (seed for seed, rows in target.check.rows.items() if len(rows) > 1)
        for number, seed in enumerate(several):
            passes[number][name] = seed
    for seeds in passes.values():
        alone = {name: np.zeros((len(targets[name].rules), 1)) for name in seeds}
        for name, seed in seeds.items():
            alone[name][targets[name].check.rows[seed]] = 1
        for name, counts in _label_by_seeds(evidence, alone).items():
            hits[name][seeds[name]] = int(counts.labelled.sum())
    return hits


def _target_hits(
    target: SeededTarget, together: Counts | None, without: list[Counts], hits: Mapping[Seed, int]
) -> TargetHits:
    check, found = target.check, []
    for seed, rows in check.rows.items():
        if rows and together:
            rivals = without[check.senses.index(seed.sense)].occurrences[rows].max(axis=0)
            rival = check.senses[rivals.argmax()] if rivals.any() else None
            conflicts = min(int(rivals.sum()), hits[seed])
            found.append(SeedHits(seed.sense, seed.typed, hits[seed], conflicts, rival))
        elif not seed.from_definition:
            found.append(SeedHits(seed.sense, seed.typed, 0, 0, None))
    notes = check.notes + _conflict_notes(check.target.name, found)
    matched = int(together.labelled.sum()) if together else 0
    return TargetHits(check.target.name, check.occurrences, matched, check.can_learn, found, notes)


def _conflict_notes(target: str, seeds: Sequence[SeedHits]) -> list[str]:
    """One misplaced seed puts all of the other sense's in conflict, so only the worst is named."""
    judged = [one for one in seeds if one.hits >= _MIN_HITS_TO_JUDGE]
    worst: dict[frozenset, SeedHits] = {}
    for one in sorted(judged, key=lambda one: -one.conflicts / one.hits):
        if one.conflicts > _MANY_CONFLICTS * one.hits:
            worst.setdefault(frozenset([one.sense, one.rival]), one)
    return [
        f"{target}.senses.{sense}: {conflicts / hits:.0%} of the occurrences with the seed "
        f'"{seed}" also have a seed of another sense, most often of "{rival}". '
        "Replace the seed, or merge the two senses."
        for sense, seed, hits, conflicts, rival in worst.values()
    ]
