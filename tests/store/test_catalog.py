from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from wsd.config import Sense, Target
from wsd.errors import InputError
from wsd.model import TOP, TargetModel
from wsd.model_data import definition_of, digest_of, model_from, rule_table
from wsd.rules.decision_list import DecisionList
from wsd.store.catalog import Catalog
from wsd.store.runs import TargetSummary
from wsd.store.tables import Store
from wsd.text.analysis import Analysis
from wsd.text.features import FeatureSet


def model(name="crane", seed=0):
    rng = np.random.default_rng(seed)
    rules = DecisionList.ranked(pa.array(list("abcde")), *rng.random((2, 5, 3)), rng.random(3))
    target = Target(name, (Sense("x", ("é", "no")),), ("crane",), ban=("b",))
    return TargetModel(
        target, Analysis(), FeatureSet(phrases=("no",)), "seeds", tuple("xyz"), {TOP: rules}
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_model_survives_being_data(seed):
    original = model(seed=seed)
    rules = rule_table([original]).take(np.random.default_rng(seed).permutation(5))
    copy = model_from(definition_of(original), rules)
    assert digest_of(copy) == digest_of(original) != digest_of(model(seed=seed + 1))
    assert replace(copy, lists={}) == replace(original, lists={})


def test_promotions_roll_back_in_order_and_skip_what_was_never_active(tmp_path):
    catalog = Catalog(Store(str(tmp_path)))
    for seed, names in enumerate([("crane", "bass"), ("crane",), ("crane",), ("crane",)]):
        catalog.next_version = seed + 1
        versions = [catalog.add(model(name, seed)) for name in names]
        catalog.promote(versions if seed != 2 else [])
    assert catalog.add(model("crane", 1)).model_version == 2  # the same model again
    for expected in (4, 2, 1):
        assert {name: one.model_version for name, one in catalog.active.items()} == {
            "crane": expected,
            "bass": 1,
        }
        if expected > 1:
            catalog.roll_back()
    with pytest.raises(InputError, match="No earlier model"):
        catalog.roll_back()


@pytest.mark.parametrize(
    ("counts", "flags"),
    [
        ({"a": 550, "b": 450}, []),
        ({"a": 4}, []),
        ({"a": 900, "b": 100}, ['"a" shifted from 50% to 90%', '"b" shifted from 50% to 10%']),
        ({"a": 300, "b": 300, None: 400}, ["coverage shifted from 100% to 60%"]),
    ],
)
def test_only_a_large_shift_beyond_chance_is_flagged(counts, flags):
    summary = TargetSummary.of("crane", 1, counts)
    summary.flag_shifts(TargetSummary.of("crane", 1, {"a": 500, "b": 500}))
    assert summary.flags == flags
