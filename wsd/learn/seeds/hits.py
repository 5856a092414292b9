"""How often each seed matches, and how often a seed of another sense matches beside it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wsd.core.config import Target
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


def count_seed_hits(
    evidence: Evidence, targets: Sequence[Target], analysis: Analysis, learner: type[SeedLearner]
) -> list[TargetHits]:
    """One pass labels with all the seeds. Then a pass per sense labels with its rivals' alone."""
    seeded = survey_seeds(evidence, targets, analysis, learner)
    seeds = {
        name: target.seed_matrix().toarray()
        for name, target in seeded.items()
        if target.check.senses
    }
    together = _label_by_seeds(evidence, seeds)
    without = []
    for sense in range(max((matrix.shape[1] for matrix in seeds.values()), default=0)):
        rivals = {name: one * (np.arange(one.shape[1]) != sense) for name, one in seeds.items()}
        without.append(_label_by_seeds(evidence, rivals))
    return [
        _target_hits(target, together.get(name), [one[name] for one in without if name in one])
        for name, target in seeded.items()
    ]


def _label_by_seeds(evidence: Evidence, seeds: Mapping[str, np.ndarray]) -> dict[str, Counts]:
    steps = {}
    for name, matrix in seeds.items():
        no_rules = Matcher(np.full(len(matrix), UNMATCHED), np.zeros_like(matrix), None, FIRST)
        steps[name] = Relabelling(no_rules, sparse.csr_array(matrix), from_seeds=True)
    return evidence.count(steps) if steps else {}


def _target_hits(
    target: SeededTarget, together: Counts | None, without: list[Counts]
) -> TargetHits:
    check, found = target.check, []
    for seed, rows in check.rows.items():
        if rows and together:
            row = max(rows, key=lambda row: together.occurrences[row].sum())
            rivals = without[check.senses.index(seed.sense)].occurrences[row]
            rival = check.senses[rivals.argmax()] if rivals.any() else None
            hits, conflicts = int(together.occurrences[row].sum()), int(rivals.sum())
            found.append(SeedHits(seed.sense, seed.typed, hits, conflicts, rival))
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
        f'{target}.senses.{sense}: "{seed}" meets another sense\'s seed in {conflicts / hits:.0%} '
        f'of its hits, mostly of "{rival}". Replace it, or merge the two senses.'
        for sense, seed, hits, conflicts, rival in worst.values()
    ]
