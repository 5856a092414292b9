import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from wsd.learn.examples import ridge
from wsd.model.decision_list import softmax, tempered


def problem(seed, size):
    rng = np.random.default_rng(seed)
    blocks = [
        sparse.csr_array(rng.random((size, 9)) < 0.3, dtype=float),
        rng.normal(size=(size, 4)),
    ]
    return blocks, np.eye(3)[rng.integers(3, size=size)], rng.uniform(1, 5, size)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 10_000), st.integers(2, 20))
def test_a_held_out_score_is_that_of_a_fit_without_the_example(seed, size):
    blocks, shares, noise = problem(seed, size)
    others = ridge.fit_ridge([block[1:] for block in blocks], shares[1:], noise[1:])
    score = sum(block[:1] @ (block[1:].T @ others.duals) for block in blocks) + others.offsets
    assert ridge.fit_ridge(blocks, shares, noise).scores[0] == pytest.approx(score[0], abs=1e-8)


def test_the_iterative_fit_agrees_with_the_exact_one(monkeypatch):
    exact = ridge.fit_ridge(*problem(0, 200))
    monkeypatch.setattr(ridge, "MAX_EXACT", 10)
    assert ridge.fit_ridge(*problem(0, 200)).duals == pytest.approx(exact.duals, abs=0.04)


@pytest.mark.parametrize("factor", [5, 20])
def test_the_sharpness_that_made_the_labels_is_recovered(factor):
    rng = np.random.default_rng(0)
    scores = rng.random((5000, 3))
    labels = rng.multinomial(1, tempered(softmax(scores * factor), ridge.TEMPERING))
    assert ridge.sharpness(scores, labels) == pytest.approx(factor, rel=0.15)


def test_emphasis_goes_to_the_block_that_predicts():
    rng = np.random.default_rng(0)
    shares = np.eye(2)[rng.integers(2, size=80)]
    blocks = [shares * 0.2, rng.normal(size=(80, 60)) * 0.2]
    chosen = [ridge.choose_emphasis(blocks, by, shares, np.ones(80) * 5) for by in ([4, 1], [1, 4])]
    assert chosen[0] > 0.6 > 0.2 > chosen[1]
