import json
import os
import subprocess
import sys
from pathlib import Path

from planted import read_table

CORPUS = Path(__file__).parents[2] / "sample/corpus"


def test_a_whole_document_gets_the_labels_of_the_spark_job(wsd, sample_store):
    keys = "start_char end_char target word sense confidence rule model_version".split()
    labels = read_table(sample_store, "labels", "doc_id", *keys)
    lines = (CORPUS / "part-0.jsonl").read_text(encoding="utf-8").splitlines()
    for document in map(json.loads, lines[:15]):
        explained = wsd("explain", document["text"], "--store", sample_store, "--json").json
        expected = sorted(label[1:] for label in labels if label[0] == document["id"])
        assert [tuple(one[key] for key in keys) for one in explained] == expected


def test_it_shows_rules_for_and_against_with_no_java(sample_store):
    text = "The crane lifted a steel beam over the wetland."
    script = "import sys, wsd.cli.main as m; m.main(); assert 'pyspark' not in sys.modules"
    command = [sys.executable, "-c", script, "explain", "-", "--store", sample_store]
    environment = os.environ | {"PATH": "", "JAVA_HOME": ""}
    shown = subprocess.check_output(command, input=text, text=True, env=environment)
    supporting, opposing = shown.split("against")
    assert "crane: machine" in shown
    assert '"lift" nearby' in supporting and '"wetland" nearby' in opposing


def test_a_text_without_targets_and_a_missing_store(wsd, sample_store, tmp_path):
    result = wsd("explain", "Nothing here.", "--store", sample_store, "--json")
    assert result.json == [] and "bass, crane, mercury" in result.err
    assert "has no model" in wsd("explain", "A crane.", "--store", tmp_path, status=2).err
