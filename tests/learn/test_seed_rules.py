"""What a seed matches, and what a sense's part of speech allows."""

import random

import pytest
from planted import documents, sentence

import wsd
from wsd.api.texts import occurrence_tables
from wsd.core.config import Sense, Target
from wsd.features.extractor import CONTEXT, extract_features
from wsd.features.parts_of_speech import ruled_out
from wsd.learn.seed_rules import SeedReader
from wsd.learn.seeds.seeded import common_rules
from wsd.text.analysis import Analysis
from wsd.text.finder import Finder
from wsd.text.forms import Form, forms_of, with_forms


def matches(seed, word, language):
    reader = SeedReader(Target("qq", (Sense("one", (seed,)),)), language, CONTEXT)
    [rows] = occurrence_tables([f"{word} qq"], Finder({"qq": [Form("qq")]}))
    features = extract_features(rows, Analysis(language), reader.features)
    present = features.names.take(features.values.indices).to_pylist()
    return not set(reader.seeds[0].rules).isdisjoint(present)


@pytest.mark.parametrize(
    ("language", "seed", "own", "others"),
    [
        ("en", "liver", "liver,livers", "live,lives"),
        ("en", "mars", "Mars,mars", "mar,marred"),
        ("en", "number", "numbers,numbered", "numb"),
        ("en", "building", "building,Buildings", "build,built"),
        ("en", "leaf", "leaf,leaves", "leave,left"),
        ("en", "wing", "wing,wings,Wings", "win"),
        ("en", "wings", "wing,wings", "win"),
        ("en", "physics", "physics", "physic"),
        ("en", "herons", "heron,herons", "hero"),
        ("en", "lift", "lifts,lifted,lifting", "lifter"),
        ("en", "bear", "bears", "bore"),
        ("en", "emoji", "emojis", ""),
        ("en", "tea leaf", "tea leaves,Tea leaf", "tea left"),
        ("en", "US", "US", "us,Us"),
        ("en", "AIDS", "AIDS", "aid,aids"),
        ("en", "US _", "US", "us"),
        ("en", "US army", "US Army,US armies", "us army"),
        ("es", "río", "río,ríos", "reír,ríe"),
        ("de", "Tür", "Tür,Türen", "Tor"),
        ("de", "Schloss", "Schloss,Schlösser", "schließen"),
        ("de", "Fuß", "FUSS,Füße", ""),
        ("pl", "rzeka", "rzeki,rzece", "rzecz"),
        ("tr", "kır", "KIR", "kir"),
        ("ar", "ماء", "الماء,بالماء", ""),
        ("ko", "바다", "바다에서,바다를", "바닥"),
    ],
)
def test_a_seed_matches_itself_and_its_inflections(language, seed, own, others):
    words = [*own.split(","), *filter(None, others.split(","))]
    assert [word for word in words if matches(seed, word, language)] == own.split(",")


def test_rules_for_unseen_words_are_of_the_language():
    assert len(common_rules("ja").rules) == 0
    assert '"socket" nearby' not in common_rules("fi").rules.to_pylist()
    assert '"socket" nearby' in common_rules("en").rules.to_pylist()


def test_a_language_without_data_says_so_and_still_learns(caplog):
    seeds = {"crane": {"bird": ["heron"], "machine": ["lift"]}}
    senses = {name: {"seeds": own} for name, own in seeds["crane"].items()}
    config = {"language": "yo", "targets": {"crane": {"senses": senses}}}
    model = wsd.bootstrap([row["text"] for row in documents(60)], config=config)
    assert "only the typed forms of crane" in caplog.text
    assert [one.word for one in model.label("cranes, a crane")] == ["crane"]


def learned(texts, **pos):
    senses = {"bird": {"seeds": ["heron"]}, "machine": {"seeds": ["lift"]}}
    senses = {name: own | {"pos": pos.get(name)} for name, own in senses.items()}
    return wsd.bootstrap(texts, config={"targets": {"crane": {"senses": senses}}})


def test_a_name_needs_a_capital_where_the_text_has_any(tmp_path):
    rng, words = random.Random(0), {"bird": "crane", "machine": "Crane"}
    texts = [
        "So " + sentence(rng, sense, "@").replace("@", words[sense]) for sense in [*words] * 50
    ]
    learned(texts, machine="name").save(tmp_path / "model")
    model = wsd.load(tmp_path / "model")
    texts = "We lift steel by crane.", "WE LIFT STEEL BY CRANE.", "we lift steel by crane."
    labels = [model.label(text)[0] for text in texts]
    assert [one.sense for one in labels] == ["bird", "machine", "machine"]
    assert labels[0].rule == model.explain(texts[0])[0].rule == "in lower case, so not machine"
    assert not any("cannot be" in rule for rule in model.rules()["rule"])


def test_the_tagger_tells_a_verb_from_a_noun():
    texts = [f"The crane is here. {row['text'].replace('rane', 'ar')}" for row in documents(80)]
    model = learned(texts, bird="noun", machine=["noun", "name"])
    texts = "The heron and the crane nest here.", "They will crane their necks to see a heron."
    assert [model.label(text)[0].sense for text in texts] == ["bird", "other"]


def test_a_verb_s_form_that_is_another_noun_has_no_sense():
    senses = Sense("animal", pos=("noun",)), Sense("carry", pos=("verb",))
    target = with_forms(Target("bear", senses, tagger="en_core_web_sm"), "en")
    texts = "The bears ate.", "They are bearing gifts.", "Oil the wheel and the bearing."
    [rows] = occurrence_tables(texts, Finder({"bear": forms_of(target)}))
    barred = ruled_out(rows, target, Analysis()).senses.tolist()
    assert barred == [[False, True], [True, False], [True, True]]


def test_the_only_sense_of_a_capitalized_target_is_a_name():
    examples = [wsd.Example("1", "Shell", "Oil from Shell.", 9, 14, ("firm",))]
    config = {"targets": {"Shell": {"senses": {"firm": None}}}}
    model = wsd.train(examples, config=config, analysis="surface")
    assert [one.sense for one in model.label("Shell found a shell.")] == ["firm", None]


def test_a_wrong_part_of_speech_is_named():
    with pytest.raises(wsd.InputError, match='machine.pos: "nuon" is none of name, noun'):
        learned([], machine="nuon")
