"""Regularised least squares over examples, and turning its scores into probabilities.

Least squares labels senses as well as an SVM does, and gives every example's leave-one-out
score with the fit, so calibration needs no second one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, optimize, sparse
from scipy.sparse.linalg import LinearOperator, cg

from wsd.rules.decision_list import softmax

MAX_EXACT = 2500  # examples. The exact solution takes cubic time.
_HELD_OUT_EVERY = 8
_TOLERANCE = 0.003
_USUAL_SHARPNESS = 7.0
_SHARPNESS_SPREAD = 0.3  # of its logarithm, between targets
_LABEL_NOISE = 0.01

Block = sparse.csr_array | np.ndarray  # example × input


class Fit(NamedTuple):
    """A block's weights are `block.T @ duals`."""

    duals: np.ndarray  # example × sense
    offsets: np.ndarray  # per sense
    held_out: np.ndarray  # the examples that have `scores`
    scores: np.ndarray  # what each of them scores when the fit has not seen it


def fit_ridge(blocks: Sequence[Block], labels: np.ndarray, noise: np.ndarray) -> Fit:
    """`labels` marks each example's right senses. An example with more `noise` counts less."""
    shares = (labels / labels.sum(axis=1, keepdims=True)).astype(np.float32)
    rows = np.arange(len(labels))
    if len(labels) <= MAX_EXACT:
        kernel = np.diag(noise) + 1  # the 1 is a constant input
        for block in blocks:
            kernel += block @ block.T
        inverse = linalg.inv(kernel, assume_a="pos")
        duals = inverse @ shares
        return Fit(duals, duals.sum(axis=0), rows, shares - duals / np.diag(inverse)[:, None])

    held = rows % _HELD_OUT_EVERY == 0
    partial = _solve([block[~held] for block in blocks], shares[~held], noise[~held])
    scores = sum(block[held] @ (block[~held].T @ partial) for block in blocks)
    duals = _solve(blocks, shares, noise)
    return Fit(duals, duals.sum(axis=0), rows[held], scores + partial.sum(axis=0))


def _solve(blocks: Sequence[Block], shares: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """By conjugate gradients, for all senses at once."""

    def times_kernel(flat: np.ndarray) -> np.ndarray:
        duals = flat.reshape(shares.shape).astype(np.float32)
        products = sum(block @ (block.T @ duals) for block in blocks)
        return (products + duals.sum(axis=0) + noise[:, None] * duals).ravel()

    kernel = LinearOperator((shares.size, shares.size), times_kernel, dtype=np.float64)
    return cg(kernel, shares.ravel(), rtol=_TOLERANCE, maxiter=500)[0].reshape(shares.shape)


def sharpness(scores: np.ndarray, labels: np.ndarray) -> float:
    """The factor that makes held-out scores log-odds. With few examples it stays the usual one."""

    def cost(change: float) -> float:
        right = (softmax(scores * _USUAL_SHARPNESS * np.exp(change)) * labels).sum(axis=1)
        return (change / _SHARPNESS_SPREAD) ** 2 / 2 - np.log(right + _LABEL_NOISE).sum()

    change = optimize.minimize_scalar(cost, bounds=(-2, 2), method="bounded").x
    return round(_USUAL_SHARPNESS * np.exp(change), 2)
