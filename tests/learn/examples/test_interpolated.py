import numpy as np
from scipy import sparse

from wsd.learn.examples.interpolated import InterpolatedList, Smoothing


def smoothing_of(values, shares, types):
    return Smoothing.estimate(values, shares, np.array(types), np.zeros(len(types)))


def test_a_type_that_misleads_is_smoothed_more_than_one_that_does_not():
    rng = np.random.default_rng(0)
    senses = rng.integers(2, size=400)
    telling, random = 2 * rng.integers(50, size=400) + senses, rng.integers(100, size=400)
    values = sparse.csr_array(np.hstack([np.eye(100)[telling], np.eye(100)[random]]))
    strengths = smoothing_of(values, np.eye(2)[senses], [0] * 100 + [1] * 100).strengths
    assert (strengths[0, :3] < 1).all() and (strengths[1, 1:3] >= 4).all()


def test_a_rule_speaks_for_the_examples_that_earlier_rules_leave_it():
    # The second feature mostly has sense 0, but only where the first has already decided.
    rows = [([1, 1, 0], 0)] * 60 + [([0, 1, 0], 1)] * 15 + [([0, 0, 1], 1)] * 60
    values = sparse.csr_array(np.array([row for row, _ in rows], float))
    shares = np.eye(2)[[sense for _, sense in rows]]
    columns, senses = InterpolatedList(
        values, shares, smoothing_of(values, shares, [0] * 3)
    ).rules()
    assert columns[-1] == 1 and senses[-1].argmax() == 1
