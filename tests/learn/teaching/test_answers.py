"""Answers teach every kind of model, on occurrences in memory."""

import random
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from marked import bootstrapped
from planted import TOPICS, documents

import wsd
from wsd.api.texts import occurrence_tables
from wsd.core.config import Sense, Target
from wsd.learn.source import TableSource
from wsd.learn.teaching.answers import with_answers
from wsd.learn.teaching.spreading import most_telling, spread
from wsd.model import portable
from wsd.model.labelling import CORRECTED, window_keys
from wsd.text.finder import Finder
from wsd.text.forms import Form

SEEDS = {"crane": {"bird": ["heron"], "machine": ["lift"]}}
BIRD, MACHINE = Sense("bird", ("heron",)), Sense("machine", ("lift",))
THREE = "bird", "machine", "origami"
ROWS = documents(300, 0, THREE, ("crane",))
TEXTS = [row["text"] for row in ROWS]
TABLE = pa.concat_tables(occurrence_tables(TEXTS, Finder({"crane": [Form("crane", False)]})))


def lookup(rows, **names):
    return lambda question: names.get(sense := rows[question.document]["sense"], sense)


def accuracy(model, **names):
    rows = documents(150, 99, THREE, ("crane",))
    found = zip(rows, model.label_many(row["text"] for row in rows), strict=True)
    right = (
        one.sense == names.get(row["sense"], row["sense"]) for row, own in found for one in own
    )
    return np.mean(list(right))


def learn(*senses, earlier=None):
    return bootstrapped(TABLE, Target("crane", senses, ("crane",)), earlier=earlier)


def answered(models, sense, given, count=4):
    """Some occurrences of a planted sense are given a sense."""
    rows = TABLE.filter([ROWS[at]["sense"] == sense for at in TABLE["position"].to_pylist()])
    answers = {"crane": dict.fromkeys(window_keys(rows)[::7][:count], given)}
    return with_answers(TableSource(TABLE), models, answers)


def test_a_few_answers_move_a_whole_group_that_no_seed_reaches():
    assert accuracy(wsd.bootstrap(TEXTS, seeds=SEEDS), origami="bird") < 0.75
    model = wsd.bootstrap(TEXTS, seeds=SEEDS, ask=lookup(ROWS, origami="bird"), questions=10)
    assert accuracy(model, origami="bird") > 0.95
    [label] = model.label("It was a crane of paper.")
    assert (label.sense, label.rule) == ("bird", '"paper" nearby')
    [rule] = model.rules().query("""rule == '"paper" nearby'""").to_dict("records")
    assert rule["sense"] == "bird"


def test_they_teach_as_much_on_many_more_occurrences(monkeypatch):
    monkeypatch.setattr("wsd.learn.teaching.answers.POOL", 1000)
    monkeypatch.setattr("wsd.learn.teaching.lesson._SAMPLE", 400)
    rows = documents(4000, 1, THREE)
    texts, ask = [row["text"] for row in rows], lookup(rows, origami="bird")
    assert accuracy(wsd.bootstrap(texts, seeds=SEEDS, ask=ask, questions=10), origami="bird") > 0.95


def test_one_wrong_answer_in_ten_is_outvoted():
    asked, right = [], lookup(ROWS, origami="other")

    def ask(question):
        asked.append(question)
        if len(asked) % 10 == 5:
            return "machine" if right(question) == "bird" else "bird"
        return right(question)

    assert accuracy(wsd.bootstrap(TEXTS, seeds=SEEDS, ask=ask), origami="other") > 0.95
    assert len({(one.document, one.start_char) for one in asked}) == 20
    for target, senses, before, word, after, start, document in asked:
        assert (target, senses) == ("crane", ("bird", "machine"))
        assert before + word + after == TEXTS[document] and len(before) == start


def test_passing_changes_nothing_and_a_stray_answer_is_refused():
    plain, passed = (wsd.bootstrap(TEXTS, seeds=SEEDS, ask=one) for one in (None, lambda _: None))
    assert portable.to_bytes(plain.targets) == portable.to_bytes(passed.targets)
    with pytest.raises(wsd.InputError, match="'Bird.' is no sense .* bird, machine"):
        wsd.bootstrap(TEXTS, seeds=SEEDS, ask=lambda _: "Bird.")


def test_after_a_pass_the_questions_move_on():
    asked = []
    wsd.bootstrap(TEXTS, seeds=SEEDS, ask=asked.append, questions=8)
    assert len({question.document for question in asked}) == 8
    assert len({ROWS[question.document]["sense"] for question in asked}) > 1


def test_the_questions_end_when_the_occurrences_do():
    model = wsd.bootstrap(["heron crane", "a crane lifts"], seeds=SEEDS, ask=lambda _: "other")
    assert len(model.targets["crane"].corrections) == 2


