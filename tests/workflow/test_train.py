import pytest
from marked import as_rows, marked, planted_examples, trained
from planted import documents, read_table, write_jsonl

from wsd.core.config import Target
from wsd.model.stored import digest_of
from wsd.store.models import load_models
from wsd.store.store import Store

INVENTORY = """
targets:
  onion:
    senses:
      bulb: {definition: a vegetable that is fried or chopped}
      plant: {definition: a plant that is grown in a garden}
"""


def test_train_then_evaluate_show_and_retrain_on_a_corpus(wsd, spark, tmp_path):
    examples, store = planted_examples(60), tmp_path / "store"
    train = "train", "--store", store, "--analysis", "surface", "--examples"
    train += (write_jsonl(tmp_path / "train.jsonl", as_rows(examples)),)
    (tmp_path / "senses.yaml").write_text(INVENTORY)
    wsd(*train, "--inventory", tmp_path / "senses.yaml")
    models = load_models(Store(str(store)))
    here = trained(
        examples, Target("crane", forms=("crane",), one_sense_per_document=False, language="en")
    )
    assert digest_of(models["crane"]) == digest_of(here)
    assert models["onion"].senses == ("bulb", "plant")

    test = write_jsonl(tmp_path / "test.jsonl", as_rows(planted_examples(40, 1)))
    scores = wsd("evaluate", "--examples", test, "--store", store, "--json").json
    assert scores["recall"] >= 0.95 and scores["most_frequent_sense"] == 0.5
    shown = wsd("show", "--store", store, "--target", "crane", "--rules", 3).out.splitlines()
    assert shown[3].split() == ["rule", "sense", "LogL", "bird", "machine"] and len(shown) == 9
    assert 'no model of "x"' in wsd("show", "--store", store, "--target", "x", status=2).err

    corpus = documents(50, words=("crane",))
    wsd(*train, "--corpus", write_jsonl(tmp_path / "corpus.jsonl", corpus))
    truth = {row["id"]: row["sense"] for row in corpus}
    rows = read_table(store, "labels")
    assert sum(row["sense"] == truth[row["doc_id"]] for row in rows) >= 0.95 * len(rows) > 50
    models = load_models(Store(str(store)))
    assert models["crane"].training["unlabelled"] == len(rows)
    assert (models["crane"].version, models["onion"].version) == (2, 1)


def test_cross_validation_needs_no_store(wsd, tmp_path):
    path = write_jsonl(tmp_path / "examples.jsonl", as_rows(planted_examples(60)))
    out = wsd("evaluate", "--examples", path, "--folds", 3, "--preset", "yarowsky").out
    name, examples, precision, *_ = out.splitlines()[2].split()
    assert (name, examples) == ("all", "60") and float(precision) > 85
    assert [line.split()[1] for line in out.splitlines()[6:8]] == ["bird", "machine"]
    assert "crane: right \\ given" in out
    assert "at least 2" in wsd("evaluate", "--examples", path, "--folds", 1, status=2).err


@pytest.mark.parametrize("mistake", [{"end_char": 99}, {"senses": []}])
def test_a_broken_example_is_reported_with_its_file_and_row(wsd, tmp_path, mistake):
    [good] = as_rows([marked("a [crane]", "bird")])
    path = write_jsonl(tmp_path / "bad.jsonl", [good, good | mistake])
    error = wsd("train", "--examples", path, "--store", tmp_path / "store", status=2).err
    assert "bad.jsonl" in error and " 2" in error and not (tmp_path / "store").exists()
