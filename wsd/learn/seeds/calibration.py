"""Hold a list to what is believed of a sample: in its senses' shares, and in how sure it is."""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wsd.features.matrix import VALUE_STEPS
from wsd.learn.seeds.sample import Sample
from wsd.model.decision_list import Matcher, softmax, tempered_scores

_NEWTON_STEPS = 8
_POWERS = np.arange(0.4, 1.01, 0.1).round(1)
_SCALES = 2 ** np.arange(-2, 1.6, 0.25)
_NEVER = -1e6


class Anchor(NamedTuple):
    """A sample with its beliefs."""

    steps: sparse.csr_array  # its values in VALUE_STEPS, since the driver holds every target's
    places: np.ndarray
    weights: np.ndarray  # how many of the corpus's occurrences each row stands for, roughly
    beliefs: np.ndarray  # occurrence × sense; 0 where a sense is ruled out

    @classmethod
    def of(cls, sample: Sample, weights: np.ndarray, beliefs: np.ndarray) -> "Anchor":
        steps = (sample.values * VALUE_STEPS).astype(np.uint8)
        return cls(steps, sample.places, weights / sample.chances, beliefs)

    def shift(self, rules: Matcher, discourse: bool) -> np.ndarray:
        """What to add to each sense's scores, so that it gets the share that is believed."""
        scores = self._scores(rules, discourse)
        shift, senses = np.zeros(scores.shape[1]), np.eye(scores.shape[1])
        for _ in range(_NEWTON_STEPS):
            chances = softmax(scores + shift)
            weighted = chances.T * self.weights
            curvature = senses * (weighted.sum(axis=1) + 0.1) - weighted @ chances
            slope = self.weights @ (self.beliefs - chances) - 0.1 * shift
            shift += np.linalg.solve(curvature, slope).clip(-2, 2)
        return shift

    def sureness(self, rules: Matcher, discourse: bool) -> tuple[float, float]:
        """A factor for the scores and a power for `tempered`.

        Rules overlap, so fifty of them that agree are not as sure as their sum says.
        """
        # Stored by column, since NumPy is slow to reduce rows of a few numbers.
        scores, beliefs = map(np.asfortranarray, (self._scores(rules, discourse), self.beliefs))

        def surprise(pair: tuple[float, float]) -> float:
            chances = tempered_scores(pair[0] * scores, pair[1])
            return -self.weights @ (beliefs * np.log(chances + 1e-9)).sum(axis=1)

        scale, power = min(product(_SCALES, _POWERS), key=surprise)
        return float(scale), float(power)

    def _scores(self, rules: Matcher, discourse: bool) -> np.ndarray:
        rules = rules._replace(weights=rules.weights / VALUE_STEPS)
        scores, _ = rules.scores(self.steps, self.places if discourse else None)
        return np.where(self.beliefs > 0, scores, _NEVER)
