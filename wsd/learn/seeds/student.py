"""Find the rules that say of each row in a sample what is believed of it."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from wsd.features.matrix import fixed_point
from wsd.learn.seeds.contexts import Contexts
from wsd.model.decision_list import softmax
from wsd.text.vectors import unit

MAX_RULES_PER_SENSE = 1500
# How far each kind of weight is expected to move. The target's own form and its neighbours are
# freer than the topic: one sense per collocation is the stronger rule.
_FEATURE_SCALES = {"words": 0.35, "collocations": 0.6, "form": 1.5}
_MEANING_SCALE = 0.35
_MAIN_AXES, _MAIN_AXES_SCALE = 20, 1.5  # those along which the sample's meanings differ most
_PRIOR_SCALE = 3.0
_STEPS = 15


class Adjustment(NamedTuple):
    """What to add to a list."""

    weights: np.ndarray  # feature × sense
    directions: np.ndarray  # dimension × sense: the weights of any word, from its vector
    prior: np.ndarray


class Student:
    """Each fit starts where the last one ended."""

    def __init__(self, contexts: Contexts, senses: int, values: sparse.csr_array) -> None:
        """`values` are the rows to fit, over the contexts' features."""
        self._contexts, self._used = contexts, np.unique(contexts.values.indices)
        scales = np.zeros((contexts.values.shape[1], 1), np.float32)
        for kind, columns in contexts.kinds._asdict().items():
            scales[columns] = _FEATURE_SCALES[kind]
        self._scales = scales[self._used]
        self._values = sparse.csr_array(values[:, self._used] * self._scales.T)
        self.centre = np.average(contexts.meanings, 0, contexts.weights)
        meanings = contexts.meanings - self.centre
        self._axes = np.linalg.eigh(unit(meanings).T @ unit(meanings))[1]
        self._axes[:, :-_MAIN_AXES] *= _MEANING_SCALE
        self._axes[:, -_MAIN_AXES:] *= _MAIN_AXES_SCALE
        meanings = values[:, contexts.kinds.words] @ contexts.vectors - self.centre
        constant = np.full((len(meanings), 1), _PRIOR_SCALE, np.float32)
        self._dense = np.hstack([meanings @ self._axes, constant])
        self._fitted = np.zeros((len(self._used) + self._dense.shape[1], senses))

    def fit(self, given: np.ndarray, wanted: np.ndarray, counted: np.ndarray) -> Adjustment:
        """From the `given` scores toward the `wanted` chances. Each row is `counted` so often."""
        contexts, used = self._contexts, self._used
        fitted = regress(self._values, self._dense, given, wanted, counted, self._fitted)
        self._fitted, directions = fitted, self._axes @ fitted[len(used) : -1]
        weights = np.zeros((contexts.values.shape[1], fitted.shape[1]))
        weights[used] = self._scales * fitted[: len(used)]
        weights[contexts.kinds.words] += contexts.vectors @ directions.astype(np.float32)
        # Every occurrence has a form, so what the forms share belongs to the prior.
        forms = contexts.kinds.form
        shared = np.average(contexts.values[:, forms] @ weights[forms], 0, contexts.weights)
        weights[forms] -= shared
        prior = _PRIOR_SCALE * fitted[-1] - self.centre @ directions + shared
        return Adjustment(weights, directions, prior)


def regress(
    values: sparse.csr_array,
    dense: np.ndarray,
    given: np.ndarray,
    wanted: np.ndarray,
    counted: np.ndarray,
    start: np.ndarray,
) -> np.ndarray:
    """Logistic regression toward the `wanted` chances, on top of the `given` scores.

    It gives the weights of the sparse columns, and then those of the dense ones.
    """
    width, transposed = values.shape[1], values.T.tocsr()

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(start.shape).astype(np.float32)
        chances = softmax(values @ weights[:width] + dense @ weights[width:] + given)
        errors = ((chances - wanted) * counted[:, None]).astype(np.float32)
        slopes = np.vstack([transposed @ errors, dense.T @ errors])
        surprise = -(counted @ (wanted * np.log(chances + 1e-30))).sum()
        return surprise + flat @ flat / 2, slopes.ravel() + flat

    options = {"maxiter": _STEPS}
    found = minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(start.shape)


def most_useful(weights: np.ndarray, occurrences: np.ndarray, limit: int) -> np.ndarray:
    """Cap a list by what dropping a rule would change: its weight, times how often it applies."""
    spread = np.ptp(weights, axis=1)
    usefulness = fixed_point(spread) ** 2 * (occurrences.sum(axis=1) + 0.5)
    order = np.argsort(-usefulness, kind="stable")[:limit]
    return order[usefulness[order] > 0]
