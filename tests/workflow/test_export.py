import json
import re
from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from planted import documents, read_sheet, read_table, write_jsonl

CORPUS = Path(__file__).parents[2] / "sample/corpus"


def read_jsonl(*paths):
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


@pytest.fixture
def export(wsd, sample_store, tmp_path):
    def run(*options):
        wsd("export", "--store", sample_store, "--output", tmp_path / "out.jsonl", *options)
        rows = read_jsonl(tmp_path / "out.jsonl")
        (tmp_path / "out.jsonl").unlink()
        return rows

    return run


def test_a_row_per_label_in_each_format(wsd, export, sample_store, tmp_path):
    rows, labels = export(), read_table(sample_store, "labels")
    assert list(rows[0]) == [*labels[0], "sentence"]
    assert Counter(tuple(row.values())[:-1] for row in rows) == Counter(
        tuple(one.values()) for one in labels
    )
    texts = {one["id"]: one["text"] for one in read_jsonl(*CORPUS.iterdir())}
    for row in rows:
        start = texts[row["doc_id"]].rindex(
            row["sentence"], 0, row["start_char"] + len(row["sentence"])
        )
        assert row["end_char"] <= start + len(row["sentence"])
    for name in ("a.csv", "a.parquet", "a.jsonl") * 2:  # the second replaces the first
        wsd("export", "--store", sample_store, "--output", tmp_path / name)
    assert pq.read_table(tmp_path / "a.parquet").to_pylist() == rows
    assert [row["sentence"] for row in read_sheet(tmp_path / "a.csv")] == [
        row["sentence"] for row in rows
    ]


def test_filters_and_the_surest_lines(export):
    rows = export()
    least = sorted(row["confidence"] for row in rows if row["sense"] == "bird")[5]
    chosen = export("--target", "crane", "bass", "--sense", "bird", "--min-confidence", least)
    assert chosen == [row for row in rows if row["sense"] == "bird" and row["confidence"] >= least]
    best = {}
    for row in sorted(rows, key=lambda row: row["confidence"]):
        best.setdefault((row["target"], row["sense"]), {})[row["doc_id"]] = row["confidence"]
    surest = export("--surest", 3)
    for sense, own in best.items():
        lines = {
            row["doc_id"]: row["confidence"]
            for row in surest
            if (row["target"], row["sense"]) == sense
        }
        assert list(lines.values()) == sorted(own.values(), reverse=True)[:3]


def test_shares_by_month(export):
    labels = [row for row in export("--target", "crane") if row["date"].startswith("2025-03")]
    shares = export("--by", "date:month", "--target", "crane", "--sense", "bird")
    [march] = [row for row in shares if row["date"] == "2025-03"]
    birds = sum(row["sense"] == "bird" for row in labels)
    assert (march["labels"], march["share"]) == (birds, round(birds / len(labels), 4))
    assert march["documents"] == len({row["doc_id"] for row in labels})
    assert march["low"] <= march["share"] <= march["high"]
    unsure = export("--by", "genre", "--min-confidence", 0.99)
    assert sum(row["labels"] for row in unsure if row["sense"]) == len(
        export("--min-confidence", 0.99)
    )


def test_a_pass_per_shard_gives_the_same_rows(export, monkeypatch):
    expected = export()
    monkeypatch.setattr("wsd.workflow.export._ROWS_PER_PASS", 10)
    assert export() == expected


@pytest.mark.parametrize("options", [(), ("--surest", 2), ("--by", "date:year")])
def test_spark_gives_a_large_store_the_same_rows(export, monkeypatch, options):
    expected = export(*options)
    monkeypatch.setattr("wsd.store.store._MOST_IN_MEMORY", 0)
    monkeypatch.setattr("wsd.store.access._ROWS_PER_FETCH", 100)
    assert export(*options) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--output", "a.xlsx"), "end the name in"),
        (("--output", "mine.csv"), "is no export"),
        (("--output", "mine.jsonl"), "is no export"),
        (("--output", "mine.parquet"), "is no export"),
        (("--output", "mine.csv/a.csv"), "cannot be written"),
        (("--output", "a.csv", "--sense", "brid"), "no such sense"),
        (("--output", "a.csv", "--by", "year"), "the labels carry date, genre"),
        (("--output", "a.csv", "--inline"), "go with --corpus"),
        (("--output", ".", "--corpus", CORPUS), "new or empty folder"),
        (("--output", "out", "--corpus", "."), "inside the corpus"),
    ],
)
def test_mistakes_lose_nothing(wsd, sample_store, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    files = [
        write_jsonl(tmp_path / f"mine.{kind}", [{"text": "a"}])
        for kind in ("csv", "jsonl", "parquet")
    ]
    assert message in wsd("export", "--store", sample_store, *options, status=2).err
    assert sorted(tmp_path.iterdir()) == files and read_jsonl(*files) == [{"text": "a"}] * 3


def test_documents_get_their_spans_or_are_refused(site, wsd, tmp_path):
    store, shard = ("--store", site.store), site.corpus / "tuesday/a.jsonl"
    rows = [
        {"uid": "plain", "text": "Nothing here."},
        {"uid": "formula", "text": "=😀 A heron, a crane and a crane-fly nest."},
        {"uid": "edited", "text": "The crane can lift steel."},
        {"uid": "forgotten", "text": "A secret crane."},
        {"uid": "twice", "text": "A crane heron nest wetland."},
        {"uid": "twice", "text": "A crane lift steel cargo."},
    ]
    wsd("label", "--corpus", write_jsonl(shard, rows), *store, "--id-column", "uid")
    wsd("forget", *store, "--doc-id", "forgotten")
    wsd("export", *store, "--output", tmp_path / "a.csv")
    sentences = [row["sentence"] for row in read_sheet(tmp_path / "a.csv")]
    assert len(sentences) == len(read_table(site.store, "labels"))
    assert sentences[-5:] == [f"'{rows[1]['text']}"] * 2 + [rows[2]["text"], "", ""]

    def exported(name, *options, status=0):
        output = "--output", tmp_path / name
        result = wsd("export", *store, "--corpus", site.corpus, *output, *options, status=status)
        return read_jsonl(*(tmp_path / name).glob("*.json")), result.err

    written, _ = exported("spans")
    assert len(written) == 125 and "secret" not in str(written)
    spans = [
        (one["doc_id"], span["start_char"], span["sense"])
        for one in written
        for span in one["spans"]
    ]
    labels = read_table(site.store, "labels", "doc_id", "start_char", "sense")
    assert Counter(spans) == Counter(
        (*one[:2], None) if one[0] == "twice" else one for one in labels
    )

    rows[2]["text"] = "Now. " + rows[2]["text"]
    write_jsonl(shard, rows)
    (site.corpus / "monday/part-0.jsonl").rename(site.corpus / "monday/renamed.jsonl")
    written, err = exported("inline", "--inline", "--sense", "bird", status=3)
    texts = {one["doc_id"]: one["text"] for one in written}
    assert "Refused 1 document" in err and '"edited"' in err and "edited" not in texts
    assert texts["formula"] == "=😀 A heron, a crane%bird and a crane-fly nest."
    for one in documents(60, 0):
        assert re.sub("%bird", "", texts[one["id"]]) == one["text"]
    assert (
        sum(text.count("%") for text in texts.values())
        == sum(span[2] == "bird" for span in spans) - 1
    )
