import random

import pytest
import yaml
from abbreviated import FAR, MISLEADING, TOPICS, sentence, texts

import wsd
from wsd.learn.discover.acronyms import Acronym, LongForm, configuration, configuration_text
from wsd.model.prediction import predict
from wsd.model.stored import digest_of


@pytest.fixture(scope="module")
def model():
    return wsd.bootstrap(texts(), config=wsd.suggest_acronyms(texts()))


def senses(model, text):
    return [label.sense for label in model.label(text)]


def config(**senses):
    return {"targets": {"PC": {"acronym": True, "senses": senses}}}


def test_which_acronyms_are_suggested():
    more = [f"{n} Air Force ({'AF'})" for n in range(2)] + ["Personal-Computers (PCs)"] * 3
    more += ["The personal computing (PC) age.", None]

    def suggested(**options):
        targets = wsd.suggest_acronyms(texts() + more, **options)["targets"]
        return {name: one["senses"] for name, one in targets.items()}

    usual = {"personal computer": {"forms": ["personal computing"]}, "Privy Council": {}}
    assert suggested() == {"PC": usual}
    assert list(suggested(unambiguous=True)) == ["PC", "AF"]
    assert suggested(acronyms=["AF"]) == {"AF": {"Air Force": {}}}
    assert list(suggested(min_documents=1)["PC"])[2] == "Police Constable"
    with pytest.raises(wsd.InputError, match="No long form of pc is defined in 2 documents"):
        suggested(acronyms="pc")


def test_long_forms_stay_text_in_yaml():
    odd = [LongForm("a: b # c", 2, ("[x], y",)), LongForm("No", 2), LongForm("*é 'd'", 2)]
    acronyms = [Acronym("NO", odd)]
    assert yaml.safe_load(configuration_text(acronyms, "no")) == configuration(acronyms, "no")


def test_definitions_teach_the_other_documents(model):
    rng = random.Random(1)
    for topic in TOPICS:
        expected = topic if topic in model.targets["PC"].senses else "other"
        assert {senses(model, sentence(rng, topic))[0] for _ in range(20)} == {expected}
    assert senses(model, f"The Privy Council sat. {FAR}So did the PC.") == ["Privy Council"]
    assert model.label(sentence(rng, "Police Constable") * 3)[0].confidence <= 0.85
    assert senses(model, "The pc, the Privy Council and www.PC.com/a") == []


def test_a_definition_decides_until_the_next(model, tmp_path):
    model.save(tmp_path / "model")
    text = f"{MISLEADING} Police Constables (PCs) came. {FAR}The software of the PCs \ud800."
    labels = wsd.load(tmp_path / "model").label(text)
    assert [one.sense for one in labels] == ["Privy Council"] * 2 + ["other"] * 2
    assert labels[1].rule == 'defined in the document as "Privy Council"'
    assert labels[1].confidence > 0.95 and "Police Constables" in labels[3].rule
    assert [one.rule for one in model.explain(text)] == [one.rule for one in labels]
    example = wsd.Example("1", "PC", text[:-2], labels[1].start_char, labels[1].end_char)
    assert predict([example], model.targets)[0] == labels[1]


def test_a_definition_reaches_through_a_document_of_many_blocks(model):
    labels = model.label("The Privy Council (PC) sat. " + "A PC disk. " * 12_000)
    assert len(labels) == 12_001 and {one.sense for one in labels} == {"Privy Council"}


@pytest.mark.parametrize("name", ["PC-98", "PC/AT", "IBM-PC", "PC.1"])
def test_an_acronym_in_a_longer_name_is_not_expanded(model, name):
    text = f"A personal computer (PC). The {name} software runs on a PC-like laptop.The PC.It is."
    _, inside, *others = model.label(text)
    assert (inside.sense, inside.rule) == ("other", f'part of "{name}"')
    assert [one.sense for one in others] == ["personal computer"] * 2


def test_forms_seeds_pins_and_bans():
    settings = config(
        **{
            "Privy Council": {"forms": ["Police Constable"], "pin": ["_ Smith", "before a number"]},
            "personal computer": None,
            "pony club": {"seeds": ["saddle"]},
            "post card": None,
            "other": {"pin": ["_ World"]},
        }
    )
    settings["targets"]["PC"]["ban"] = ["software"]
    model = wsd.bootstrap(texts(), config=settings)
    assert senses(model, "A Police Constable (PC).") == ["Privy Council"]
    assert senses(model, "A laptop for PC Smith.") == ["Privy Council"]
    assert model.label("A laptop in PC World.")[0][4:6] == ("other", 0.99)
    assert senses(model, "A laptop for PC 49.") == ["Privy Council"]
    assert senses(model, "A PC saddle.") == ["pony club"]
    assert '"software" nearby' not in set(model.rules().rule)
    assert [note.partition(":")[0] for note in model.targets["PC"].notes] == ["PC.senses.post card"]


def test_definitions_decide_with_nothing_to_learn_from():
    model = wsd.bootstrap(["Nothing."], config=config(**{"Privy Council": None}))
    assert senses(model, MISLEADING) == ["Privy Council"] * 2
    assert model.label("A PC.")[0].confidence < 0.9


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (config(other=None), "at least one long form"),
        (config(**{"pony club": None, "Pony-Clubs": None}), 'a spelling of "pony club"'),
        (config(**{"pony club": {"pos": "noun"}}), "takes no `pos`"),
        (config(**{"?": None}), "has no word"),
        (config(club=None) | {"all_senses_named": True}, "Leave out `all_senses_named`"),
    ],
)
def test_mistakes_in_the_configuration(settings, message):
    with pytest.raises(wsd.InputError, match=message):
        wsd.bootstrap([], config=settings)


def test_examples_cannot_train_an_acronym():
    with pytest.raises(wsd.InputError, match="`acronym` is for `bootstrap`"):
        wsd.train([wsd.Example("1", "PC", "PC", 0, 2, ("club",))], config=config(club=None))


def test_answers_teach_an_acronym():
    def ask(question):
        words = set((question.before + question.after).split())
        return next((one for one in question.senses if words & {*TOPICS.get(one, ())}), "other")

    model = wsd.bootstrap(texts(), config=wsd.suggest_acronyms(texts()), ask=ask)
    assert model.targets["PC"].corrections
    assert senses(model, MISLEADING) == ["Privy Council"] * 2


def test_spark_gives_the_same_however_it_is_partitioned(spark, model):
    frame = spark.createDataFrame([(one,) for one in [*texts()[::-1], texts()[0], None]], ["text"])
    settings = wsd.suggest_acronyms(frame.repartition(3))
    assert settings == wsd.suggest_acronyms(texts())
    stage = wsd.SenseEstimator(config=settings).fit(frame.repartition(5))
    assert digest_of(stage.model.targets["PC"]) == digest_of(model.targets["PC"])
    [row] = stage.transform(spark.createDataFrame([(MISLEADING,)], ["text"])).collect()
    assert list(map(tuple, row.labels)) == model.label(MISLEADING)
    with pytest.raises(wsd.InputError, match="one column of strings"):
        wsd.suggest_acronyms(spark.range(1))
