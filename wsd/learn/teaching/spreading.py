"""How one answer moves the beliefs about other contexts, and which answer would move them most.

A model's errors are not independent: contexts that are alike share them. This is a Gaussian process
over those errors, in log-odds, whose covariance is the contexts' kinship.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.linalg import solve_triangular
from scipy.optimize import minimize

from wsd.features.matrix import present
from wsd.learn.seeds.contexts import Contexts
from wsd.model.decision_list import softmax

# The variance of the error that two contexts share, for each way of being alike.
SHARED = {
    "groups": 5.0,
    "place": 9.0,
    "direction": 1.0,
    "words": 1.0,
    "collocations": 3.0,
    "form": 2.0,
    "document": 4.0,
}
_REACH = 0.4
_WRONG_ANSWERS = 0.03
_DOUBT = 0.015  # no belief is so firm that answers cannot move it
_ANSWER_NOISE = 8.0
_CURIOSITY = 0.01  # what a sure belief is still worth checking
_STEPS = 40


def _likenesses(contexts: Contexts) -> Iterator[tuple[str, np.ndarray]]:
    """Each is row × row."""
    groups = np.hstack(contexts.groupings).astype("f4")
    cosines = contexts.points @ contexts.points.T
    yield "groups", groups @ groups.T / len(contexts.groupings)
    yield "place", np.exp((cosines - 1) / _REACH)
    yield "direction", cosines
    for kind, columns in contexts.kinds._asdict().items():
        yield kind, _overlap(contexts.values[:, columns])
    yield "document", contexts.documents[:, None] == contexts.documents


def kinship_of(contexts: Contexts) -> np.ndarray:
    kinship = np.zeros((len(contexts.points),) * 2, np.float32)
    for name, likeness in _likenesses(contexts):
        kinship += np.float32(SHARED[name]) * likeness
    return kinship


def _overlap(values: sparse.csr_array) -> np.ndarray:
    """The cosine, with rare features counting more."""
    values = values * np.log(values.shape[0] / (present(values).sum(axis=0) + 1) + 1)
    values = (values / np.sqrt((values**2).sum(axis=1) + 1e-9)[:, None]).tocsr().astype("f4")
    return (values @ values.T).toarray()


def spread(
    kinship: np.ndarray, beliefs: np.ndarray, rows: np.ndarray, senses: np.ndarray
) -> np.ndarray:
    """The beliefs, row × sense, once these rows are known to have these senses."""
    if not len(rows):
        return beliefs
    doubted = (1 - _DOUBT) * beliefs + _DOUBT / beliefs.shape[1]
    scores, answers = np.log(doubted), np.eye(beliefs.shape[1])[senses]
    root = np.linalg.cholesky(kinship[np.ix_(rows, rows)] + 0.01 * np.eye(len(rows)))

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        chances = softmax(scores[rows] + root @ flat.reshape(answers.shape))
        meant = (chances * answers).sum(axis=1, keepdims=True)
        given = meant + _WRONG_ANSWERS
        slopes = root.T @ (meant / given * (chances - answers))
        return flat @ flat / 2 - np.log(given).sum(), flat + slopes.ravel()

    found = minimize(
        loss, np.zeros(answers.size), jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}
    )
    pulls = solve_triangular(root.T, found.x.reshape(answers.shape))
    moved = np.maximum(beliefs + softmax(scores + kinship[rows].T @ pulls) - doubted, 0)
    moved = (moved + 1e-30) * (beliefs > 0)  # what a part of speech rules out stays so
    return moved / moved.sum(axis=1, keepdims=True)


def most_telling(
    kinship: np.ndarray, beliefs: np.ndarray, answered: np.ndarray, is_open: np.ndarray
) -> Iterator[int]:
    """The open rows. Each would settle most of the doubt that the earlier ones leave."""
    doubt = (1 - beliefs.max(axis=1) + _CURIOSITY).astype("f4")
    known = kinship[answered]
    noise = _ANSWER_NOISE * np.eye(len(answered), dtype="f4")
    left = kinship - known.T @ np.linalg.solve(known[:, answered] + noise, known)
    is_open = is_open.copy()
    while is_open.any():
        worth = doubt * (left**2 @ doubt) / (left.diagonal() + _ANSWER_NOISE)
        row = int(np.where(is_open, worth, -1).argmax())
        yield row
        is_open[row] = False
        left -= np.outer(left[row] / (left[row, row] + _ANSWER_NOISE), left[row])
