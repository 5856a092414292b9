"""Senses that nobody named are labelled `other`."""

import random

import numpy as np
import pytest
from planted import FILLER, documents

import wsd
from wsd.model import portable

BIRD, MACHINE = {"seeds": ["heron", "nest"]}, {"seeds": ["lift", "steel"]}
THREE = "bird", "machine", "origami"


def learn(rows, preset=None, settings=None, **senses):
    config = {"targets": {"crane": {"senses": senses}}} | (settings or {})
    return wsd.bootstrap([row["text"] for row in rows], config=config, preset=preset)


def judged(model, senses=THREE):
    """Each label of new text, with the sense that it should have."""
    rows, named = documents(150, 99, senses), model.targets["crane"].senses
    found = model.label_many(row["text"] for row in rows)
    return [
        (label, row["sense"] if row["sense"] in named else "other")
        for row, labels in zip(rows, found, strict=True)
        for label in labels
    ]


def accuracy(model, senses=THREE):
    return np.mean([label.sense == right for label, right in judged(model, senses)])


@pytest.mark.parametrize("seed", range(3))
def test_a_sense_that_is_left_out_is_other_by_rules_of_its_own(seed):
    model = learn(documents(240, seed, THREE), bird=BIRD, machine=MACHINE)
    assert accuracy(model) > 0.95
    [label] = model.label("It was a crane of paper.")
    assert (label.sense, label.rule) == ("other", '"paper" nearby')
    sure = [one.sense == right for one, right in judged(model) if one.confidence >= 0.9]
    assert np.mean(sure) > 0.98 and len(sure) > 200


@pytest.mark.parametrize("senses", [THREE, ("bird", *THREE[1:] * 9), ("bird",) * 9 + ("origami",)])
def test_one_sense_is_enough_whatever_its_share(senses):
    assert accuracy(learn(documents(400, 1, senses), bird=BIRD), sorted(set(senses))) > 0.93


def test_a_word_with_only_the_named_sense_has_no_other():
    assert accuracy(learn(documents(200, 1, ("bird",)), bird=BIRD), ("bird",)) > 0.97


@pytest.mark.parametrize("other", [None, {}, {"seeds": ["paper"]}])
def test_other_may_be_named_with_seeds_or_without(other):
    model = learn(documents(240, 0, THREE), other=other, bird=BIRD)
    assert model.targets["crane"].senses == ("bird", "other")
    assert accuracy(model) > 0.95


@pytest.mark.parametrize("how", [{"settings": {"all_senses_named": True}}, {"preset": "eker"}])
def test_all_senses_named_and_a_preset_never_answer_other(how):
    model = learn(documents(150, 0, THREE), **how, bird=BIRD, machine=MACHINE)
    assert "other" not in {label.sense for label, _ in judged(model)}


def test_a_labels_rule_tells_it_from_its_nearest_rival():
    rows = documents(150, 0, ("bird", "origami"), ("Crane",))
    rows = [{"text": row["text"].replace("crane", "Crane")} for row in rows]
    rows += [{"text": row["text"].lower()} for row in documents(300, 1, ("machine",), ("crane",))]
    model = learn(rows, bird=BIRD, machine=MACHINE)
    [explained] = model.explain("It was a Crane of paper.")
    assert list(explained.probabilities)[:2] == ["other", "bird"]
    assert explained.rule == explained.rules[0].rule == '"paper" nearby'


def test_what_is_no_name_is_other_to_a_sense_that_is_one():
    rows = documents(100, 0, ("machine",), ("Crane",)) + documents(100, 1, ("machine",), ("crane",))
    model = learn(rows, maker={**MACHINE, "pos": "name"})
    texts = "They lift steel with Crane hoists.", "They lift steel with crane hoists."
    assert [model.label(text)[0].sense for text in texts] == ["maker", "other"]


@pytest.mark.parametrize(
    "texts",
    [["heron crane"], ["heron crane", "crane"], ["A heron, a crane. " * 300], ["crane nest"] * 2],
)
def test_a_tiny_corpus_gives_a_model(texts):
    model = learn([{"text": text} for text in texts], bird=BIRD)
    [label] = model.label("A heron and a crane nest.")
    assert label.sense == "bird" and 0.5 < label.confidence <= 1


def test_the_form_and_the_neighbours_outweigh_the_topic():
    rng = random.Random(0)
    law = "freedom constitution vote court citizen liberty law justice".split()
    school = "wrong answer question test teacher pupil parent lesson".split()

    def text(topic, phrase):
        words = [rng.choice(topic if rng.random() < 0.4 else FILLER) for _ in range(14)]
        return " ".join([*words[:7], phrase, *words[7:]])

    owned = "have a right to", "their rights of", "human rights and"
    texts = [text(law, rng.choice(owned)) for _ in range(200)]
    texts += [text(school, rng.choice(owned)) for _ in range(15)]
    texts += [text(school, rng.choice(["the right one", "is right about"])) for _ in range(150)]
    seeds = {"right": {"entitlement": ["freedom", "vote"], "correct": ["wrong", "answer"]}}
    model = wsd.bootstrap(texts, seeds=seeds)
    asked = (
        "Parents have a right to know.",
        "A pupil knows their rights.",
        "The right one, said a citizen.",
    )
    senses = [labels[0].sense for labels in model.label_many(asked)]
    assert senses == ["entitlement", "entitlement", "correct"]


def test_the_model_ignores_the_order_of_the_texts_when_only_a_sample_is_read(monkeypatch):
    monkeypatch.setattr("wsd.learn.seeds.sample.SAMPLE_SIZE", 150)
    rows = documents(300, 0, THREE)
    first, second = (learn(one, bird=BIRD).targets for one in (rows, rows[::-1]))
    assert portable.to_bytes(first) == portable.to_bytes(second)
