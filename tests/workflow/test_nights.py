"""What goes wrong between two nightly runs. test_any_sequence.py mixes most of it at random."""

import gzip
import json
import shutil

from deltalake import DeltaTable
from planted import TABLES, documents, labels_of, read_table, table_version, write_jsonl

from wsd.system.session import session_settings


def sources(store):
    return {source.rpartition("/")[2] for (source,) in read_table(store, "labels", "source")}


def test_rows_follow_shards_that_are_compressed_renamed_or_split(site, wsd):
    before, first = labels_of(site.store), site.corpus / "monday/part-0.jsonl"
    first.with_name("part-0.jsonl.gz").write_bytes(gzip.compress(first.read_bytes()))
    for number in range(3):
        write_jsonl(site.corpus / f"third-{number}.jsonl", documents(60, 1)[number::3])
    for old in site.corpus.glob("monday/*.jsonl"):
        old.unlink()
    run = wsd(*site.label, "--json").json
    assert (run["shards_moved"], run["shards_gone"], run["warnings"]) == (2, 0, [])
    assert labels_of(site.store) == before
    assert len(sources(site.store)) == len(read_table(site.store, "shards")) == 4


def test_a_copy_takes_over_when_the_original_goes_and_a_repost_does_not(site, wsd):
    before = labels_of(site.store)
    shutil.copy(site.corpus / "monday/part-0.jsonl", site.corpus / "copy.jsonl")
    write_jsonl(site.corpus / "repost.jsonl", documents(1, 1) + documents(4, 5))
    added = wsd(*site.label, "--json").json["labels"]
    shutil.rmtree(site.corpus / "monday")
    out = wsd(*site.label).out
    assert "1 moved, 1 gone" in out and "monday/part-1.jsonl. The labels are kept" in out
    assert sources(site.store) == {"copy.jsonl", "repost.jsonl", "part-1.jsonl"}
    first = sum(row[0].startswith("0-") for row in before)
    assert len(labels_of(site.store)) == len(before) + added - first


def test_of_a_rolling_export_the_documents_that_fell_out_keep_their_labels(site, wsd):
    before = labels_of(site.store)
    (site.corpus / "monday/part-0.jsonl").unlink()
    write_jsonl(site.corpus / "later.jsonl", documents(60, 0)[10:])
    assert "Gone from the corpus" in wsd(*site.label).out
    assert labels_of(site.store) == before
    rows = read_table(site.store, "occurrences", "source", "doc_id")
    left = {doc_id for source, doc_id in rows if source.endswith("part-0.jsonl")}
    assert left == {f"0-{number}" for number in range(10)}


def test_a_shard_that_cannot_be_read_waits_and_keeps_its_rows(site, wsd):
    before, known = labels_of(site.store), site.corpus / "monday/part-0.jsonl"
    whole = known.read_bytes()
    known.write_bytes(whole[:-20])
    (site.corpus / "monday/part-1.jsonl").write_bytes(b'{"text": "caf\xe9"}\n')
    (site.corpus / "empty.jsonl.gz").touch()
    write_jsonl(site.corpus / "sound.jsonl", documents(30, 5))
    result = wsd(*site.label, "--json", status=3)
    run = result.json
    assert (run["shards_read"], run["shards_waiting"], len(run["warnings"])) == (1, 3, 3)
    assert "part-0.jsonl waits for the next run: the file is truncated" in run["warnings"][1]
    assert [row for row in labels_of(site.store) if not row[0].startswith("5-")] == before


def test_a_wrong_option_commits_nothing(site, wsd):
    assert "--carry" in wsd(*site.label, "--carry", "dtae", status=2).err
    assert table_version(site.store, "runs") == 0


def test_shared_ids_and_broken_records_are_named_by_every_command(site, wsd):
    rows = [{"id": 1, "text": "A crane nests."}, {"text": "A crane lifts."}]
    write_jsonl(site.corpus / "clash.jsonl", rows)
    (site.corpus / "latin.txt").write_bytes(b"A caf\xe9 and a crane.")
    write_jsonl(site.corpus / "sound.jsonl", documents(30, 5))
    check = wsd("check", "--config", site.config, "--corpus", site.corpus).err
    for text in (wsd(*site.label).out, check):
        assert 'clash.jsonl: several documents have the id "1"' in text
        assert "1 record could not be read" in text and "latin.txt" in text and "--encoding" in text


def test_a_delta_corpus_with_in_commit_timestamps_is_followed(site, wsd, spark, tmp_path):
    def append(*ids):
        rows = spark.createDataFrame(
            [(one, "A crane nests.") for one in ids], "id long, text string"
        )
        writer = rows.write.format("delta").option("delta.enableInCommitTimestamps", True)
        writer.mode("append").save(str(tmp_path / "news"))
        return wsd("label", "--corpus", tmp_path / "news", "--store", site.store, "--json").json

    assert append(1, 2, 3)["warnings"] == []
    run = append(3, 4)
    assert run["documents"] == 2
    assert 'several documents have the id "3".' in "".join(run["warnings"])


def test_the_sessions_table_defaults_do_not_reach_the_store(site, wsd, tmp_path):
    defaults = {"columnMapping.mode": "name", "enableChangeDataFeed": "true"}
    prefix = "spark.databricks.delta.properties.defaults."
    with session_settings({prefix + key: value for key, value in defaults.items()}):
        wsd(*site.bootstrap[:-1], tmp_path)
    assert wsd("runs", "--store", tmp_path, "--json").json[0]["documents"] == 120
    assert {DeltaTable(tmp_path / table).protocol().min_reader_version for table in TABLES} == {1}


def test_a_store_that_was_made_with_column_mapping_is_read(site, wsd, spark, tmp_path):
    store = shutil.copytree(site.store, tmp_path / "store", ignore=shutil.ignore_patterns("runs"))
    runs = spark.read.format("delta").load(str(site.store / "runs")).write.format("delta")
    runs.option("delta.columnMapping.mode", "name").save(str(store / "runs"))
    assert json.loads(wsd("runs", "--store", store, "--json").out)[0]["targets"][0]["labels"] > 200


def test_maintain_drops_old_versions_and_their_rules(site, wsd):
    site.config.write_text(site.config.read_text().replace("heron", "nest"))
    wsd(*site.bootstrap)
    before = labels_of(site.store)
    assert "dropped 1 old model" in wsd("maintain", "--store", site.store, "--keep-versions", 1).out
    for table in ("models", "rules"):
        assert set(read_table(site.store, table, "model_version")) == {(2,)}
    assert labels_of(site.store) == before
