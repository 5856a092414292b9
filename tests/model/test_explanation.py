import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

import wsd
from wsd.core.config import Target
from wsd.features.extractor import FeatureSet
from wsd.model.decision_list import FIRST, DecisionList
from wsd.model.target_model import TOP, TargetModel
from wsd.text.analysis import Analysis

EXAMPLES = Path(__file__).parents[2] / "sample/examples.jsonl"


def test_pooled_weights_add_up_to_the_confidence():
    rows = [json.loads(line) for line in EXAMPLES.read_bytes().splitlines()]
    examples = [
        wsd.Example(*map(row.get, wsd.Example._fields[:5]), (row["sense"],))
        for row in rows
        if row["target"] == "crane"
    ]
    model = wsd.train(examples, analysis="surface")
    [one] = model.explain("The crane lifted a beam beside the marsh.")
    bird, machine = model.targets["crane"].lists[TOP].prior
    log_odds = machine - bird + sum(reason.weight for reason in one.rules)
    assert one.sense == "machine"
    log_odds **= model.targets["crane"].tempering
    assert 1 / (1 + np.exp(-log_odds)) == pytest.approx(one.confidence, abs=0.001)
    assert all((reason.weight > 0) == (reason.sense == "machine") for reason in one.rules)


def test_a_hierarchy_shows_its_way_down():
    def first_match(rules, weights, next_lists=None):
        weights = np.array(weights, float)
        return DecisionList(pa.array(rules), weights, weights, np.zeros(2), FIRST, next_lists)

    lists = {
        TOP: first_match(['written "cranes"'], [[1, 0]], pa.array(["plural"])),
        "plural": first_match(['"lift" nearby', '"nest" nearby'], [[0, 3], [2, 0]]),
    }
    target, senses = Target("crane", forms=("crane", "cranes")), ("bird", "machine")
    model = wsd.Model({"crane": TargetModel(target, Analysis(), FeatureSet(), "", senses, lists)})
    [one] = model.explain("Two cranes lift a nest.")
    assert (one.sense, one.rule) == ("machine", 'written "cranes" → "lift" nearby')
    assert [(step.list, step.next_list, step.weight) for step in one.rules] == [
        (TOP, "plural", 0),
        ("plural", None, 3),
        ("plural", None, -2),
    ]
