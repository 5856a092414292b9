"""What users stored with the first release opens, and gives the labels that it gave then."""

import json

import pytest
import spacy
from planted import CONFIG, files_that_hold, read_sheet, read_table, write_jsonl, write_sheet

import wsd as api
from wsd.model.labelling import CORRECTED
from wsd.model.stored import definition_of, digest_of

STORES = "seeds", "examples", "confusion"
COLUMNS = "doc_id start_char end_char target word sense confidence rule model_version".split()


def plain(value):
    return json.loads(json.dumps(value))


def stored_labels(store):
    return sorted(map(list, read_table(store, "labels", *COLUMNS)))


@pytest.mark.parametrize("name", [*STORES, "model.parquet"])
def test_models_label_as_they_did(released, expected, name):
    labels = api.load(released / name).label_many(expected["texts"])
    assert plain(labels) == expected["labels"][name]


def test_the_hierarchy_has_several_lists(released):
    assert len(api.load(released / "examples").targets["crane"].lists) > 1


@pytest.mark.parametrize("name", STORES)
def test_a_model_keeps_its_definition_and_digest(released, name):
    [model] = api.load(released / name).targets.values()
    versions = read_table(released / name, "models", "active", "definition", "digest")
    assert (True, definition_of(model), digest_of(model)) in versions


def test_a_spacy_pipeline(released, expected):
    docs = spacy.load(released / "spacy").pipe(expected["texts"])
    found = [[[t._.sense, t._.sense_confidence] for t in doc if t._.sense] for doc in docs]
    assert found == [[label[4:6] for label in labels] for labels in expected["labels"]["seeds"]]


def test_a_spark_ml_pipeline_and_estimator(released, expected, spark):
    from pyspark.ml import PipelineModel

    texts = spark.createDataFrame([[text] for text in expected["texts"]], ["text"])
    rows = PipelineModel.load(str(released / "spark-ml")).transform(texts).collect()
    assert plain([row.labels for row in rows]) == expected["labels"]["spark-ml"]
    estimator = api.SenseEstimator.load(str(released / "estimator"))
    assert estimator.fit(texts).model.targets["crane"].senses == ("bird", "machine", "other")


@pytest.mark.parametrize("name", STORES)
def test_every_command_that_reads_a_store(released, wsd, name):
    store = "--store", released / name
    assert wsd("runs", *store, "--json").json[0]["command"] in ("bootstrap", "train")
    assert "active" in wsd("models", *store).out
    assert "[top]" in wsd("show", *store).out
    assert "<html" in wsd("report", *store, "--output", "-").out
    assert len(wsd("review", *store, "--output", "-").out.splitlines()) > 5
    labels = read_table(released / name, "labels")
    assert f"Wrote {len(labels)} rows" in wsd("export", *store, "--output", "-").err


def test_an_audit_and_a_sheet_score_its_models(released, expected, wsd, tmp_path):
    store = "--store", released / "seeds"
    scores = wsd("evaluate", "--examples", released / "review.csv", *store, "--json").json
    assert scores["examples"] == len(expected["answers"])
    wsd("audit", *store, "--output", tmp_path / "a.csv", "--count", 10)
    rows = [row | {"sense": "other"} for row in read_sheet(tmp_path / "a.csv")]
    figures = wsd("audit", write_sheet(tmp_path / "a.csv", rows), *store, "--version", 1, "--json")
    assert [one["share"]["value"] for one in figures.json] == [0, 0, 1]


def test_an_earlier_version_and_a_filled_sheet(released, expected, wsd):
    store = released / "seeds"
    wsd("rollback", "--store", store)
    assert stored_labels(store) == expected["tables"]["rolled back"]
    wsd("correct", released / "review.csv", "--store", store)
    labels = read_table(store, "labels", "doc_id", "sense", "rule")
    assert [list(row[:2]) for row in labels if row[2] == CORRECTED] == expected["answers"]


def test_the_next_night_upgrades_the_store_and_keeps_the_forgotten_out(released, expected, wsd):
    """The corpus is no longer where the store saw it, so its rows must follow it too."""
    store, secret = released / "seeds", "someone@example.org"
    assert files_that_hold(store, secret)
    run = wsd("label", "--corpus", released / "corpus", "--store", store, "--json").json
    assert (run["shards_moved"], run["warnings"]) == (2, [])
    assert stored_labels(store) == expected["tables"]["seeds"]
    assert all(date for (date,) in read_table(store, "labels", "date"))
    assert read_table(store, "models", "model_version", "store_format") == [(1, 2), (2, 2)]
    assert files_that_hold(store, secret) == files_that_hold(store, "Zebulon") == []
    assert len(wsd("runs", "--store", store, "--json").json) == 4


def test_only_a_promoted_retraining_changes_what_is_found(released, wsd, tmp_path):
    text = "A cr\u00adane by the heron. See http://example.org/crane/heron."
    write_jsonl(released / "corpus/new.jsonl", [{"id": "new", "text": text}])
    (tmp_path / "words.yaml").write_text(CONFIG)
    store = "--store", released / "seeds"

    def words():
        labels = read_table(released / "seeds", "labels", "doc_id", "word")
        return [word for doc_id, word in labels if doc_id == "new"]

    learn = "bootstrap", "--config", tmp_path / "words.yaml", "--corpus", released / "corpus"
    wsd(*learn, *store, "--no-promote")
    assert words() == ["crane"]
    assert "forms: crane " in wsd("promote", 3, *store).out
    assert words() == ["cr\u00adane"]


@pytest.mark.parametrize("name", STORES)
def test_the_stored_labels(released, expected, name):
    assert stored_labels(released / name) == expected["tables"][name]
