import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse

from wsd.features.matrix import Features, fixed_point
from wsd.learn.seeds.counting import Block, Counts, Relabelling, count_evidence
from wsd.model.decision_list import FIRST, POOLED, DecisionList, Matcher
from wsd.text.occurrences import DOCUMENT_SHIFT


def make_list(decide, prior=None):
    weights = np.array([[2.0, 0], [0, 3], [1.5, 0], [0.25, 0]])
    rules = pa.array(["nest", "lift", "marsh", "faint"])
    return DecisionList.ranked(rules, weights, weights * 0, prior, decide)


def rows(*names):
    return Features.from_rows(dict.fromkeys(row.split(), 1) for row in names)


def test_the_strongest_rule_decides_or_the_rules_add_up():
    first, pooled = (make_list(decide).apply(rows("nest marsh lift")) for decide in (FIRST, POOLED))
    assert (first.probabilities.argmax(), first.rules.tolist()) == (1, ["lift"])
    assert (pooled.probabilities.argmax(), pooled.rules.tolist()) == (0, ["nest"])
    assert pooled.probabilities[0, 0] == pytest.approx(1 / (1 + np.exp(-0.5)))


@pytest.mark.parametrize("decide", [FIRST, POOLED])
def test_without_a_rule_only_a_prior_answers(decide):
    assert make_list(decide).apply(rows("other", "")).answered.tolist() == [False, False]
    decisions = make_list(decide, np.array([0, 1.0])).apply(rows("other"))
    assert (decisions.answered[0], decisions.probabilities.argmax(), decisions.rules.tolist()) == (
        True,
        1,
        [None],
    )


def test_a_document_sways_an_unclear_occurrence_but_not_a_clear_one_or_its_neighbour():
    features = rows("nest marsh", "nest marsh", "nest marsh", "lift", "", "", "nest marsh", "")
    places = np.array(
        [
            0,
            1000,
            2000,
            3000,
            4000,
            *((1 << DOCUMENT_SHIFT) * n + at for n, at in [(1, 0), (2, 0), (2, 20)]),
        ]
    )
    decisions = make_list(POOLED, np.array([0, 0.1])).apply(features, places)
    assert decisions.probabilities.argmax(axis=1).tolist() == [0, 0, 0, 1, 0, 1, 0, 1]


def test_a_repeated_feature_keeps_its_larger_value():
    features = Features.joined(
        [Features.from_rows([{"a": 0.25, "b": 1}]), Features.from_rows([{"a": 0.5}])]
    )
    assert features.over(pa.array(["b", "x", "a"])).toarray().tolist() == [[1, 0, 0.5]]


@pytest.mark.parametrize("seed", range(10))
def test_counts_are_exactly_the_same_however_documents_are_cut_into_blocks(seed):
    rng = np.random.default_rng(seed)
    values = sparse.csr_array(
        fixed_point(rng.random((300, 40)) * (rng.random((300, 40)) < 0.2), 64)
    )
    documents = np.sort(rng.integers(0, 80, 300))
    places = (documents << DOCUMENT_SHIFT) + np.arange(300) * 100
    matcher = Matcher(np.arange(40), fixed_point(rng.normal(size=(40, 3))), np.zeros(3), POOLED)
    step = Relabelling(matcher, sparse.csr_array(np.eye(40, 3)), False, True)
    whole = count_evidence(Block(values, places, places), step)
    owners = rng.integers(0, 4, 80)[documents]
    parts = [np.flatnonzero(owners == block) for block in rng.permutation(4)]
    blocks = (Block(values[part], places[part], places[part]) for part in parts)
    added = sum(count_evidence(block, step).packed() for block in blocks)
    assert all(map(np.array_equal, Counts.unpacked(added), whole))
    assert whole.labelled.sum() == 300
