"""The thesis's method on an example small enough to work out here."""

from math import log
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse

from wsd.features.eker import eker_features
from wsd.features.matrix import Features
from wsd.learn.seeds.counting import Block, count_evidence, relabel
from wsd.learn.thesis import Gold, ThesisLoop, eker_list, has_converged, prune
from wsd.text.parser import Parse

WORDS = pa.array(["fruit", "blue", "ripe", "cloud", "big"])
SEEDED = SimpleNamespace(rules=WORDS, seed_matrix=lambda: sparse.csr_array(np.eye(5, 2)))
BANANA, SKY, NONE = 0, 1, -1


def matrix(*sentences):
    """Earlier words are nearer to the target."""
    rows = ({word: 1 / (1 + at) for at, word in enumerate(one.split())} for one in sentences)
    return Features.from_rows(rows).over(WORDS)


def strengths(rules):
    pairs = zip(rules.rules.tolist(), rules.weights, strict=True)
    return {rule: (row.argmax(), pytest.approx(row.max(), abs=1e-3)) for rule, row in pairs}


def test_the_twelve_feature_types_skip_non_content_words():
    words = "She peeled the ripe X and ate slices".split()
    lemmas = "she peel the ripe x and eat slice".split()
    tags = "PRP VBD DT JJ NN CC VBD NNS".split()
    features = eker_features(Parse(4, words, lemmas, [""] * 8, tags, [""] * 8, range(8)))
    assert set(features) == {
        *(f'word "{word}" in the sentence' for word in ("peeled", "ripe", "ate", "slices")),
        *(f'lemma "{word}" in the sentence' for word in ("peel", "ripe", "eat", "slice")),
        'word "ripe" to the left',
        'lemma "ripe" to the left',
        'word "ate" to the right',
        'lemma "eat" to the right',
        'words "peeled ripe" to the left',
        'lemmas "peel ripe" to the left',
        'words "ate slices" to the right',
        'lemmas "eat slice" to the right',
        'words "ripe" to the left and "ate" to the right',
        'lemmas "ripe" to the left and "eat" to the right',
    }


def test_two_iterations_worked_out():
    sentences = [
        "fruit ripe", "fruit ripe big", "fruit ripe", "blue cloud big", "blue cloud", "blue",
        "blue fruit ripe", "ripe", "cloud", "big",
    ]  # fmt: skip
    block = Block(matrix(*sentences), np.arange(10) << 32, np.arange(10))
    learner = ThesisLoop(SEEDED, threshold=1)

    # The nearest seed divides, so "blue fruit ripe" is a sky.
    step = learner.relabelling()
    assert relabel(block, step)[0].tolist() == [*[BANANA] * 3, *[SKY] * 4, *[NONE] * 3]
    learner.rank_rules(count_evidence(block, step))
    assert learner.learned().rules.rules.tolist()[:2] == ["blue", "cloud"]
    assert strengths(learner.learned().rules) == {
        "blue": (SKY, log(4 / 0.1)),
        "cloud": (SKY, log(2 / 0.1)),
        "fruit": (BANANA, log(3 / 1)),
        "ripe": (BANANA, log(3 / 1)),
    }  # "big" is log(1 / 1), below the threshold

    # The list now labels "ripe" and "cloud" too.
    step = learner.relabelling()
    assert relabel(block, step)[0].tolist()[-3:] == [BANANA, SKY, NONE]
    learner.rank_rules(count_evidence(block, step))
    assert strengths(learner.learned().rules)["ripe"] == (BANANA, log(4 / 1))
    assert strengths(learner.learned().rules)["cloud"] == (SKY, log(3 / 0.1))


def test_relabelling_moves_and_drops_seeded_occurrences():
    block = Block(
        matrix("fruit", "fruit cloud", "blue fruit", "blue cloud", *["blue cloud"] * 8),
        np.arange(12),
        np.arange(12),
    )
    learner = ThesisLoop(SEEDED)
    learner.rank_rules(count_evidence(block, learner.relabelling()))
    # "fruit" is log(2 / 1) and gets no rule; "cloud" is log(9 / 1), for the sky.
    assert relabel(block, learner.relabelling())[0].tolist()[:2] == [NONE, SKY]


def test_with_more_senses_all_the_others_count_against():
    rules = eker_list(WORDS[:2], np.array([[30.0, 1, 2], [5, 4, 4]]), 2)
    assert strengths(rules) == {"fruit": (0, log(30 / 3))}


def test_pruning_drops_rules_that_decide_wrongly_more_often_than_rightly():
    rules = eker_list(WORDS, np.array([[9.0, 0], [0, 8], [7, 0], [0, 6], [5, 0]]), 2)
    values = matrix("fruit cloud", "blue", "blue", "ripe", "ripe", "ripe")
    held_out = Gold(values, np.array([BANANA, SKY, BANANA, SKY, SKY, BANANA]))
    # "cloud" is never reached, and "blue" breaks even.
    assert prune(rules, WORDS, held_out).rules.tolist() == ["fruit", "blue", "cloud", "big"]


@pytest.mark.parametrize(
    ("recalls", "converged"),
    [
        ([0.5] * 4, False),
        ([0.5] * 5, True),
        ([0.1, 0.5, 0.51, 0.52, 0.4], True),
        ([0.1, 0.5, 0.52, 0.52, 0.52], False),
    ],
)
def test_it_stops_after_three_iterations_without_a_point_gained(recalls, converged):
    assert has_converged(recalls) == converged
