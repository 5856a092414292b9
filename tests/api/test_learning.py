"""Every interface can learn every kind of model, and learns the same one."""

import pytest
from marked import as_rows, planted_examples
from planted import documents, write_jsonl

from wsd import SenseEstimator, bootstrap, load, train
from wsd.model.stored import digest_of

SPELLINGS = """
targets:
  crane:
    senses:
      bird: {forms: [egret]}
      machine: {forms: [derrick]}
"""
INVENTORY = """
targets:
  crane:
    senses:
      bird: {definition: a heron of the marsh, examples: [The crane has a nest.]}
      machine: {definition: a tower to lift cargo, idioms: [tower crane]}
"""


@pytest.fixture
def assert_alike(spark, wsd, tmp_path):
    def check(texts, command, in_memory, estimator):
        corpus = write_jsonl(tmp_path / "corpus.jsonl", [{"text": text} for text in texts])
        wsd(*command, "--corpus", corpus, "--store", tmp_path / "store")
        estimator.save(str(tmp_path / "estimator"))
        frame = spark.createDataFrame([(text,) for text in texts], "text string")
        stage = SenseEstimator.load(str(tmp_path / "estimator")).fit(frame)
        models = in_memory, stage.model, load(tmp_path / "store")
        assert len({digest_of(one.targets["crane"]) for one in models}) == 1
        assert in_memory.label("A crane hoists steel girders.")[0].sense == "machine"

    return check


def test_a_confusion_set(assert_alike, tmp_path):
    (config := tmp_path / "words.yaml").write_text(SPELLINGS + "    forms: [crane]\n")
    words = {"bird": "egret", "machine": "derrick"}
    texts = [row["text"].lower().replace("crane", words[row["sense"]]) for row in documents(80)]
    learned = bootstrap(texts, config=config), SenseEstimator(config=config)
    assert_alike(texts, ("bootstrap", "--config", config), *learned)


@pytest.mark.parametrize("count", [0, 4])
def test_an_inventory_with_unlabelled_text(assert_alike, tmp_path, count):
    (inventory := tmp_path / "senses.yaml").write_text(INVENTORY)
    examples, texts = planted_examples(count), [row["text"] for row in documents(80)]
    command = ["train", "--inventory", inventory, "--analysis", "surface"]
    if examples:
        command += ["--examples", write_jsonl(tmp_path / "examples.jsonl", as_rows(examples))]
    settings = {"examples": examples, "inventory": inventory, "analysis": "surface"}
    model = train(texts=texts, **settings)
    assert model.targets["crane"].training["unlabelled"] >= 80
    assert_alike(texts, command, model, SenseEstimator(**settings))
