"""Regularised least squares over examples, and turning its scores into probabilities.

Least squares labels senses as well as logistic regression does, and gives every example's
leave-one-out score with the fit, so choosing and calibrating need no cross-validation.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import linalg, optimize, sparse
from scipy.sparse.linalg import LinearOperator, cg

from wsd.model.decision_list import softmax, tempered

MAX_EXACT = 2500  # examples. The exact solution takes cubic time.
_MAX_FOR_CHOOSING = 1200
_HELD_OUT_EVERY = 10
_TOLERANCE = 0.03
_EMPHASES = np.array([0, 0.5, 1])
TEMPERING = 0.7  # the scores understate a narrow lead and overstate a wide one
_USUAL_SHARPNESS = 10.0
_SHARPNESS_FOR_CHOOSING = 8.0
_SHARPNESS_SPREAD = 0.3  # of its logarithm, between targets
_LABEL_NOISE = 0.01

Predictors: TypeAlias = sparse.csr_array | np.ndarray  # example × input


class Fit(NamedTuple):
    """A block's weights are `block.T @ duals`."""

    duals: np.ndarray  # example × sense
    held_out: np.ndarray  # the examples that have `scores`
    scores: np.ndarray  # what each of them scores when the fit has not seen it

    @property
    def offsets(self) -> np.ndarray:
        """Per sense, the weight of an input that is always 1."""
        return self.duals.sum(axis=0)


def fit_ridge(blocks: Sequence[Predictors], shares: np.ndarray, noise: np.ndarray) -> Fit:
    """`shares` is example × sense. An example with more `noise` counts less."""
    if len(shares) <= MAX_EXACT:
        return _fit_exactly(sum(map(_kernel, blocks)), shares, noise)
    held = np.arange(len(shares)) % _HELD_OUT_EVERY == 0
    partial = np.zeros(shares.shape)
    partial[~held] = _solve([block[~held] for block in blocks], shares[~held], noise[~held])
    scores = _scores(blocks, partial)[held]
    return Fit(_solve(blocks, shares, noise, partial.ravel()), np.flatnonzero(held), scores)


def choose_emphasis(
    blocks: Sequence[Predictors], growths: Sequence[float], shares: np.ndarray, noise: np.ndarray
) -> float:
    """The power of its growth, from 0 to 1, to scale each block by.

    Each candidate counts by how well it predicts the examples left out.
    """
    shares, noise = shares[:_MAX_FOR_CHOOSING], noise[:_MAX_FOR_CHOOSING]
    kernels = [_kernel(block[:_MAX_FOR_CHOOSING]) for block in blocks]
    likelihoods = []
    for emphasis in _EMPHASES:
        kernel = sum(
            k * float(by ** (2 * emphasis)) for k, by in zip(kernels, growths, strict=True)
        )
        scores = _fit_exactly(kernel, shares, noise).scores
        right = (softmax(scores * _SHARPNESS_FOR_CHOOSING) * (shares > 0)).sum(axis=1)
        likelihoods.append(np.log(right + _LABEL_NOISE).sum())
    return round(float(softmax(np.array([likelihoods]))[0] @ _EMPHASES), 2)


def sharpness(scores: np.ndarray, labels: np.ndarray) -> float:
    """The factor that makes the best sense's probability its chance of being right.

    `scores` are held out. With few of them, the factor stays the usual one.
    """
    is_right = labels[np.arange(len(labels)), scores.argmax(axis=1)] > 0

    def cost(change: float) -> float:
        odds = softmax(scores * _USUAL_SHARPNESS * np.exp(change))
        confidence = tempered(odds, TEMPERING).max(axis=1)
        likelihood = np.log(np.where(is_right, confidence, 1 - confidence) + 1e-4).sum()
        return (change / _SHARPNESS_SPREAD) ** 2 / 2 - likelihood

    change = optimize.minimize_scalar(cost, bounds=(-2, 2), method="bounded").x
    return round(_USUAL_SHARPNESS * np.exp(change), 2)


def _kernel(block: Predictors) -> np.ndarray:
    products = block @ block.T
    return products if isinstance(products, np.ndarray) else products.toarray()


def _fit_exactly(kernel: np.ndarray | int, shares: np.ndarray, noise: np.ndarray) -> Fit:
    # By Cholesky's factor, which `linalg.inv` offers only in recent versions of SciPy.
    upper, _ = linalg.lapack.dpotri(linalg.cholesky(kernel + np.diag(noise) + 1))
    inverse = upper + np.triu(upper, 1).T
    duals = inverse @ shares
    return Fit(duals, np.arange(len(shares)), shares - duals / np.diag(inverse)[:, None])


def _scores(blocks: Sequence[Predictors], duals: np.ndarray) -> np.ndarray:
    duals = duals.astype(np.float32)
    return sum(block @ (block.T @ duals) for block in blocks) + duals.sum(axis=0)


def _solve(
    blocks: Sequence[Predictors],
    shares: np.ndarray,
    noise: np.ndarray,
    start: np.ndarray | None = None,
) -> np.ndarray:
    """By conjugate gradients, for all senses at once."""

    def times_kernel(flat: np.ndarray) -> np.ndarray:
        duals = flat.reshape(shares.shape)
        return (_scores(blocks, duals) + noise[:, None] * duals).ravel()

    kernel = LinearOperator((shares.size, shares.size), times_kernel, dtype=np.float64)
    return cg(kernel, shares.ravel(), start, rtol=_TOLERANCE, maxiter=500)[0].reshape(shares.shape)
