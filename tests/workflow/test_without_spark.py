"""Small work on a local disk starts no JVM, and gives what Spark gives."""

import json
import os
import shutil
import subprocess
import sys
from unittest.mock import patch

import pytest
from deltalake import DeltaTable
from planted import (
    CONFIG,
    TABLES,
    documents,
    read_sheet,
    read_table,
    rules_of,
    write_jsonl,
    write_sheet,
)


def without_java(*arguments):
    command = [sys.executable, "-m", "wsd", *map(str, arguments)]
    environment = os.environ | {"JAVA_HOME": "/nowhere"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_store_is_kept_up_alike(site, wsd, tmp_path):
    rows = [row | {"Day": None if at % 3 else "monday"} for at, row in enumerate(documents(9, 5))]
    copies = [row | {"id": "copy"} for row in rows[:1]]
    more = write_jsonl(tmp_path / "more.jsonl", rows + copies)
    wsd("label", "--corpus", more, "--store", site.store, "--carry", "Day")
    wsd("review", "--store", site.store, "--output", sheet := tmp_path / "a.csv", "--count", 3)
    write_sheet(sheet, [row | {"sense": "bird"} for row in read_sheet(sheet)])
    twin = shutil.copytree(site.store, tmp_path / "twin")
    for command in (("correct", sheet), ("rollback",), ("diff", 2), ("promote", 2)):
        here = json.loads(without_java(*command, "--store", site.store, "--json"))
        with patch("wsd.store.store._MOST_IN_MEMORY", -1):
            on_spark = wsd(*command, "--store", twin, "--json").json
        for key in ("targets", "labels", "flips", "rules"):
            assert here.get(key) == on_spark.get(key), (command, key)
        assert here.get("labels") or here["flips"]
        labels = [sorted(read_table(one, "labels"), key=repr) for one in (site.store, twin)]
        assert labels[0] == labels[1]
    assert rules_of(site.store) == rules_of(twin)


def test_a_night_with_nothing_new_and_maintenance(site, spark):
    before = read_table(site.store, "labels", "doc_id", "start_char", "sense")
    night = json.loads(without_java(*site.label, "--json"))
    without_java("maintain", "--store", site.store)
    assert (night["run_id"],) in read_table(site.store, "runs", "run_id")
    assert read_table(site.store, "labels", "doc_id", "start_char", "sense") == before
    assert len(DeltaTable(site.store / "runs").file_uris()) == 2  # merged, and this run's own
    for name in TABLES:
        rows = spark.read.format("delta").load(str(site.store / name))
        assert rows.count() == len(read_table(site.store, name))


def test_a_table_with_special_features_is_left_to_spark(site, wsd):
    runs = DeltaTable(site.store / "runs")
    runs.alter.set_table_properties({"delta.enableChangeDataFeed": "true"})
    wsd(*site.label)
    assert "Apache-Spark" in next(iter(DeltaTable(site.store / "runs").history(1)))["engineInfo"]


@pytest.mark.parametrize("command", ["check", "suggest", "acronyms"])
def test_a_small_corpus_is_looked_at_alike(command, wsd, spark, tmp_path):
    (config := tmp_path / "words.yaml").write_text(CONFIG)
    names = "compact disc", "civil defence"
    rows = documents(90)
    rows += [{"text": f"The {names[at % 2]} (CD), number {at}."} for at in range(6)]
    padding = [{"id": "long", "text": "filler " * 400_000}]  # enough for several processes
    write_jsonl(tmp_path / "corpus/a.jsonl", rows[:60] + padding)
    write_jsonl(tmp_path / "corpus/b.jsonl", rows[50:] + padding)
    arguments = {
        "check": ("check", "--config", config, "--json"),
        "suggest": ("suggest", "crane", "--output", "-"),
        "acronyms": ("suggest", "--acronyms", "--output", "-"),
    }[command] + ("--corpus", tmp_path / "corpus")
    with patch("wsd.readers.corpus.listing.SMALL_BYTES", 0):
        assert without_java(*arguments) == wsd(*arguments).out != ""
