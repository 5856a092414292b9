"""The scheduled jobs from Python, with the caller's session and its catalog."""

import os
import shutil

import pytest
from planted import documents, read_table, write_jsonl

import wsd
from wsd.model.stored import digest_of
from wsd.system.catalog import AS_WRITTEN
from wsd.system.session import session_settings

SCHEMA = "id string, text string, sense string"
ODD = "it's ${x}; DROP"


def temporary_files(spark):
    return set(os.listdir(spark.sparkContext._temp_dir))


def settings_of(spark):
    return [row for row in spark.sql("SET").collect() if "lastCommitVersion" not in row.key]


def labelled_ids(store):
    return {doc_id for (doc_id,) in read_table(store, "labels", "doc_id")}


@pytest.fixture
def database(spark, tmp_path):
    spark.sql(f"CREATE DATABASE news LOCATION '{tmp_path}/the warehouse'")
    yield "news"
    spark.sql("DROP DATABASE news CASCADE")


@pytest.fixture
def store(sample_store, tmp_path):
    return shutil.copytree(sample_store, tmp_path / ODD)


def test_the_main_job_gives_the_rules_and_labels_that_no_spark_gives(spark, model, seeds, tmp_path):
    own = spark.newSession()  # not the active one
    settings, files = settings_of(own), temporary_files(spark)
    rows, places = documents(120), {"corpus": tmp_path / "corpus", "store": tmp_path / "store"}
    for part in range(2):
        write_jsonl(tmp_path / f"corpus/{part}.jsonl", rows[part::2])
    first = wsd.bootstrap_store(own, seeds=seeds, **places)
    assert digest_of(wsd.load(places["store"]).targets["crane"]) == digest_of(
        model.targets["crane"]
    )

    write_jsonl(tmp_path / "corpus/2.jsonl", new := documents(10, seed=1))
    second = wsd.label_store(own, **places)
    assert (first.documents, second.documents, second.shards_unchanged) == (120, 10, 2)
    columns = "start_char", "sense", "confidence", "rule"
    expected = [
        (row["id"], *(getattr(label, name) for name in columns))
        for row in rows + new
        for label in model.label(row["text"])
    ]
    assert read_table(places["store"], "labels", "doc_id", *columns) == sorted(expected, key=repr)
    assert {(first.run_id,), (second.run_id,)} == set(read_table(places["store"], "runs", "run_id"))
    assert settings_of(own) == settings
    assert temporary_files(spark) <= files


def test_a_delta_table_by_name_is_followed_under_any_spelling(spark, database, store):
    def append(rows):
        spark.createDataFrame(rows, SCHEMA).write.format("delta").mode("append").saveAsTable(
            "news.articles"
        )

    append(documents(8))
    assert wsd.label_store(spark, corpus="table:news.articles", store=store).documents == 8
    append(documents(3, seed=1))
    named = "table:spark_catalog.`NEWS`.Articles"
    assert wsd.label_store(spark, corpus=named, store=store).documents == 3


def test_a_view_is_read_again_when_its_rows_change(spark, database, store):
    def label(name="news.birds"):
        return wsd.label_store(spark, corpus=f"table:{name}", store=store).documents

    before, rows = labelled_ids(store), documents(12)
    spark.createDataFrame(rows, SCHEMA).write.saveAsTable("news.plain")
    for sense in ("bird", "machine"):
        query = f"SELECT * FROM news.plain WHERE sense = '{sense}'"
        spark.sql(f"CREATE OR REPLACE VIEW news.birds AS {query}")
        chosen = {row["id"] for row in rows if row["sense"] == sense}
        assert label() == len(chosen)
        assert labelled_ids(store) - before == chosen
    assert label("NEWS.`Birds`") == 0


def test_a_name_is_only_ever_a_name(wsd, spark, store):
    name = f"`{ODD}.``x`"
    with session_settings(AS_WRITTEN):
        spark.createDataFrame(documents(4), SCHEMA).createOrReplaceTempView(name)
    before = labelled_ids(store)
    run = wsd("label", "--corpus", f"table:{name}", "--store", store, "--json").json
    assert run["documents"] == 4
    wsd("forget", "--shard", f"table:{name}", "--store", store)
    assert labelled_ids(store) == before
    for wrong, cause in (
        ("a; DROP TABLE b", "no such table"),
        ("a..b", "no name"),
        ("", "no name"),
    ):
        assert cause in wsd("label", "--corpus", f"table:{wrong}", "--store", store, status=2).err


def test_a_database_shows_the_store_and_takes_no_other_name(spark, database, store, tmp_path):
    rows = [{"id": "new", "text": "A crane nests.", "Text before": "x"}]
    options = {"corpus": write_jsonl(tmp_path / "a.jsonl", rows), "database": "news"}
    wsd.label_store(spark, store=store, **options)
    wsd.label_store(spark, store=store, carry="Text before", **options)
    count = len(read_table(store, "labels"))
    assert (
        spark.table("news.labels").count() == spark.table("news.labels_in_context").count() == count
    )
    columns = "text_before, word, text_after, sense, carried_text_before"
    [row] = spark.sql(
        f"SELECT {columns} FROM news.labels_in_context WHERE doc_id = 'new'"
    ).collect()
    assert tuple(row) == ("A ", "crane", " nests.", "bird", "x")
    with pytest.raises(wsd.InputError, match="already has occurrences, labels"):
        wsd.label_store(spark, store=tmp_path / "another", **options)


def test_wrong_arguments_are_named(spark, store):
    places = {"corpus": "sample/corpus", "store": store}
    with pytest.raises(wsd.InputError, match="text_colum: no such option"):
        wsd.label_store(spark, text_colum="body", **places)
    with pytest.raises(wsd.InputError, match="format: 'pdf' is none of"):
        wsd.label_store(spark, format="pdf", **places)
    with pytest.raises(wsd.InputError, match="cannot create the database a-b"):
        wsd.label_store(spark, database="a-b", **places)
