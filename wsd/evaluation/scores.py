"""Compare labels with the right senses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from wsd.core.inventory import lineage

_Z_95 = 1.96
_CALIBRATION_BINS = 10
NO_ANSWER = "(none)"


class Judged(NamedTuple):
    """A label, beside the right senses."""

    target: str
    right: Sequence[str]  # any one of these
    sense: str | None  # None where the model abstains
    confidence: float | None = None
    baseline: str | None = None  # the most frequent sense in training

    @property
    def is_right(self) -> bool:
        return self.sense in self.right

    @property
    def expected(self) -> str:
        """Of several right senses, the one under which this label is counted."""
        return self.sense if self.sense and self.is_right else self.right[0]


def score(judged: Sequence[Judged], parents: Mapping[str, str] | None = None) -> dict[str, Any]:
    """Overall scores, with each target's under `targets`. `parents` is a sense hierarchy."""
    by_target = defaultdict(list)
    for label in judged:
        by_target[label.target].append(label)
    hierarchy = Hierarchy(parents) if parents else None
    targets: dict[str, dict[str, Any]] = {
        name: _scores(own, hierarchy)
        | {"macro_f1": macro_f1(own), "senses": sense_scores(own), "confusion": confusion(own)}
        for name, own in sorted(by_target.items())
    }
    return _scores(judged, hierarchy) | {
        "macro_f1": fmean(own["macro_f1"] for own in targets.values()),
        "mean_recall": fmean(own["recall"] for own in targets.values()),
        "targets": targets,
    }


def _scores(judged: Sequence[Judged], hierarchy: "Hierarchy | None") -> dict[str, Any]:
    answered = [label for label in judged if label.sense is not None]
    right = sum(label.is_right for label in answered)

    def rates(credit: float) -> dict[str, float]:
        return {"precision": credit / max(len(answered), 1), "recall": credit / len(judged)}

    scores: dict[str, Any] = {
        "examples": len(judged),
        **rates(right),
        "coverage": len(answered) / len(judged),
        "precision_interval": wilson_interval(right, len(answered)),
        "recall_interval": wilson_interval(right, len(judged)),
        "most_frequent_sense": fmean(label.baseline in label.right for label in judged),
        "calibration_error": calibration_error(answered),
    }
    if hierarchy:
        scores["grains"] = {
            "fine": rates(right),
            "mixed": rates(sum(map(hierarchy.mixed_credit, answered))),
            "coarse": rates(sum(map(hierarchy.coarse_credit, answered))),
        }
    return scores


def wilson_interval(right: float, total: float) -> tuple[float, float]:
    """The 95% interval of a rate."""
    if not total:
        return 0.0, 1.0
    centre = (right + _Z_95**2 / 2) / (total + _Z_95**2)
    half = _Z_95 * (right * (total - right) / total + _Z_95**2 / 4) ** 0.5 / (total + _Z_95**2)
    return max(centre - half, 0.0), min(centre + half, 1.0)


def sense_scores(judged: Sequence[Judged]) -> dict[str, dict[str, Any]]:
    """Of one target. A rate of nothing is 0, and its interval is from 0 to 1."""
    expected = Counter(label.expected for label in judged)
    given = Counter(label.sense for label in judged if label.sense is not None)
    right = Counter(label.sense for label in judged if label.is_right)
    return {
        sense: {
            "examples": expected[sense],
            "labels": given[sense],
            "precision": right[sense] / max(given[sense], 1),
            "recall": right[sense] / max(expected[sense], 1),
            "f1": 2 * right[sense] / (expected[sense] + given[sense]),
            "precision_interval": wilson_interval(right[sense], given[sense]),
            "recall_interval": wilson_interval(right[sense], expected[sense]),
        }
        for sense in sorted({*expected, *given})
    }


def macro_f1(judged: Sequence[Judged]) -> float:
    """The mean F1 of one target's senses that occur among the right ones."""
    return fmean(own["f1"] for own in sense_scores(judged).values() if own["examples"])


def confusion(judged: Iterable[Judged]) -> dict[str, dict[str, int]]:
    """For each right sense, how often each sense was given."""
    table: dict[str, Counter[str]] = defaultdict(Counter)
    for label in judged:
        table[label.expected][label.sense or NO_ANSWER] += 1
    return {sense: dict(sorted(row.items())) for sense, row in sorted(table.items())}


def calibration_error(judged: Sequence[Judged]) -> float | None:
    """The expected gap between confidence and accuracy, over ten bins of equal width."""
    pairs = [(one.confidence, one.is_right) for one in judged if one.confidence is not None]
    if not pairs:
        return None
    confidence, right = np.array(pairs).T
    bins = np.minimum((confidence * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(pairs))


class Hierarchy:
    """SENSEVAL's grains, after Melamed and Resnik."""

    def __init__(self, parents: Mapping[str, str]) -> None:
        self._parents = parents
        self._children = Counter(parents.values())

    def coarse_credit(self, label: Judged) -> float:
        majors = [lineage(sense, self._parents)[-1] for sense in label.right]
        return lineage(label.sense or "", self._parents)[-1] in majors

    def mixed_credit(self, label: Judged) -> float:
        """A subsense of a right sense is right. A sense above it is a guess among its children."""
        if set(lineage(label.sense or "", self._parents)) & set(label.right):
            return 1.0
        credit = 0.0
        for sense in label.right:
            chance = 1.0
            for above in lineage(sense, self._parents)[1:]:
                chance /= self._children[above]
                credit += chance * (above == label.sense)
        return min(credit, 1.0)
