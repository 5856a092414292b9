import gzip
import json
import random

import polars
import pytest
from planted import CONFIG, TABLES, TOPICS, documents, labels_of, read_table, rules_of, write_jsonl

from wsd.system.session import session_settings


def test_every_occurrence_is_labelled_at_its_offsets(site):
    rows = {row["id"]: row for seed in range(2) for row in documents(60, seed)}
    labels = read_table(site.store, "labels")
    assert len(labels) == sum(row["text"].lower().count("crane") for row in rows.values())
    for label in labels:
        assert (
            rows[label["doc_id"]]["text"][label["start_char"] : label["end_char"]] == label["word"]
        )
    right = [label["sense"] == rows[label["doc_id"]]["sense"] for label in labels]
    assert sum(right) / len(right) > 0.97
    assert {label["source"] for label in labels} == {
        path.as_uri() for path in site.corpus.glob("monday/*")
    }


def test_other_programs_read_every_table(sample_store):
    for table in TABLES:
        assert len(polars.read_delta(sample_store / table)) == len(read_table(sample_store, table))
    assert {"date", "genre", "rule"} < set(polars.read_delta(sample_store / "labels").columns)


def test_the_result_ignores_sharding_order_partitioning_and_copies(
    site, wsd, tmp_path, monkeypatch
):
    rows = documents(60, 0) + documents(60, 1)
    rows += [{**rows[0], "id": "copy"}] * 30
    random.Random(0).shuffle(rows)
    for number in range(7):
        content = "".join(json.dumps(row) + "\n" for row in rows[number::7])
        (tmp_path / f"{number}.jsonl.gz").write_bytes(gzip.compress(content.encode()))
    monkeypatch.setattr("wsd.spark.frames._ROWS_PER_TASK", 60)
    monkeypatch.setattr("wsd.workflow.run._RULES_PER_COMMIT", 2000)
    for module in ("wsd.spark.frames", "wsd.intake.relabelling"):
        monkeypatch.setattr(f"{module}.MANY_TARGETS", 0)
    with session_settings({"spark.sql.execution.arrow.maxRecordsPerBatch": 7}):
        wsd(
            "bootstrap",
            "--config",
            site.config,
            "--corpus",
            tmp_path,
            "--store",
            tmp_path / "store",
        )
    assert rules_of(tmp_path / "store") == rules_of(site.store)
    assert [row for row in labels_of(tmp_path / "store") if row[0] != "copy"] == labels_of(
        site.store
    )


def test_targets_that_fail_are_named_and_leave_the_others_alone(site, wsd):
    site.config.write_text(
        """targets:
  unicorn: {senses: {a: {seeds: [horn]}, b: {seeds: [startup]}}}
  town: {senses: {b: {seeds: [zzzz]}}}
  week: {senses: {a: {seeds: [heron]}, b: {seeds: [lift]}}}"""
    )
    before = labels_of(site.store)
    out = wsd(*site.bootstrap).out
    assert 'unicorn: no occurrence of "unicorn"' in out
    assert 'town.senses.b: no seed ("zzzz")' in out
    assert '"heron" nearby' in out
    senses = set(read_table(site.store, "labels", "target", "sense"))
    assert senses - {("crane", "bird"), ("crane", "machine"), ("week", "other")} == {
        ("town", None),
        ("week", "a"),
        ("week", "b"),
    }
    assert [row for row in labels_of(site.store) if row[3] == "crane"] == before


def test_the_summary_offers_an_unnamed_sense_and_its_line_names_it(site, wsd):
    write_jsonl(site.corpus / "tuesday/part-0.jsonl", documents(40, 7, ("origami",)))
    [offer] = wsd(*site.bootstrap, "--json").json["unnamed_senses"]
    assert set(offer["collocates"]) < set(TOPICS["origami"])
    assert offer["share"] == pytest.approx(0.25, abs=0.05)
    out = wsd(*site.bootstrap[:-1], site.store.parent / "another").out
    assert offer["yaml"] in out and "[crane" in out.lower()

    site.config.write_text(f"{CONFIG}      {offer['yaml']}\n")
    assert wsd(*site.bootstrap, "--json").json["unnamed_senses"] == []
    labels = read_table(site.store, "labels", "doc_id", "sense")
    assert {sense for doc_id, sense in labels if doc_id.startswith("7-")} == {
        offer["yaml"].split(":")[0]
    }


def test_the_run_fails_if_nothing_can_be_learned(site, wsd):
    site.config.write_text(CONFIG.replace("lift", "zzzz") + "all_senses_named: true")
    before = labels_of(site.store)
    assert "No target could be learned" in wsd(*site.bootstrap, status=2).err
    assert labels_of(site.store) == before


def test_predict_gives_the_jobs_labels_without_spark_and_with_it(site, wsd, tmp_path, monkeypatch):
    texts = {row["id"]: row["text"] for seed in range(2) for row in documents(60, seed)}
    labels = read_table(site.store, "labels")[::3]
    examples = [
        {**label, "id": str(n), "text": texts[label["doc_id"]]} for n, label in enumerate(labels)
    ]
    path = write_jsonl(tmp_path / "examples.jsonl", examples)
    for worth_spark in (10_000, 0):
        monkeypatch.setattr("wsd.workflow.scoring._WORTH_STARTING_SPARK", worth_spark)
        out = wsd("predict", "--examples", path, "--store", site.store, "--output", "-").out
        expected = [
            {key: one[key] for key in ("id", "sense", "confidence", "rule")} for one in examples
        ]
        assert [json.loads(line) for line in out.splitlines()] == expected
