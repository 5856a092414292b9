"""Fit the weights in wsd/learn/seeds/beliefs.py: python -m benchmarks.clues DATA"""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.trials import Trial, development_trials
from wsd.learn.seeds import beliefs
from wsd.learn.seeds.clues import Clues, company_clues
from wsd.learn.seeds.evidence import TableEvidence
from wsd.learn.seeds.pooled import PooledLearner
from wsd.learn.seeds.reading import CloseReading
from wsd.learn.seeds.seeded import survey_seeds
from wsd.model.decision_list import softmax
from wsd.text.analysis import Analysis
from wsd.text.occurrences import DOCUMENT_SHIFT

# A rare sense has few occurrences, and each matters more.
# No clue tells a broad word's other topics from other senses, and there `other` is the safer error.
_EMPHASIS = {"CoarseWSD": 1.5, "5% of five": 2, "1% of five": 3, "Broad words": 0.2}
_PULL = {"en": 1e-4, "es": 1e-3}  # toward zero, and toward the English weights


class Case:
    """A trial's sample, with its clues and its right senses."""

    def __init__(self, trial: Trial, reading: CloseReading, senses: Sequence[str]) -> None:
        self.kind, self.sample, self.contexts = trial[:2], reading.sample, reading.contexts
        self.clues: Clues = beliefs.beside_unnamed(reading.clues())
        right = [
            senses.index(one) if one in senses else -1
            for one in trial.training["right"].to_pylist()
        ]
        self.right = np.array(right)[self.sample.places % (1 << DOCUMENT_SHIFT)] % len(senses)


def case_of(trial: Trial) -> Case | None:
    evidence = TableEvidence(trial.training)
    [seeded] = survey_seeds(
        evidence, [trial.target], Analysis(trial.language), PooledLearner
    ).values()
    if not seeded.check.can_learn:
        return None
    study, block = seeded.study(), evidence.blocks["t"]
    # Each row's number stands in for its offset, which no clue looks at.
    places = (block.places >> DOCUMENT_SHIFT << DOCUMENT_SHIFT) + np.arange(len(block.places))
    sample = study.sampler.sample([block._replace(places=places)])
    return Case(trial, CloseReading(study, sample), seeded.check.senses)


def fitted(cases: Sequence[Case], names: Sequence[str], toward: np.ndarray, pull: float):
    """Logistic regression in which each family counts the same in each condition."""
    sizes, by_width = Counter(case.kind for case in cases), {}
    for case in cases:
        weights = 1 / case.sample.chances
        weights *= _EMPHASIS.get(case.kind[0], 1) / sizes[case.kind] / weights.sum() / len(sizes)
        clues = np.stack([case.clues[name] for name in names], axis=2).astype(np.float32)
        by_width.setdefault(clues.shape[1], []).append((clues, case.right, weights))
    parts = [list(map(np.concatenate, zip(*own, strict=True))) for own in by_width.values()]

    def loss(by: np.ndarray) -> tuple[float, np.ndarray]:
        total, slopes = pull * (by - toward) @ (by - toward) / 2, pull * (by - toward)
        for clues, right, weights in parts:
            flat, rows = clues.reshape(-1, len(by)), np.arange(len(right))
            chances = softmax((flat @ by.astype(np.float32)).reshape(len(right), -1).astype(float))
            total -= weights @ np.log(chances[rows, right] + 1e-12)
            chances[rows, right] -= 1
            slopes += (chances * weights[:, None]).ravel().astype(np.float32) @ flat
        return total, slopes

    found = minimize(loss, toward, jac=True, method="BFGS", options={"gtol": 1e-4})
    print(f"loss {found.fun:.4f}", file=sys.stderr)
    return found.x


def fit_both(cases: Sequence[Case], english: list[np.ndarray] | None) -> list[np.ndarray]:
    looks = [list(beliefs.FIRST_LOOK), list(beliefs.SECOND_LOOK)]
    toward = english or [np.zeros(len(names)) for names in looks]
    pull = _PULL["es" if english else "en"]
    first = fitted(cases, looks[0], toward[0], pull)
    for case in cases:
        scores = sum(by * case.clues[name] for name, by in zip(looks[0], first, strict=True))
        case.clues |= company_clues(case.sample, case.contexts, softmax(scores))
    return [first, fitted(cases, looks[1], toward[1], pull)]


def cases_of(data: Path, language: str) -> list[Case]:
    return list(filter(None, map(case_of, development_trials(data, language))))


if __name__ == "__main__":
    english = fit_both(cases_of(Path(sys.argv[1]), "en"), None)
    spanish = fit_both(cases_of(Path(sys.argv[1]), "es"), english)
    for look, *weights in zip(("FIRST_LOOK", "SECOND_LOOK"), english, spanish, strict=True):
        print(f"{look}: Weights = {{")
        for name, *by in zip(getattr(beliefs, look), *weights, strict=True):
            print(f'    "{name}": ({by[0]:.2f}, {by[1]:.2f}),')
        print("}")
