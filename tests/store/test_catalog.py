from dataclasses import fields, replace

import numpy as np
import pyarrow as pa
import pytest

from wsd.config import Sense, Target
from wsd.errors import InputError
from wsd.model import TOP, TargetModel
from wsd.model_data import _FIELDS, definition_of, digest_of, model_from, rule_table
from wsd.rules.decision_list import DecisionList
from wsd.store.catalog import Catalog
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


def test_pruning_keeps_the_newest_versions_and_the_way_back(tmp_path):
    catalog = Catalog(Store(str(tmp_path)))
    for number in range(1, 11):
        catalog.next_version = number
        versions = [
            catalog.add(model(name, number)) for name in ("crane", "bass")[: 1 + (number == 1)]
        ]
        catalog.promote(versions if number <= 4 else [])
    assert [one.model_version for one in catalog.prune(2)] == [1, 2, 5, 6, 7, 8]
    catalog.roll_back()
    active = {name: one.model_version for name, one in catalog.active.items()}
    assert active == {"crane": 3, "bass": 1}


def test_every_field_of_a_model_is_in_its_stored_definition():
    for record, stored in _FIELDS.items():
        elsewhere = {"version", "rules", "weights", "counts", "next_lists"} - set(stored.split())
        assert {field.name for field in fields(record)} - elsewhere == set(stored.split())
