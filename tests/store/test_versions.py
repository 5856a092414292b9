from dataclasses import fields, replace

import numpy as np
import pyarrow as pa
import pytest

from wsd.core.config import Sense, Target
from wsd.core.errors import InputError
from wsd.features.extractor import FeatureSet
from wsd.model.decision_list import DecisionList
from wsd.model.stored import _FIELDS, definition_of, digest_of, model_from, rule_table
from wsd.model.target_model import SEEDS, TOP, Origin, TargetModel
from wsd.store.store import Store
from wsd.store.versions import Versions
from wsd.text.analysis import Analysis


def model(name="crane", seed=0):
    rng = np.random.default_rng(seed)
    rules = DecisionList.ranked(pa.array(list("abcde")), *rng.random((2, 5, 3)), rng.random(3))
    target = Target(name, (Sense("x", ("é", "no")),), ("crane",), ban=("b",))
    features = FeatureSet(phrases=("no",))
    return TargetModel(target, Analysis(), features, Origin(SEEDS), tuple("xyz"), {TOP: rules})


@pytest.mark.parametrize("seed", range(5))
def test_a_model_survives_being_data(seed):
    original = model(seed=seed)
    rules = rule_table([original]).take(np.random.default_rng(seed).permutation(5))
    copy = model_from(definition_of(original), rules)
    assert digest_of(copy) == digest_of(original) != digest_of(model(seed=seed + 1))
    assert replace(copy, lists={}) == replace(original, lists={})


def test_promotions_roll_back_in_order_and_skip_what_was_never_active(tmp_path):
    versions = Versions(Store(str(tmp_path)))
    for seed, names in enumerate([("crane", "bass"), ("crane",), ("crane",), ("crane",)]):
        versions.next_number = seed + 1
        added = [versions.add(model(name, seed)) for name in names]
        versions.promote(added if seed != 2 else [])
    assert versions.add(model("crane", 1)).model_version == 2  # the same model again
    for expected in (4, 2, 1):
        assert {name: one.model_version for name, one in versions.active.items()} == {
            "crane": expected,
            "bass": 1,
        }
        if expected > 1:
            versions.roll_back()
    with pytest.raises(InputError, match="No earlier model"):
        versions.roll_back()


def test_pruning_keeps_the_newest_versions_and_the_way_back(tmp_path):
    versions = Versions(Store(str(tmp_path)))
    for number in range(1, 11):
        versions.next_number = number
        added = [
            versions.add(model(name, number)) for name in ("crane", "bass")[: 1 + (number == 1)]
        ]
        versions.promote(added if number <= 4 else [])
    assert [one.model_version for one in versions.prune(2)] == [1, 2, 5, 6, 7, 8]
    versions.roll_back()
    active = {name: one.model_version for name, one in versions.active.items()}
    assert active == {"crane": 3, "bass": 1}


def test_every_field_of_a_model_is_in_its_stored_definition():
    for record, stored in _FIELDS.items():
        stored = set(stored.replace("method", "origin").split())
        elsewhere = {"version", "rules", "weights", "counts", "next_lists"} - stored
        assert {field.name for field in fields(record)} - elsewhere == stored


@pytest.mark.parametrize("learner", ["", "eker"])
@pytest.mark.parametrize("encoder", ["", "bert", "org/model", "/my models, old/encoder x"])
def test_an_origin_survives_being_data(learner, encoder):
    original = replace(model(), origin=Origin(SEEDS, learner, encoder))
    assert model_from(definition_of(original), rule_table([original])).origin == original.origin
