"""Planted senses are recovered. No Spark: the same code runs on a table in memory."""

import random

import numpy as np
import pytest
from marked import bootstrapped
from planted import documents, sentence

from wsd.core.config import Sense, Target
from wsd.core.records import Document
from wsd.model.labelling import label_occurrences
from wsd.text.finder import Finder
from wsd.text.forms import forms_of, with_forms
from wsd.text.occurrences import document_rows, occurrence_table

BIRD, MACHINE = Sense("bird", ("heron",)), Sense("machine", ("lift",))
FINDER = Finder({"crane": forms_of(with_forms(Target("crane"), "en"))})


def occurrences(rows):
    found = []
    for position, row in enumerate(rows):
        document = Document(position, row["sense"], row["text"])
        found += document_rows("", document, FINDER.find(row["text"]))
    return occurrence_table(found)


def learn(*senses, rows=None, preset=None, **settings):
    target = with_forms(Target("crane", senses, **settings), "en")
    table = occurrences(documents(150) if rows is None else rows)
    return bootstrapped(table, target, preset=preset)["crane"]


def label(model, *texts):
    rows = [{"sense": "", "text": text} for text in texts]
    return label_occurrences(occurrences(rows), {"crane": model}).to_pydict()


def accuracy(model, senses=("bird", "machine")):
    labels = label_occurrences(occurrences(documents(100, 99, senses)), {"crane": model})
    return np.mean(np.array(labels["sense"].to_pylist()) == np.array(labels["doc_id"].to_pylist()))


@pytest.mark.parametrize("seed", range(3))
def test_planted_senses_are_recovered_and_it_stops_by_itself(seed):
    model = learn(BIRD, MACHINE, rows=documents(150, seed))
    assert accuracy(model) > 0.97
    assert len(model.training["history"]) < 10
    assert not model.notes


def test_three_senses_one_of_them_rare():
    senses = ("bird",) * 10 + ("machine",) * 5 + ("origami",)
    model = learn(BIRD, MACHINE, Sense("origami", ("paper",)), rows=documents(300, 1, senses))
    assert accuracy(model, ("bird", "machine", "origami")) > 0.95


def test_the_thesis_runs_to_its_limit_without_gold_labels_and_can_abstain():
    model = learn(BIRD, MACHINE, preset="eker")
    assert accuracy(model) > 0.9
    assert len(model.training["history"]) == 15
    assert label(model, "A crane.")["sense"] == [None]


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("sandhill _", "The sandhill crane"),
        ('"sandhill" just before', "The sandhill crane"),
        ("_ calls", "The crane calls"),
        ("a _ in", "a crane in"),
        ("Nature Reserves", "crane, at the nature reserve"),
        ("no", "no such crane"),
        ("1990", "crane of 1990"),
    ],
)
def test_every_kind_of_seed_starts_a_sense(typed, text):
    rng = random.Random(0)
    seeded = [{"sense": "", "text": f"{text} {sentence(rng, 'bird', 'it')}"} for _ in range(12)]
    model = learn(Sense("bird", (typed,)), MACHINE, rows=documents(100) + seeded)
    assert model.training["seeds"][0] == {"seed": typed, "sense": "bird", "labelled": [12, 0, 0]}
    assert label(model, text)["sense"] == ["bird"]


def test_a_definition_serves_as_seeds():
    bird = Sense("bird", definition="A tall wading bird that makes its nest in a marsh.")
    machine = Sense("machine", definition="A tall machine that lifts cargo with cables.")
    model = learn(bird, machine)
    assert accuracy(model) > 0.97
    assert "tall" not in [seed["seed"] for seed in model.training["seeds"]]


def test_a_word_never_seen_gets_a_rule_from_words_like_it():
    labels = label(learn(BIRD, MACHINE), "The crane and other birds", "The crane will raise it")
    assert labels["sense"] == ["bird", "machine"]
    assert labels["rule"] == ['"bird" nearby', '"raise" nearby']


def test_occurrences_in_one_sentence_are_judged_on_their_own():
    text = "By the marsh a heron and a crane nest, and on the other side of the town"
    text += " a steel tower crane lifts cargo."
    assert label(learn(BIRD, MACHINE), text)["sense"] == ["bird", "machine"]


def test_one_sense_per_document_can_be_switched_off():
    texts = [
        f"The crane {clue}." + " and so on" * 40 + " The crane."
        for clue in ("nests by the marsh", "lifts steel cargo")
    ]
    on, off = (
        label(learn(BIRD, MACHINE, one_sense_per_document=flag), *texts)["sense"]
        for flag in (True, False)
    )
    assert on == ["bird", "bird", "machine", "machine"]
    assert off[1] == off[3]


def test_it_abstains_only_below_the_users_confidence():
    texts = "A crane.", "Heron, nest, marsh, crane, feather, flock."
    assert None not in label(learn(BIRD, MACHINE), *texts)["sense"]
    assert label(learn(BIRD, MACHINE, min_confidence=0.85), *texts)["sense"] == [None, "bird"]


def test_a_sense_whose_seeds_match_nothing_is_named_and_a_one_sided_model_refused():
    model = learn(BIRD, Sense("machine", ("towerr",)), all_senses_named=True)
    assert not model.learned
    assert 'crane.senses.machine: no seed ("towerr")' in model.notes[0]
    assert 'Did you mean "tower"' in model.notes[0]
    assert label(model, "A heron and a crane")["sense"] == [None]


def test_such_a_sense_does_not_sink_two_others():
    model = learn(BIRD, Sense("origami", ("kirigami",)), MACHINE)
    assert model.senses == ("bird", "machine", "other")
    assert accuracy(model) > 0.97
    assert "origami" in model.notes[0]


def test_a_target_with_no_occurrence_is_named():
    assert "no occurrence" in learn(BIRD, MACHINE, rows=[]).notes[0]


def test_a_misleading_seed_is_overruled_and_reported():
    bird = Sense("bird", ("heron", "nest", "marsh", "winch"))
    model = learn(bird, Sense("machine", ("lift", "tower", "steel")))
    assert accuracy(model) > 0.95
    assert ['drifted from the seed "winch"' in note for note in model.notes] == [True]


def test_a_collapse_is_reported():
    rows = [
        *documents(200, senses=("bird",)),
        {"sense": "", "text": "A heron nest, a crane, a marsh, a reed, an egg, a lift."},
    ]
    assert "collapsed into one sense" in learn(BIRD, MACHINE, rows=rows).notes[0]