def test_answers_teach_a_model_from_examples():
    examples = [
        wsd.Example(word, "crane", f"crane {word}", 0, 5, (sense,))
        for sense in THREE[:2]
        for word in TOPICS[sense]
    ]
    ask = lookup(ROWS, origami="other")
    model = wsd.train(examples, texts=TEXTS, analysis="surface", ask=ask)
    assert accuracy(model, origami="other") > 0.93


def test_answers_teach_a_confusion_set_against_its_spellings():
    spelled = {"bird": "crane", "machine": "crayne", "origami": "crayne"}
    texts = [row["text"].replace("rane", spelled[row["sense"]][1:]) for row in ROWS]
    senses = {"bird": {"forms": ["crane"]}, "machine": {"forms": ["crayne"]}}
    config = {"targets": {"crane": {"senses": senses}}}
    assert accuracy(wsd.bootstrap(texts, config=config), origami="machine") > 0.95
    model = wsd.bootstrap(texts, config=config, ask=lookup(ROWS, origami="bird"))
    assert accuracy(model, origami="bird") > 0.9


def test_answers_win_in_a_preset_and_leave_its_rules_alone():
    texts, ask = TEXTS[:60], lookup(ROWS, origami="other")
    plain, model = (
        wsd.bootstrap(texts, seeds=SEEDS, preset="eker", ask=one) for one in (None, ask)
    )
    assert plain.rules().equals(model.rules())
    assert sum(one.rule == CORRECTED for own in model.label_many(texts) for one in own) == 20


def test_a_sense_named_on_the_spot_is_learned_and_outlasts_a_bootstrap():
    models = answered(learn(BIRD, MACHINE), "origami", "origami")
    assert accuracy(wsd.Model(models)) > 0.93
    assert "origami" in wsd.Model(models)._repr_html_()
    assert accuracy(wsd.Model(learn(BIRD, MACHINE, earlier=models))) > 0.93
    assert answered(models, "origami", "origami") == models


def test_answers_with_a_renamed_sense_do_not_take_over_the_new_name():
    models = answered(learn(BIRD, MACHINE), "bird", "bird")
    for _ in range(2):
        models = learn(replace(BIRD, name="animal"), MACHINE, earlier=models)
        assert accuracy(wsd.Model(models), bird="animal", origami="other") > 0.95
    assert set(models["crane"].corrections.values()) == {"bird"}


def test_the_senses_of_earlier_examples_do_not_join_those_of_the_seeds():
    examples = [
        wsd.Example(word, "crane", f"crane {word}", 0, 5, (word,)) for word in ("nest", "lift")
    ]
    earlier = answered(wsd.train(examples, analysis="surface").targets, "bird", "nest")
    assert learn(BIRD, MACHINE, earlier=earlier)["crane"].senses == ("bird", "machine", "other")


def test_answers_other_give_way_to_a_sense_that_is_named_later():
    models = answered(answered(learn(BIRD), "origami", "other"), "machine", "other")
    models = learn(BIRD, MACHINE, earlier=models)
    assert accuracy(wsd.Model(models), origami="other") > 0.95
    assert len(models["crane"].corrections) == 4
    assert "dropped 4 answers `other`" in models["crane"].notes[-1]


def test_teaching_keeps_pins_and_bans():
    senses = {"bird": {"seeds": ["heron"]}, "machine": {"seeds": ["lift"], "pin": ["scissors"]}}
    config = {"targets": {"crane": {"senses": senses, "ban": ["paper"]}}}
    model = wsd.bootstrap(TEXTS, config=config, ask=lookup(ROWS, origami="bird"))
    assert '"paper" nearby' not in set(model.rules()["rule"])
    assert model.label("Fold a square crane, with scissors.")[0].sense == "machine"


@pytest.mark.parametrize("seed", range(10))
def test_an_answer_moves_its_kin_toward_it_and_nothing_else(seed):
    rng = np.random.default_rng(seed)
    groups, beliefs = rng.permutation(60) % 4, rng.dirichlet([1, 1, 1], 60)
    kinship = 10 * (groups[:, None] == groups).astype("f4")
    row, sense = random.Random(seed).randrange(60), seed % 3
    moved, kin = spread(kinship, beliefs, np.array([row]), np.array([sense])), groups == groups[row]
    assert np.allclose(moved.sum(axis=1), 1) and np.allclose(moved[~kin], beliefs[~kin])
    assert (moved[kin, sense] > beliefs[kin, sense]).all()
    questions = list(most_telling(kinship, beliefs, np.array([row]), np.arange(60) != row))
    assert sorted([row, *questions]) == list(range(60))
    assert set(groups[[row, *questions[:3]]]) == set(range(4))
