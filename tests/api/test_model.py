import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from planted import read_table

import wsd

SAMPLE = Path(__file__).parents[2] / "sample"


def read_jsonl(*paths):
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def test_importing_the_package_is_light_and_every_name_resolves():
    script = "import sys, wsd; assert not {'pyspark', 'spacy', 'numpy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert [getattr(wsd, name).__name__ for name in dir(wsd)] == wsd.__all__


def test_strings_get_the_labels_of_the_spark_job(sample_store):
    documents = read_jsonl(*sorted(SAMPLE.glob("corpus/*")))
    texts = [document["text"] for document in documents]
    stored = Counter(read_table(sample_store, "labels", "doc_id", *wsd.Label._fields))
    in_memory = wsd.bootstrap(texts + texts[:9], config=SAMPLE.parent / "conf/demo.yaml")
    for model in wsd.load(sample_store), in_memory:
        pairs = zip(documents, model.label_many(texts), strict=True)
        found = [(one["id"], *label[:-1], 1) for one, labels in pairs for label in labels]
        assert Counter(found) == stored


def test_each_text_keeps_its_place_and_its_offsets(model, monkeypatch):
    monkeypatch.setattr("wsd.api.texts.ROWS_PER_TABLE", 1)
    texts = [None, "😀 \ud800 A heron, two Cranes.", "", float("nan"), "Lift it by crane.", "No."]
    labels = model.label_many(iter(texts))
    senses = [[one.sense for one in own] for own in labels]
    assert senses == [[], ["bird"], [], [], ["machine"], []]
    assert texts[1][labels[1][0].start_char : labels[1][0].end_char] == "Cranes"
    assert model.label_many([]) == model.explain("No.") == []


def test_a_call_for_each_text_gives_the_labels_of_a_batch(model, texts):
    odd = ["crane", "a <b>crane</b>&amp;[1] lifts", "the her\u00adon and the crane", "nothing"]
    texts = [*odd, *texts[:40]]
    assert list(map(model.label, texts)) == model.label_many(texts)


def test_a_saved_model_is_one_file_that_labels_the_same(model, texts, tmp_path):
    model.save(tmp_path / "crane.parquet")
    assert wsd.load(tmp_path / "crane.parquet").label_many(texts) == model.label_many(texts)


def test_mistakes_say_what_to_do(model, seeds, tmp_path):
    (tmp_path / "other.txt").write_text("no model")
    for message, mistake in {
        "Put it in a list": lambda: model.label_many("A crane."),
        "Text 0 is a bytes": lambda: model.label(b"A crane."),
        "no such store": lambda: wsd.load(tmp_path / "absent"),
        "has no model": lambda: wsd.load(tmp_path),
        "not a saved spark-wsd model": lambda: wsd.load(tmp_path / "other.txt"),
        "No target could be learned": lambda: wsd.bootstrap(["No."], seeds=seeds),
        "seeds: expected": lambda: wsd.bootstrap([], seeds={"crane": ["heron"]}),
        'no preset "best"': lambda: wsd.bootstrap([], seeds=seeds, preset="best"),
    }.items():
        with pytest.raises(wsd.InputError, match=message):
            mistake()


def test_a_notebook_shows_rules_and_escapes_names(texts):
    model = wsd.bootstrap(texts, seeds={"crane": {"<b>": ["heron"], "machine": ["lift"]}})
    for shown in model._repr_html_(), model.explain("A heron and a crane.")[0]._repr_html_():
        assert "&lt;b&gt;" in shown and "<b>" not in shown and "&#34;heron&#34; nearby" in shown
