"""The default bootstrap: expectation-maximisation over pooled rules, held to its seeds."""

from typing import ClassVar

import numpy as np
import pyarrow as pa

from wsd.features import names
from wsd.features.extractor import CONTEXT
from wsd.features.matrix import fixed_point, positions_in
from wsd.learn.seeds.counting import Counts, Relabelling
from wsd.learn.seeds.seeded import SeededTarget, common_rules
from wsd.learn.seeds.similarity import Discriminant, likeness
from wsd.model.decision_list import POOLED, DecisionList, Matcher
from wsd.text.vectors import word_vectors

MAX_ITERATIONS = 10
MAX_RULES_PER_SENSE = 1500
_MIN_CHANGE = 0.02  # of the evidence, between two iterations

# A sense's feature distribution is mixed with the overall one. A strong mix keeps a sense from
# feeding on its own noise while it grows; the finished list can afford to be sharper.
_MIX_WHILE_LEARNING = 0.7
_MIX_WHEN_DONE = 0.5
_POSITIONAL_WEIGHT = 0.4  # the positional features overlap, and would count the same word thrice
_SIMILAR_WORDS_WEIGHT = 0.3
_SEED_WEIGHT = 6.0
_LEAST_SEED_LIKENESS = 0.5
_LASTING_SEED_SHARE = 0.5
# Cautious growth: an occurrence without a seed counts for little at first.
_FIRST_TRUST = 0.4
_TRUST_GROWTH = 1.4
_EARLY_PRIOR = 0.5
# Some seeds are simply commoner words than others, so the shares that they suggest are damped.
_PRIOR_WEIGHT = 0.75
# Rules overlap, and their sum is too sure of itself. This changes no winner, only the confidence.
_TEMPERING = 0.75


class PooledLearner:
    name: ClassVar = ""
    features: ClassVar = CONTEXT
    limits: ClassVar = 2, 50_000

    def __init__(self, target: SeededTarget) -> None:
        vocabulary, request, seeds = target.vocabulary, target.request, target.seed_matrix()
        self._rules, self._seeds = target.rules, seeds
        self._documents = vocabulary["documents"].to_numpy()
        nearby = names.nearby_words(self._rules)
        self._word_rows = np.flatnonzero(nearby.is_valid().to_numpy(zero_copy_only=False))
        self._word_vectors = word_vectors(nearby.drop_null().tolist())
        self._seed_vectors = [
            word_vectors([one.words for one in target.reader.seeds if one.sense == sense]).dense()
            for sense in target.check.senses
        ]
        self._common, self._banned = common_rules(request.analysis.language), request.limits.banned
        self._one_sense_per_document = request.target.one_sense_per_document
        self._scale = np.full((len(self._rules), 1), _POSITIONAL_WEIGHT)
        self._scale[self._word_rows] = 1
        mass = vocabulary["mass"].to_numpy()
        self._overall = mass[:, None] / (mass @ self._scale)
        words = self._word_vectors.dense()
        self._discriminant = Discriminant(words, mass[self._word_rows])

        like_seeds = np.zeros(seeds.shape)
        like_seeds[self._word_rows] = likeness(words, self._seed_vectors)
        like_seeds = np.maximum(like_seeds, _LEAST_SEED_LIKENESS * seeds.toarray())
        self._seed_weights = _SEED_WEIGHT * like_seeds
        self._counts: Counts | None = None
        self.iterations = 0
        self.converged = False

    @property
    def _trust(self) -> float:
        return min(1.0, _FIRST_TRUST * _TRUST_GROWTH**self.iterations)

    def relabelling(self) -> Relabelling:
        if self._counts is None:
            weights, prior = self._seed_weights, None
        else:
            weights = self._weights(self._counts, _MIX_WHILE_LEARNING)
            prior = fixed_point(_prior(self._counts) * (1 if self._trust == 1 else _EARLY_PRIOR))
        matcher = Matcher(np.empty(0, int), fixed_point(weights), prior, POOLED)
        discourse = self._one_sense_per_document and self._counts is not None
        return Relabelling(matcher, self._seeds, self._counts is None, self._trust, discourse)

    def rank_rules(self, counts: Counts) -> None:
        change = np.inf
        if self._counts is not None and self._trust == 1:
            change = np.abs(counts.evidence - self._counts.evidence).sum() / counts.evidence.sum()
        self._counts = counts
        self.iterations += 1
        self.converged = change < _MIN_CHANGE or self.iterations >= MAX_ITERATIONS

    def _weights(self, counts: Counts, mix: float) -> np.ndarray:
        within = counts.evidence / np.maximum((counts.evidence * self._scale).sum(axis=0), 1e-9)
        weights = np.log((1 - mix) * within / self._overall + mix) * self._scale
        weights[self._documents < 2] = 0  # one document's words would only confirm its label
        weights[self._word_rows] += self._similar_weights(counts)
        return weights + _LASTING_SEED_SHARE * self._seed_weights

    def _similar_weights(self, counts: Counts, others: np.ndarray | None = None) -> np.ndarray:
        words, evidence = self._word_vectors.dense(), counts.evidence[self._word_rows]
        weights = self._discriminant.weights(words, evidence, words if others is None else others)
        return _SIMILAR_WORDS_WEIGHT * weights

    def decision_list(self) -> DecisionList:
        counts = self._counts
        assert counts is not None, "rank_rules comes first"
        common, vectors = self._common
        is_new = positions_in(common, pa.concat_arrays([self._rules, self._banned])) < 0
        like_seeds = _SEED_WEIGHT * likeness(vectors, self._seed_vectors)
        unseen = self._similar_weights(counts, vectors) + _LASTING_SEED_SHARE * like_seeds
        rules = pa.concat_arrays([self._rules, common.filter(is_new)])
        weights = np.vstack([self._weights(counts, _MIX_WHEN_DONE), unseen[is_new]])
        occurrences = np.vstack([counts.occurrences, np.zeros_like(unseen[is_new])])
        kept = _most_useful(weights, occurrences)
        weights, prior = _TEMPERING * weights[kept], _TEMPERING * _prior(counts)
        return DecisionList.ranked(rules.take(kept), weights, occurrences[kept], prior)


def _prior(counts: Counts) -> np.ndarray:
    return fixed_point(_PRIOR_WEIGHT * np.log((counts.shares + 1) / (counts.shares + 1).sum()))


def _most_useful(weights: np.ndarray, occurrences: np.ndarray) -> np.ndarray:
    """Cap the list by what dropping a rule would change: its weight, times how often it applies."""
    spread = np.ptp(weights, axis=1)
    usefulness = fixed_point(spread) ** 2 * (occurrences.sum(axis=1) + 0.5)
    order = np.argsort(-usefulness, kind="stable")[: MAX_RULES_PER_SENSE * weights.shape[1]]
    return order[usefulness[order] > 0]
