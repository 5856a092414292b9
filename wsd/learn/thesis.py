"""The decision lists of Eker (2007): scoring, post-pruning and the bootstrapping loop."""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from wsd.features.extractor import EKER
from wsd.learn.examples.labelled import ExampleLearner, Labelled
from wsd.learn.seeds.counting import Counts, Relabelling
from wsd.learn.seeds.evidence import Evidence
from wsd.learn.seeds.seeded import Learned, SeededTarget
from wsd.model.decision_list import FIRST, UNMATCHED, DecisionList
from wsd.model.target_model import TOP

THRESHOLD = 2.0
MAX_LISTS = 15
_ZERO_COUNT = 0.1
_MIN_LISTS = 5
_PATIENCE = 3
_MIN_GAIN = 0.01
_PRUNING_EVERY = 5  # the thesis holds out 500 examples beside 2,000


class Gold(NamedTuple):
    """Occurrences with known senses, over the vocabulary."""

    values: sparse.csr_array
    senses: np.ndarray


def eker_list(vocabulary: pa.Array, counts: np.ndarray, threshold: float) -> DecisionList:
    """A rule for each feature whose commonest sense outnumbers all others by enough."""
    inside = counts.max(axis=1)
    outside = np.maximum(counts.sum(axis=1) - inside, _ZERO_COUNT)
    ratios = np.log(np.maximum(inside, _ZERO_COUNT) / outside)
    kept = np.flatnonzero((ratios > threshold) & (ratios > 0))
    weights = np.eye(counts.shape[1])[counts[kept].argmax(axis=1)] * ratios[kept, None]
    return DecisionList.ranked(vocabulary.take(kept), weights, counts[kept], None, FIRST)


def answers(rules: DecisionList, vocabulary: pa.Array, values: sparse.csr_array) -> np.ndarray:
    """Each occurrence's sense, or -1."""
    scores, answered = rules.matcher(vocabulary).scores(values)
    return np.where(answered, scores.argmax(axis=1), -1)


def prune(rules: DecisionList, vocabulary: pa.Array, held_out: Gold) -> DecisionList:
    """Drop the rules that give more wrong answers than right ones on the held-out set."""
    senses = answers(rules, vocabulary, held_out.values)
    ranks = rules.matcher(vocabulary).deciding_ranks(held_out.values, senses)
    used = ranks != UNMATCHED
    outcomes = np.where(senses == held_out.senses, 1, -1)[used]
    balance = np.bincount(ranks[used], outcomes, minlength=len(rules.rules))
    return rules.keep(np.flatnonzero(balance >= 0))


def has_converged(validation_recalls: list[float]) -> bool:
    gains = np.diff(validation_recalls[-_PATIENCE - 1 :])
    return len(validation_recalls) >= _MIN_LISTS and not (gains > _MIN_GAIN + 1e-12).any()


class ThesisLoop:
    """Without gold labels it cannot prune or see convergence, and runs to its limit."""

    name: ClassVar = "eker"
    features: ClassVar = EKER
    limits: ClassVar = 1, 300_000
    finds_unnamed: ClassVar = False

    @classmethod
    def start(
        cls, evidence: Evidence, targets: Mapping[str, SeededTarget]
    ) -> dict[str, "ThesisLoop"]:
        return {name: cls(target) for name, target in targets.items()}

    def __init__(
        self,
        target: SeededTarget,
        *,
        threshold: float = THRESHOLD,
        held_out: Gold | None = None,
        validation: Gold | None = None,
    ) -> None:
        self._vocabulary, self._seeds, self._threshold = (
            target.rules,
            target.seed_matrix(),
            threshold,
        )
        self._held_out, self._validation = held_out, validation
        self._list = eker_list(target.rules, np.zeros(self._seeds.shape), threshold)
        self._recalls: list[float] = []
        self.iterations = 0

    @property
    def converged(self) -> bool:
        return self.iterations >= MAX_LISTS or has_converged(self._recalls)

    def relabelling(self) -> Relabelling:
        matcher = self._list.matcher(self._vocabulary)
        return Relabelling(matcher, self._seeds, from_seeds=not self.iterations)

    def rank_rules(self, counts: Counts) -> None:
        self.iterations += 1
        self._list = eker_list(self._vocabulary, counts.occurrences, self._threshold)
        if self._held_out:
            self._list = prune(self._list, self._vocabulary, self._held_out)
        if self._validation:
            senses = answers(self._list, self._vocabulary, self._validation.values)
            self._recalls.append(float(np.mean(senses == self._validation.senses)))

    def learned(self) -> Learned:
        return Learned(self._list)


class ThesisList(ExampleLearner):
    """From examples: one list, pruned on a fifth of them."""

    name, features = "eker", EKER

    def learn(self, examples: Labelled) -> dict[str, DecisionList]:
        held = np.arange(1, len(examples.labels) + 1) % _PRUNING_EVERY == 0
        rules = eker_list(examples.rules, examples.take(~held).counts(), THRESHOLD)
        held_out = Gold(examples.values[held], examples.labels[held].argmax(axis=1))
        return {TOP: prune(rules, examples.rules, held_out)}
