from collections import Counter

import numpy as np
import pytest

from wsd.evaluation.estimates import UNKNOWN, Checked, Estimator, thresholds
from wsd.evaluation.scores import wilson_interval
from wsd.evaluation.shares import Sizes, share_interval
from wsd.evaluation.strata import Stratum, stratify

SENSES = ["bird", "machine", "other"]


def planted_labels(random, size):
    """Sense, confidence and truth. The confidence overstates how often the sense is right."""
    senses = random.choice(np.array([*SENSES, None]), size, p=[0.6, 0.33, 0.05, 0.02])
    confidences = (1 - random.beta(0.3, 3, size) / 2).round(3)
    is_right = (random.random(size) < confidences - 0.02) & np.not_equal(senses, None)
    return senses, confidences, np.where(is_right, senses, random.choice(SENSES, size))


def strata_of(senses, confidences, rows):
    counts = {one: Counter(confidences[senses == one].tolist()) for one in set(senses)}
    plan, places = stratify(counts, rows), np.zeros(len(senses), int)
    for at, one in enumerate(plan):
        places[(senses == one.sense) & (confidences >= one.least_confidence)] = at
    return [(one, plan[one], np.flatnonzero(places == at)) for at, one in enumerate(plan)]


def audit(random, labels, strata):
    return [
        Checked(stratum, *(column[at] for column in labels))
        for stratum, count, members in strata
        for at in random.choice(members, count, replace=False)
    ]


@pytest.mark.parametrize("seed", range(20))
def test_strata_hold_every_label_once_and_each_gets_a_row(seed):
    random = np.random.default_rng(seed)
    size, rows = random.integers(1, 600), random.integers(4, 300)
    strata = strata_of(*planted_labels(random, size)[:2], rows)
    assert all(1 <= count <= one.labels == len(members) for one, count, members in strata)
    assert sum(one.labels for one, _, _ in strata) == size
    assert sum(count for _, count, _ in strata) == min(rows, size)


def test_a_rare_sense_gets_far_more_than_its_share():
    plan = stratify({"bird": {0.99: 100_000}, "other": {0.99: 50}, None: {0.0: 2}}, 100)
    rows = {stratum.sense: count for stratum, count in plan.items()}
    assert rows["other"] >= 10 and rows[None] == 2


def test_figures_are_unbiased_and_their_intervals_hold_and_beat_plain_rows():
    random = np.random.default_rng(0)
    senses, confidences, truths = labels = planted_labels(random, 20_000)
    strata = strata_of(senses, confidences, 100)
    estimators = [Estimator(audit(random, labels, strata), SENSES) for _ in range(100)]
    for sense in ("bird", "other"):
        given, true = senses == sense, truths == sense
        facts = {
            "precision": true[given].mean(),
            "recall": given[true].mean(),
            "share": true.mean(),
        }
        for name, fact in facts.items():
            value, low, high = np.array([getattr(one, name)(sense) for one in estimators]).T
            assert np.mean((low <= fact) & (fact <= high)) >= 0.92
            assert name == "recall" or value.mean() == pytest.approx(fact, abs=0.02)
    width = np.mean([np.diff(one.share("bird")[1:]) for one in estimators])
    assert width < 0.7 * np.diff(wilson_interval(60, 100))[0]


def test_with_every_label_answered_nothing_is_uncertain():
    random = np.random.default_rng(1)
    senses, confidences, truths = labels = planted_labels(random, 80)
    estimator = Estimator(audit(random, labels, strata_of(senses, confidences, 100)), SENSES)
    assert estimator.share("bird") == pytest.approx([(truths == "bird").mean()] * 3, abs=1e-4)
    assert estimator.accuracy() == pytest.approx([(truths == senses).mean()] * 3, abs=1e-4)


def rows_of(sense, confidence, labels, answers):
    stratum = Stratum(sense, confidence, labels)
    return [Checked(stratum, sense, confidence, answer) for answer in answers]


def test_a_stratum_without_an_answer_could_be_anything():
    rows = rows_of("bird", 1, 700, ["bird"] * 50) + rows_of("machine", 1, 300, [None] * 5)
    estimator = Estimator(rows, SENSES)
    assert estimator.precision("machine")[1:] == (0, 1)
    assert estimator.share("bird").low < 0.7 and estimator.share("bird").high == 1
    assert estimator.precision("other") == UNKNOWN


def test_a_threshold_is_named_or_needs_more_rows_or_is_out_of_reach():
    unsure = rows_of("bird", 0.55, 2000, ["bird", "machine"] * 10)
    machines = rows_of("machine", 1, 1000, ["machine"] * 8 + ["other"] * 2)

    def found(sure):
        return thresholds(
            rows_of("bird", 0.97, 9000, ["bird"] * sure) + unsure + machines, SENSES, 0.95
        )

    assert list(found(80)) == ["bird"]
    confidence, precision, recall, more_rows = found(80)["bird"]
    assert (confidence, recall.value, more_rows) == (0.6, 0.9, 0) and precision.low >= 0.95
    more_rows = found(20)["bird"].more_rows
    assert 60 <= more_rows <= 100  # it takes some 50 right answers, and two rows in five are sure


def test_a_share_s_interval_holds_where_senses_come_in_bursts():
    random, held = np.random.default_rng(0), []
    for _ in range(500):
        sizes, is_bird = random.geometric(0.15, 40), random.random(40) < 0.3
        low, high = share_interval(
            sizes @ is_bird, Sizes(40, sizes.sum(), sizes @ sizes, sizes.max())
        )
        held.append(low <= 0.3 <= high)
    assert np.mean(held) >= 0.95
    assert share_interval(30, Sizes(100, 100, 100, 1)) == pytest.approx(wilson_interval(30, 100))
