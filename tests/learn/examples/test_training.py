import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from marked import CRANE, PARSED, SURFACE, accuracy, labels, marked, planted_examples, trained

from wsd.core.config import Config, Sense
from wsd.core.errors import InputError
from wsd.core.inventory import Inventory, SenseEntry
from wsd.learn.examples import ridge, training
from wsd.learn.method import Method
from wsd.model.stored import definition_of, digest_of, model_from, rule_table
from wsd.text.analysis import Analysis
from wsd.text.occurrences import example_table

METHODS = [(None, SURFACE), (None, PARSED), ("yarowsky", PARSED), ("eker", PARSED)]
THREE = ("bird", "machine", "origami")


@pytest.mark.parametrize(("preset", "analysis"), METHODS)
def test_planted_senses_are_recovered_in_any_order_and_survive_storage(preset, analysis):
    examples, test = planted_examples(120, senses=THREE), planted_examples(60, 1, THREE)
    model = trained(examples, analysis=analysis, preset=preset)
    assert accuracy(model, test) >= 0.9
    random.Random(0).shuffle(examples)
    assert digest_of(trained(examples, analysis=analysis, preset=preset)) == digest_of(model)
    assert labels(model_from(definition_of(model), rule_table([model])), test) == labels(
        model, test
    )


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(
            st.text('ab "é.\n1{', max_size=8),
            st.text("ab _,}", max_size=8),
            st.sets(st.sampled_from("xyz"), min_size=1),
        ),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from([None, "yarowsky"]),
)
def test_any_examples_give_a_model_that_always_answers(rows, preset):
    examples = [marked(f"{left} [crane] {right}", *sorted(senses)) for left, right, senses in rows]
    model = trained(examples, preset=preset)
    for row in labels(model, [*examples, marked("[crane]")]):
        assert row["sense"] in model.senses and 0 < row["confidence"] <= 1 and row["rule"]


def test_confidence_is_the_chance_of_being_right():
    def noisy(seed):
        rng = random.Random(seed)
        return [
            one._replace(senses=(rng.choice(["bird", "machine"]),)) if rng.random() < 0.4 else one
            for one in planted_examples(600, seed)
        ]

    rows = labels(trained(noisy(0)), noisy(1))
    right = np.mean([row["sense"] in row["senses"] for row in rows])
    assert 0.6 < right < 0.85
    assert np.mean([row["confidence"] for row in rows]) == pytest.approx(right, abs=0.06)


def test_words_that_no_example_has_get_rules_through_their_vectors():
    model = trained(planted_examples(100))
    top = model.lists["top"]
    senses = dict(zip(top.rules.to_pylist(), top.weights.argmax(axis=1), strict=True))
    assert [senses[f'"{word}" nearby'] for word in ("bird", "ship")] == [0, 1]


def test_many_examples_are_sampled_and_fitted_iteratively(monkeypatch):
    monkeypatch.setattr(training, "MAX_EXAMPLES", 150)
    monkeypatch.setattr(ridge, "MAX_EXACT", 50)
    model = trained(planted_examples(200))
    assert model.notes == ("crane: learned from 150 of its 200 examples.",)
    assert accuracy(model, planted_examples(60, 1)) >= 0.95


@pytest.mark.parametrize(("preset", "analysis"), METHODS)
def test_a_hidden_form_leaves_no_trace(preset, analysis):
    texts = ["They will [{}] the steel cable", "The [{}] of the heron was long"] * 5

    def model(first, second):
        words = zip(texts, [first, second] * 5, "ab" * 5, strict=True)
        examples = [marked(text.format(word), sense) for text, word, sense in words]
        learner = Method.chosen(Config(), False, preset=preset).from_examples
        how = analysis, learner, Inventory(), None
        return training.train_target(example_table(examples), CRANE, *how, hide_form=True)

    one, other = model("affect", "effect"), model("Then", "than")
    assert len(one.lists["top"].rules)
    assert sorted(one.lists["top"].rules.to_pylist()) == sorted(
        other.lists["top"].rules.to_pylist()
    )


def test_pins_overrule_and_bans_hold_for_unseen_words_too():
    senses = Sense("bird"), Sense("machine"), Sense("name", pin=("frasier",))
    model = trained(planted_examples(60), replace(CRANE, senses=senses, ban=("heron", "bird")))
    assert labels(model, [marked("Frasier [crane] saw a nest and an egg")])[0]["sense"] == "name"
    assert not {'"heron" nearby', '"bird" nearby'} & set(model.lists["top"].rules.to_pylist())


def test_a_hint_outweighs_the_context_though_no_example_had_one():
    verbs = [marked(f"They [crane] their {what} to see.", "stretch") for what in ("necks", "heads")]
    nouns = [marked(f"The [crane] {what}.", "bird") for what in ("flew away", "has a nest")]
    model = trained(verbs + nouns, analysis=PARSED)
    rows = labels(model, [marked("A [crane] flew.", pos=pos) for pos in (None, "VERB")])
    assert [row["sense"] for row in rows] == ["bird", "stretch"]
    assert rows[1]["rule"] == 'given as "VERB"'


@pytest.mark.parametrize("preset", [None, "yarowsky"])
def test_unlabelled_text_spreads_a_few_examples(preset):
    few = [marked("heron nest [crane]", "bird"), marked("[crane] lift tower", "machine")]
    unlabelled = [one._replace(senses=()) for one in planted_examples(200, 2)]
    test = planted_examples(200, 1, length=4)
    alone, spread = trained(few, preset=preset), trained(few + unlabelled, preset=preset)
    assert accuracy(spread, test) > accuracy(alone, test)
    assert spread.training["labelled"] == [1, 1]


def test_a_dictionary_alone_teaches_with_the_first_sense_as_default():
    entries = [
        SenseEntry("machine", "a machine that lifts cargo", ("The cranes hoisted steel.",)),
        SenseEntry("bird", "a wading bird with a long beak", ("The cranes laid eggs.",)),
        SenseEntry("fly", "an insect", idioms=("crane fly",)),
    ]
    model = trained([], inventory=Inventory(entries={"crane": entries}))
    texts = "A [crane] with a beak laid eggs.", "Two [crane] flies", "Well, [crane] then"
    assert [row["sense"] for row in labels(model, list(map(marked, texts)))] == [
        "bird",
        "fly",
        "machine",
    ]


def test_a_word_class_carries_a_rule_to_its_other_members():
    inventory = Inventory(classes={"maker": ("Zorb", "Quux", "Blix")})
    examples = [marked(f"a {name} [crane]", "machine") for name in ("zorb", "quux")]
    examples += [marked(f"a {name} [crane]", "bird") for name in ("wug", "dax", "fep")]
    [row] = labels(trained(examples, inventory=inventory), [marked("a blix [crane]")])
    assert row["sense"] == "machine" and 'class "maker"' in row["rule"]


def test_a_language_without_clusters_or_a_pipeline():
    examples = [marked("la [grue] vole", "oiseau"), marked("la [grue] du chantier", "engin")]
    assert accuracy(trained(examples, analysis=Analysis("fr")), examples) == 1


def test_what_cannot_be_learned_is_said():
    assert not trained([]).learned and trained([]).notes == ("crane: no example has this target.",)
    assert "every example is" in trained(planted_examples(3, senses=("bird",))).notes[0]
    with pytest.raises(InputError, match="needs tags"):
        Method.chosen(Config(), False, "surface", "eker")
