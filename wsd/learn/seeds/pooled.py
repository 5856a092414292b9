"""The default bootstrap: pooled rules, counted over all occurrences and held to a guide."""

from collections.abc import Mapping
from functools import partial
from typing import ClassVar

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from wsd.features import names
from wsd.features.extractor import CONTEXT
from wsd.features.matrix import fixed_point, positions_in
from wsd.learn.seeds.counting import Counts, Relabelling
from wsd.learn.seeds.evidence import Evidence
from wsd.learn.seeds.guide import SEED_WEIGHT, Guide, fit_guide
from wsd.learn.seeds.reading import CloseReading, Study
from wsd.learn.seeds.sample import Sample
from wsd.learn.seeds.seeded import Learned, SeededTarget, common_rules
from wsd.learn.seeds.similarity import directions_of, likeness
from wsd.learn.seeds.student import MAX_RULES_PER_SENSE, most_useful
from wsd.model.decision_list import POOLED, DecisionList, Matcher

MAX_ITERATIONS = 5
_MIN_CHANGE = 0.02  # of the evidence, between two iterations
# A sense's feature distribution is mixed with the overall one, so that no rule is certain.
_MIX = 0.5
_POSITIONAL_WEIGHT = 0.4  # the positional features overlap, and would count the same word thrice
_GUIDE_WEIGHT = 0.7
_COUNTS_WEIGHT = 0.45
# Counts favour a small sense, which would grow on its own labels. Held fully, it loses recall.
_HOLD = 0.5
_LACK_WEIGHT = 0.5  # of a collocation that a sense has less often than its size would give
_LEAST_EXPECTED = 4  # occurrences; a rarer collocation says little by its absence
# A new sentence has few of the sample's words, and its scores come out too low. A full window has
# enough. These are words per context, and the factors for them.
_SURER = (6, 10), (1.35, 1.0)


class PooledLearner:
    name: ClassVar = ""
    features: ClassVar = CONTEXT
    limits: ClassVar = 2, 50_000
    finds_unnamed: ClassVar = True

    @classmethod
    def start(
        cls, evidence: Evidence, targets: Mapping[str, SeededTarget]
    ) -> dict[str, "PooledLearner"]:
        studies = {name: target.study() for name, target in targets.items()}
        guides = evidence.on_samples(
            {name: (one.sampler, partial(_guide, one)) for name, one in studies.items()}
        )
        return {name: cls(target, guides[name]) for name, target in targets.items()}

    def __init__(self, target: SeededTarget, guide: Guide) -> None:
        self._target, self._guide, self._seeds = target, guide, target.seed_matrix()
        self._is_word = np.array(names.nearby_words(target.rules).is_valid())
        self._scale = np.where(self._is_word, 1, _POSITIONAL_WEIGHT)[:, None]
        mass = target.vocabulary["mass"].to_numpy()
        self._overall = mass[:, None] / (mass @ self._scale)
        self._discourse = target.request.target.one_sense_per_document
        self._list = Matcher(np.empty(0, int), guide.weights, guide.prior, POOLED)
        self._counts: Counts | None = None
        self._counted = np.zeros_like(guide.weights)
        self.iterations = 0
        self.converged = False

    def relabelling(self) -> Relabelling:
        return Relabelling(self._list, self._seeds, one_sense_per_document=self._discourse)

    def rank_rules(self, counts: Counts) -> None:
        change = np.inf
        if self._counts is not None:
            change = np.abs(counts.evidence - self._counts.evidence).sum() / counts.evidence.sum()
        self._counts = counts
        self.iterations += 1
        self.converged = change < _MIN_CHANGE or self.iterations >= MAX_ITERATIONS

        within = counts.evidence / np.maximum((counts.evidence * self._scale).sum(axis=0), 1e-9)
        counted = np.log((1 - _MIX) * within / self._overall + _MIX) * self._scale
        # One document's words would only confirm its label.
        counted[self._target.vocabulary["documents"].to_numpy() < 2] = 0
        self._counted = counted
        weights = _GUIDE_WEIGHT * self._guide.weights + _COUNTS_WEIGHT * counted
        # One sense per collocation, among the senses that have seeds. `other` is many senses.
        seeded = slice(len(self._target.check.seeded))
        found, shares = counts.evidence[:, seeded], counts.shares[seeded] + 1e-9
        expected = found.sum(axis=1, keepdims=True) * shares / shares.sum()
        lack = np.minimum(np.log((found + _LEAST_EXPECTED) / (expected + _LEAST_EXPECTED)), 0)
        weights[:, seeded] += _LACK_WEIGHT * lack * ~self._is_word[:, None]
        rules = self._list._replace(
            weights=fixed_point(weights), prior=_GUIDE_WEIGHT * self._guide.prior
        )
        shift = self._guide.anchor.shift(rules, self._discourse)
        self._list = rules._replace(prior=fixed_point(rules.prior + _HOLD * shift))

    def learned(self) -> Learned:
        assert self._counts and self._list.prior is not None, "rank_rules comes first"
        request, seeds = self._target.request, self._target.seed_words
        common, vectors = common_rules(request.analysis.language)
        known = pa.concat_arrays([self._target.rules, request.limits.banned])
        is_new = positions_in(common, known) < 0
        counted = directions_of(self._target.vocabulary, self._counted)
        unseen = vectors @ (self._guide.directions + counted).astype(np.float32)
        unseen[:, : len(seeds)] += SEED_WEIGHT * likeness(vectors, seeds)
        rules = pa.concat_arrays([self._target.rules, common.filter(is_new)])
        weights = np.vstack([self._list.weights, _GUIDE_WEIGHT * unseen[is_new]])
        occurrences = np.vstack([self._counts.occurrences, np.zeros_like(unseen[is_new])])
        kept = most_useful(weights, occurrences, MAX_RULES_PER_SENSE * weights.shape[1])
        scale, tempering = self._guide.anchor.sureness(self._list, self._discourse)
        words = self._counts.evidence[self._is_word].sum() / self._counts.shares.sum()
        scale *= np.interp(words, *_SURER)
        weights, prior = scale * weights[kept], scale * self._list.prior
        ranked = DecisionList.ranked(rules.take(kept), weights, occurrences[kept], prior)
        return Learned(ranked, tempering)


def _guide(study: Study, sample: Sample) -> Guide:
    """This runs on an executor."""
    # The number of threads can change a product's last bits, and with them a row's group.
    with threadpool_limits(1):
        reading = CloseReading(study, sample)
        return fit_guide(reading, reading.beliefs())
