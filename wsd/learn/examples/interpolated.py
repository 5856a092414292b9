"""One interpolated decision list (Yarowsky 2000, section 2.2), with its leave-one-out answers."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wsd.features.matrix import present, row_numbers

MAX_RULES = 5000
_STRENGTHS = 2.0 ** np.arange(-3, 8)  # of smoothing, in examples
_FREQUENCY_BANDS = [2, 3, 6, 20]
_POOLING = 20  # each type's estimate is smoothed with this many observations of all types
_MIN_FOR_ADAPTING = 20
_ZERO_COUNT = 0.1
# The paper's ratio divides all of the prior out, which lets a rare sense win on one example.
_PRIOR_SHARE = 0.35
_RAW_SHARE = 0.25  # keeps a frequent feature that was never wrong ahead of its type's average
_HISTORY_SHARE = 0.5


class Smoothing(NamedTuple):
    """How much to believe each feature."""

    types: np.ndarray  # per feature, a row of `strengths`
    strengths: np.ndarray  # type × frequency band
    bonuses: np.ndarray  # per feature, added to its log-likelihood ratio

    @classmethod
    def estimate(
        cls, values: sparse.csr_array, shares: np.ndarray, types: np.ndarray, bonuses: np.ndarray
    ) -> "Smoothing":
        """Take the strengths under which the other examples best predict each one."""
        counts = present(values).T @ shares
        others = counts.sum(axis=1)[values.indices] - 1
        at = others > 0.5
        rows, columns, others = row_numbers(values)[at], values.indices[at], others[at]
        agreeing = ((counts[columns] - shares[rows]) * shares[rows]).sum(axis=1)
        by_chance = (_prior(shares.sum(axis=0) - shares) * shares).sum(axis=1)[rows]
        shape = types.max(initial=0) + 1, len(_FREQUENCY_BANDS) + 1, -1
        groups, size = types[columns] * shape[1] + _band(others), shape[0] * shape[1]
        likelihoods = (np.log((agreeing + s * by_chance) / (others + s)) for s in _STRENGTHS)
        fit = np.stack([np.bincount(groups, one, size) for one in likelihoods], 1).reshape(shape)
        sizes = np.bincount(groups, minlength=size).reshape(shape)
        by_band, by_type = (
            fit.sum(axis, keepdims=True) / np.maximum(sizes.sum(axis, keepdims=True), 1)
            for axis in (0, 1)
        )
        best = (fit + _POOLING * (by_band + by_type)).argmax(axis=2)
        return cls(types, _STRENGTHS[best], bonuses)

    def adapted(self, values: sparse.csr_array, shares: np.ndarray) -> "Smoothing":
        """For a part of the examples: a type may mean little overall, and much within the part."""
        if len(shares) < _MIN_FOR_ADAPTING:
            return self
        own = Smoothing.estimate(values, shares, self.types, self.bonuses)
        return self._replace(strengths=np.sqrt(self.strengths * own.strengths))

    def strength(self, columns: np.ndarray, totals: np.ndarray) -> np.ndarray:
        return self.strengths[self.types[columns], _band(totals)][:, None]


class InterpolatedList:
    def __init__(
        self,
        values: sparse.csr_array,
        shares: np.ndarray,
        smoothing: Smoothing,
        whole: "InterpolatedList | None" = None,
    ) -> None:
        """`shares` is example × sense. The examples are a part of those of the `whole`."""
        self._values, self._shares = values, shares
        self._smoothing: Smoothing = smoothing.adapted(values, shares) if whole else smoothing
        self.counts: np.ndarray = present(values).T @ shares
        self._senses: np.ndarray = shares.sum(axis=0)
        self.prior = _prior(self._senses)
        self._whole: InterpolatedList = whole or self
        self._seen: np.ndarray = whole._seen if whole else np.rint(self.counts.sum(axis=1))

    def _estimate(self, columns: np.ndarray, counts: np.ndarray, prior: np.ndarray) -> np.ndarray:
        """Each feature's sense distribution. It is smoothed toward what sibling lists know."""
        expected = prior
        if self._whole is not self:
            elsewhere = np.maximum(self._whole.counts[columns] - self.counts[columns], 0)
            likelihoods = elsewhere / _prior(self._whole._senses - self._senses)
            strength = self._whole._smoothing.strength(columns, elsewhere.sum(axis=1))
            expected = prior * (likelihoods + strength)
            expected /= expected.sum(axis=1, keepdims=True)
        totals = counts.sum(axis=1)
        strength = self._smoothing.strength(columns, totals)
        return (counts + strength * expected) / (totals[:, None] + strength)

    def _ratios(self, columns: np.ndarray, counts: np.ndarray, senses: np.ndarray) -> np.ndarray:
        """The log-likelihood ratio of each feature's best sense, given its distribution."""
        best = senses.argmax(axis=1)
        inside = counts[np.arange(len(best)), best]
        raw = np.log((inside + _ZERO_COUNT) / (counts.sum(axis=1) - inside + _ZERO_COUNT))
        odds = (1 - _RAW_SHARE) * _logit(senses.max(axis=1)) + _RAW_SHARE * raw
        return odds - _PRIOR_SHARE * _logit(self.prior)[best] + self._smoothing.bonuses[columns]

    @cached_property
    def left_out(self) -> tuple[np.ndarray, np.ndarray]:
        """Leave-one-out: each example's first rule's column (or -1), and that rule's answer."""
        at = self._seen[self._values.indices] > 1
        rows, columns = row_numbers(self._values)[at], self._values.indices[at]
        counts = np.maximum(self.counts[columns] - self._shares[rows], 0)
        said = _prior(self._senses - self._shares)
        senses = self._estimate(columns, counts, said[rows])
        order = np.lexsort((-self._ratios(columns, counts, senses), rows))
        first = order[np.flatnonzero(np.diff(rows[order], prepend=-1))]
        deciding = np.full(len(said), -1)
        deciding[rows[first]], said[rows[first]] = columns[first], senses[first]
        return deciding, said

    def rules(self) -> tuple[np.ndarray, np.ndarray]:
        """The rules' columns, strongest first, and their sense distributions."""
        columns = np.flatnonzero(self._seen)
        counts = self.counts[columns]
        overall = self._estimate(columns, counts, self.prior)
        residual, strength = self._history()
        senses = residual[columns] + strength * overall
        senses /= senses.sum(axis=1, keepdims=True)
        ratios = (1 - _HISTORY_SHARE) * self._ratios(columns, counts, overall)
        ratios += _HISTORY_SHARE * self._ratios(columns, counts, senses)
        order = np.lexsort((-self._seen[columns], -ratios.round(6)))[:MAX_RULES]
        order = order[ratios[order] > (1 - _PRIOR_SHARE) * _logit(self.prior.max())]
        return columns[order], senses[order]

    def _history(self) -> tuple[np.ndarray, float]:
        """The examples that no earlier rule takes, per rule, and the fitted weight against them.

        With n such examples, the paper's β is weight / (weight + n).
        """
        deciding, said = self.left_out
        taken = deciding >= 0
        deciding, said, own = deciding[taken], said[taken], self._shares[taken]
        residual = np.zeros_like(self.counts)
        np.add.at(residual, deciding, own)
        others = np.maximum(residual[deciding] - own, 0)

        def likelihood(weight: float) -> float:
            right = ((others + weight * said) * own).sum(axis=1)
            return np.log(right / (others.sum(axis=1) + weight)).sum()

        return residual, max(_STRENGTHS[::-1], key=likelihood)


def _prior(counts: np.ndarray) -> np.ndarray:
    return (counts + _ZERO_COUNT) / (counts + _ZERO_COUNT).sum(axis=-1, keepdims=True)


def _band(counts: np.ndarray) -> np.ndarray:
    return np.searchsorted(_FREQUENCY_BANDS, counts + 0.5)


def _logit(probabilities: np.ndarray) -> np.ndarray:
    probabilities = np.clip(probabilities, 1e-9, 1 - 1e-9)
    return np.log(probabilities / (1 - probabilities))
