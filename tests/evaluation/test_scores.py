import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd.evaluation.scores import Hierarchy, Judged, score, wilson_interval

PARENTS = {"4.1": "4", "4.2": "4", "4.1.1": "4.1", "4.1.2": "4.1"}
SENSES = st.sampled_from([*PARENTS, "4", "5"])


def test_scores_worked_out_by_hand():
    answers = [
        Judged("crane", ["bird"], "bird", 0.95, "bird"),
        Judged("crane", ["bird", "machine"], "machine", 0.95, "bird"),
        Judged("crane", ["machine"], "bird", 0.6, "bird"),
        Judged("crane", ["machine"], None, None, "bird"),
        Judged("bass", ["fish"], "fish", 0.6, "music"),
    ]
    scores = score(answers)
    keys = "precision", "recall", "coverage", "most_frequent_sense", "mean_recall"
    assert [scores[key] for key in keys] == pytest.approx([3 / 4, 3 / 5, 4 / 5, 2 / 5, 3 / 4])
    assert scores["calibration_error"] == pytest.approx((0.1 + 0.2) / 4)
    assert scores["targets"]["crane"]["macro_f1"] == pytest.approx((2 / 3 + 1 / 2) / 2)
    senses = scores["targets"]["crane"]["senses"]
    rates = [senses[one][rate] for one in senses for rate in ("precision", "recall", "f1")]
    assert rates == pytest.approx([1 / 2, 1, 2 / 3, 1, 1 / 3, 1 / 2])
    confusion = {"bird": {"bird": 1}, "machine": {"(none)": 1, "bird": 1, "machine": 1}}
    assert scores["targets"]["crane"]["confusion"] == confusion


@pytest.mark.parametrize(
    ("right", "given", "mixed", "coarse"),
    [
        ("4", "4.1.1", 1, 1),
        ("4.1", "4", 0.5, 1),
        ("4.1.1", "4", 0.25, 1),
        ("4.1", "4.2", 0, 1),
        ("4.1", "5", 0, 0),
    ],
)
def test_grains(right, given, mixed, coarse):
    hierarchy, answer = Hierarchy(PARENTS), Judged("promise", [right], given)
    assert (hierarchy.mixed_credit(answer), hierarchy.coarse_credit(answer)) == (mixed, coarse)


def test_wilson_interval():
    assert wilson_interval(81, 100) == pytest.approx((0.722, 0.875), abs=0.001)


@given(st.lists(st.tuples(st.lists(SENSES, min_size=1), st.none() | SENSES), min_size=1))
def test_scores_are_consistent(pairs):
    scores = score([Judged("promise", *pair) for pair in pairs], PARENTS)
    fine, mixed, coarse = (grain["recall"] for grain in scores["grains"].values())
    assert scores["recall"] == fine <= mixed <= coarse <= scores["coverage"]
    assert fine == pytest.approx(scores["precision"] * scores["coverage"])
    assert scores["recall_interval"][0] - 1e-9 <= fine <= scores["recall_interval"][1] + 1e-9
