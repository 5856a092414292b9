"""From an audit's rows to figures about all of a target's labels, with 95% intervals.

A row stands for as many labels as its stratum has per answered row. The intervals come from drawing
the answers that nobody gave, many times, at the rates that each stratum's rows make plausible.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from wsd.evaluation.strata import Stratum

_DRAWS = 2000
_IMAGINED = 0.5  # rows; see `_end`
_CONFIDENCES = 0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999
_GROWTH = 1.25, 1.5, 2, 2.5, 3, 4, 6, 8, 12, 20


class Checked(NamedTuple):
    """A row of an audit. The label may be a later model's, and so differ from the stratum's."""

    stratum: Stratum
    sense: str | None
    confidence: float
    answer: str | None


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        if self == UNKNOWN:
            return "-"
        return f"{self.value:.1%} ({100 * self.low:.1f}-{100 * self.high:.1f})"


UNKNOWN = Estimate(0.0, 0.0, 1.0)


class Threshold(NamedTuple):
    """With `more_rows`, it is not shown yet, and that many more would probably show it."""

    confidence: float
    precision: Estimate
    recall: Estimate
    more_rows: int = 0


class _Counts:
    """How many of a stratum's labels are of each kind. A kind is a label's sense and an answer."""

    def __init__(
        self,
        rows: Sequence[Checked],
        senses: Sequence[str],
        growth: float,
        random: np.random.Generator,
    ) -> None:
        kinds = list(product(dict.fromkeys(row.sense for row in rows), senses))
        self.senses, self.answers = np.array(kinds, object).T
        times = Counter((row.sense, row.answer) for row in rows)
        seen, labels = np.array([times[kind] for kind in kinds]), rows[0].stratum.labels
        self.known = seen * min(growth, labels / max(float(seen.sum()), 1))
        self.unknown = round(labels - self.known.sum())
        self.is_answered = seen.any()
        # Per draw: the kinds of the unknown labels, and how many are like the imagined row instead.
        if self.is_answered:
            self.rates = seen / seen.sum()
            plausible = random.gamma(self.known, size=(_DRAWS, len(kinds)))
            plausible /= plausible.sum(axis=1, keepdims=True)
            self.drawn = random.multinomial(self.unknown, plausible)
            chance = random.beta(_IMAGINED, self.known.sum(), _DRAWS)
            self.imagined = random.binomial(self.unknown, chance)
        else:
            self.rates = np.full(len(kinds), 1 / len(kinds))
            self.drawn = np.tile(labels * self.rates, (_DRAWS, 1))
            self.imagined = np.full(_DRAWS, labels)
        self.likeliest = labels * self.rates


class Estimator:
    def __init__(self, rows: Sequence[Checked], senses: Collection[str], growth: float = 1) -> None:
        """`senses` are the possible answers. `growth` pretends to so many times the rows."""
        by_stratum = defaultdict(list)
        for row in sorted(rows, key=repr):
            by_stratum[row.stratum].append(row)
        possible = sorted({*senses, *(row.answer for row in rows if row.answer)})
        random = np.random.default_rng(0)
        self._strata = [_Counts(own, possible, growth, random) for own in by_stratum.values()]

    def precision(self, sense: str) -> Estimate:
        return self._share_of(lambda one: (one.answers == sense, one.senses == sense))

    def recall(self, sense: str) -> Estimate:
        return self._share_of(lambda one: (one.senses == sense, one.answers == sense))

    def share(self, sense: str) -> Estimate:
        return self._share_of(lambda one: (one.answers == sense, True))

    def labelled_share(self, sense: str) -> Estimate:
        return self._share_of(lambda one: (one.senses == sense, True))

    def accuracy(self) -> Estimate:
        """A label without a sense counts as wrong."""
        return self._share_of(lambda one: (one.senses == one.answers, True))

    def _share_of(self, kinds: Callable[[_Counts], tuple[np.ndarray, Any]]) -> Estimate:
        """`kinds` says which count, and among which. A pair below is a part and its whole."""
        pairs = {}
        for one in self._strata:
            counted, among = np.broadcast_arrays(*kinds(one))
            pairs[one] = np.stack([counted & among, among], axis=1).astype(float)
        part, whole = np.sum([one.likeliest @ pairs[one] for one in pairs], axis=0)
        if not whole:
            return UNKNOWN
        value = part / whole
        low, high = (_end(pairs, value, side) for side in (-1, 1))
        return Estimate(
            *(round(float(end), 4) for end in (value, min(low, value), max(high, value)))
        )


def _end(pairs: Mapping[_Counts, np.ndarray], value: float, side: int) -> float:
    """The low (-1) or high (1) end of an interval.

    A sample may have missed a kind of error altogether. So we imagine half a row more, where it
    pushes the figure furthest to this side. For one stratum, that is like Jeffreys' interval.
    """
    pushes = {one: side * pairs[one] @ [1, -value] for one in pairs}
    answered = [one for one in pairs if one.is_answered]
    worst = max(
        answered,
        key=lambda one: (
            (pushes[one].max() - one.rates @ pushes[one]) * one.unknown / (one.known.sum() + 1)
        ),
        default=None,
    )
    totals = np.zeros((_DRAWS, 2))
    for one, own in pairs.items():
        drawn = one.drawn @ own
        if one is worst or not one.is_answered:
            replaced = one.imagined[:, None] / max(one.unknown, 1)
            drawn += replaced * (one.unknown * own[pushes[one].argmax()] - drawn)
        totals += one.known @ own + drawn
    parts, wholes = totals.T
    shares = np.divide(parts, wholes, out=np.full(_DRAWS, float(side > 0)), where=wholes > 0)
    return float(np.quantile(shares, 0.5 + side * 0.475).clip(0, 1))


def thresholds(
    rows: Sequence[Checked], senses: Collection[str], precision: float
) -> dict[str, Threshold]:
    """Per sense, the least confidence at which the whole interval reaches the precision.

    A sense is left out if even twenty times the rows would not show one.
    """
    answered = sum(row.answer is not None for row in rows)
    labels = sum(stratum.labels for stratum in {row.stratum for row in rows})
    kept = {
        least: [row if row.confidence >= least else row._replace(sense=None) for row in rows]
        for least in _CONFIDENCES
    }
    now = {least: Estimator(kept[least], senses) for least in _CONFIDENCES}
    found: dict[str, Threshold] = {}
    for growth in (1, *_GROWTH):
        for least, present in now.items():
            pending = [one for one in senses if one not in found]
            if hopeful := [one for one in pending if present.precision(one).value >= precision]:
                then = present if growth == 1 else Estimator(kept[least], senses, growth)
                more = min(int(np.ceil(answered * (growth - 1))), labels - answered)
                found |= {
                    sense: Threshold(least, present.precision(sense), present.recall(sense), more)
                    for sense in hopeful
                    if then.precision(sense).low >= precision
                }
    return found
