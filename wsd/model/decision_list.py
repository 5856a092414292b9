"""A decision list, and the one matcher that applies it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from wsd.features.matrix import Features, fixed_point, positions_in, reduce_rows, row_numbers
from wsd.model.discourse import Discourse
from wsd.model.rule_index import RuleIndex

FIRST, POOLED = "first", "pooled"
UNMATCHED = np.iinfo(np.int32).max


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def tempered(probabilities: np.ndarray, power: float) -> np.ndarray:
    """Raise the gaps in log-odds to a power. Below 1, small gaps count more and large ones less."""
    return tempered_scores(np.log(np.maximum(probabilities, 1e-300)), power)


def tempered_scores(scores: np.ndarray, power: float) -> np.ndarray:
    return softmax(-((scores.max(axis=1, keepdims=True) - scores) ** power))


def margins(weights: np.ndarray) -> np.ndarray:
    """How far each row's best sense leads the next: a rule's log-likelihood ratio."""
    if weights.shape[1] < 2:
        return np.zeros(len(weights))
    ordered = np.sort(weights, axis=1)
    return ordered[:, -1] - ordered[:, -2]


@dataclass(frozen=True)
class DecisionList:
    rules: pa.Array  # strongest first
    weights: np.ndarray  # rule × sense: log-likelihoods, in fixed point
    counts: np.ndarray  # rule × sense: the occurrences behind each rule
    prior: np.ndarray | None  # a score per sense. Without one, no matching rule means no answer.
    decide: str = POOLED
    next_lists: pa.Array | None = None  # per rule, the list that it hands over to, or null

    @classmethod
    def ranked(
        cls,
        rules: pa.Array,
        weights: np.ndarray,
        counts: np.ndarray,
        prior: np.ndarray | None,
        decide: str = POOLED,
    ) -> "DecisionList":
        """Order rules by their strength, then by their counts, then by name."""
        weights = fixed_point(weights - weights.min(axis=1, keepdims=True))
        keys = pa.table({"strength": -margins(weights), "count": -counts.sum(1), "rule": rules})
        order = pc.sort_indices(keys, [(key, "ascending") for key in keys.column_names]).to_numpy()
        prior = None if prior is None else fixed_point(prior)
        return cls(rules.take(order), weights[order], counts[order], prior, decide)

    def keep(self, rows: np.ndarray) -> "DecisionList":
        """The list with only these rules, in this order."""
        kept = self.rules.take(rows), self.weights[rows], self.counts[rows]
        next_lists = None if self.next_lists is None else self.next_lists.take(rows)
        return DecisionList(*kept, self.prior, self.decide, next_lists)

    def without(self, rules: pa.Array) -> "DecisionList":
        return self.keep(np.flatnonzero(positions_in(self.rules, rules) < 0))

    @cached_property
    def _index(self) -> RuleIndex:
        return RuleIndex(self.rules)

    def matcher(self, names: pa.Array) -> "Matcher":
        ranks = self._index.ranks(names)
        weights = np.zeros((len(names), self.weights.shape[1]))
        is_rule = ranks >= 0
        weights[is_rule] = self.weights[ranks[is_rule]]
        return Matcher(np.where(is_rule, ranks, UNMATCHED), weights, self.prior, self.decide)

    def evidence(self, features: Features) -> np.ndarray:
        """Occurrence × sense: the weights of the matching rules, added up."""
        return features.values @ self.matcher(features.names).weights

    def apply(
        self,
        features: Features,
        places: np.ndarray | None = None,
        whole: Discourse | None = None,
        *,
        over_runner_up: bool = False,
    ) -> "Decisions":
        """A label's rule does most for it against all other senses, or `over_runner_up` alone."""
        matcher = self.matcher(features.names)
        scores, answered = matcher.scores(features.values, places, whole)
        senses, rivals = scores.argmax(axis=1), None
        if over_runner_up:
            is_chosen = senses[:, None] == np.arange(scores.shape[1])
            rivals = np.where(is_chosen, -np.inf, scores).argmax(axis=1)
        ranks = matcher.deciding_ranks(features.values, senses, rivals)
        rules = self.rules.take(pa.array(ranks, mask=ranks == UNMATCHED))
        return Decisions(softmax(scores), answered, rules)


class Decisions(NamedTuple):
    probabilities: np.ndarray  # occurrence × sense
    answered: np.ndarray
    rules: pa.Array  # the strongest rule for the winning sense; null where none speaks for it

    def replaced(self, mask: np.ndarray, others: "Decisions") -> "Decisions":
        """`others` has a row for each occurrence that the mask selects."""
        probabilities, answered = self.probabilities.copy(), self.answered.copy()
        probabilities[mask], answered[mask] = others.probabilities, others.answered
        rules = pc.replace_with_mask(self.rules, pa.array(mask), others.rules)
        return Decisions(probabilities, answered, rules)


class Matcher(NamedTuple):
    """A list laid over the columns of a feature matrix. This is what an iteration broadcasts."""

    ranks: np.ndarray  # each column's place in the list, or UNMATCHED
    weights: np.ndarray  # column × sense
    prior: np.ndarray | None
    decide: str

    def scores(
        self,
        values: sparse.csr_array,
        places: np.ndarray | None = None,
        whole: Discourse | None = None,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each occurrence's log-odds per sense, and whether the list has an answer for it.

        With `places`, a document's occurrences sway each other. If these rows are only a part of
        their document, `whole` speaks for all of it.
        """
        prior = np.zeros(self.weights.shape[1]) if self.prior is None else self.prior
        if self.decide == POOLED:
            evidence = values @ self.weights
            if places is not None:
                evidence += (whole or Discourse.of(places, len(prior), [evidence])).pull(places)
            return evidence + prior, evidence.any(axis=1) | (self.prior is not None)
        # The lowest rank wins. The column rides along in the low bits.
        keys = (self.ranks[values.indices].astype(np.int64) << 32) | values.indices
        best = reduce_rows(np.minimum, keys, values, int(UNMATCHED) << 32)
        matched = (best >> 32) != UNMATCHED
        scores = np.tile(prior, (len(best), 1))
        scores[matched] = self.weights[best[matched] & 0xFFFFFFFF]
        return scores, matched | (self.prior is not None)

    def deciding_ranks(
        self, values: sparse.csr_array, senses: np.ndarray, rivals: np.ndarray | None = None
    ) -> np.ndarray:
        """The rank of the rule that does most for each occurrence's sense, or UNMATCHED."""
        ranks = self.ranks[values.indices]
        if self.decide == POOLED:
            rows = row_numbers(values)
            if rivals is None:
                support = self.support()[values.indices, senses[rows]]
            else:
                support = self.weights[values.indices, senses[rows]]
                support -= self.weights[values.indices, rivals[rows]]
            support *= values.data
            strongest = reduce_rows(np.maximum, support, values, 0)
            ranks = np.where((support == strongest[rows]) & (support > 0), ranks, UNMATCHED)
        return reduce_rows(np.minimum, ranks, values, UNMATCHED)

    def support(self) -> np.ndarray:
        """Column × sense: a rule's weight for the sense, less its mean weight for the others."""
        others = max(self.weights.shape[1] - 1, 1)
        return self.weights - (self.weights.sum(axis=1, keepdims=True) - self.weights) / others
