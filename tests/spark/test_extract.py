"""Shards through real Spark: formats, codecs, splits and what is broken."""

import bz2
import csv
import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from planted import documents, write_jsonl

from wsd.core.errors import InputError
from wsd.readers.corpus.listing import list_shards
from wsd.readers.files.compression import decompress
from wsd.readers.options import ReadOptions
from wsd.spark.extract import extract
from wsd.system.compat import to_arrow
from wsd.text.analysis import Analysis
from wsd.text.forms import Form
from wsd.text.parser import Parse

ROWS = [
    {"id": "007", "text": 'Él 🦢 said "a\r\ncrane", twice: crane’s.', "day": "2026-01-02"},
    {"id": "8", "text": None, "day": None},
    {"id": "9", "text": "Crane", "day": "2026-01-03"},
]
FOUND = [("007", 14, 19, "2026-01-02"), ("007", 29, 34, "2026-01-02"), ("9", 0, 5, "2026-01-03")]


def run(path, analysis=None, **options):
    forms, analyses = (
        {"crane": frozenset({Form("crane", False, "en")})},
        {"crane": analysis or Analysis()},
    )
    extraction = extract(list_shards(str(path), ReadOptions(**options)), forms, analyses)
    rows = to_arrow(extraction.occurrences).to_pylist()
    rejects = (
        [tuple(row)[1:] for row in extraction.rejects.collect()] if extraction.rejected else []
    )
    extraction.close()
    return rows, rejects


def write_csv(path, encoding):
    with path.open("w", newline="", encoding=encoding) as file:
        file.write("An export\r\n\r\n ID ;Text;Day\r\n")
        csv.writer(file, delimiter=";").writerows(row.values() for row in ROWS)


@pytest.fixture(params=["local", "whole", "streamed"])
def each_way(request, monkeypatch):
    """Workers open local files. Small remote ones reach them whole, and large ones by line."""
    if request.param != "local":
        monkeypatch.setattr("wsd.spark.scans.choice.LOCAL", "elsewhere://")
    if request.param == "streamed":
        monkeypatch.setattr("wsd.spark.scans.choice._MAX_WHOLE_FILE_BYTES", 0)


def test_every_format_and_codec_gives_the_same_occurrences(spark, tmp_path, each_way):
    content = write_jsonl(tmp_path / "a b/é [1] 100%.jsonl", ROWS).read_bytes()
    (tmp_path / "bom.jsonl").write_bytes(b"\xef\xbb\xbf" + content.replace(b"}\n", b"}\r\n"))
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(content))
    (tmp_path / "a.jsonl.bz2").write_bytes(bz2.compress(content))
    (tmp_path / "a.jsonl.zst").write_bytes(pa.compress(content, "zstd", asbytes=True))
    write_csv(tmp_path / "a.csv", "utf-8-sig")
    (tmp_path / "day=x").mkdir()
    pq.write_table(pa.Table.from_pylist(ROWS), tmp_path / "day=x/a.parquet")
    (tmp_path / "empty.jsonl").touch()
    rows, _ = run(tmp_path, carry=("day",))
    by_source = {}
    for row in rows:
        found = row["doc_id"], row["start_char"], row["end_char"], json.loads(row["carried"])["day"]
        by_source.setdefault(row["source"], []).append(found)
    assert list(by_source.values()) == [FOUND] * 7
    assert (tmp_path / "a b/é [1] 100%.jsonl").as_uri() in by_source


def test_another_encoding_is_read_only_when_named(spark, tmp_path, each_way):
    write_csv(tmp_path / "a.csv", "utf-16")
    assert [row["start_char"] for row in run(tmp_path, encoding="utf-16")[0]] == [14, 29, 0]
    with pytest.raises(InputError, match="--encoding"):
        run(tmp_path)


def test_positions_hold_when_a_large_shard_is_split(spark, tmp_path, monkeypatch):
    monkeypatch.setattr("wsd.spark.scans.choice._MAX_TASK_BYTES", 3000)
    lines = [json.dumps({"text": f"{number} crane {'x' * 40}"}) for number in range(200)]
    lines[150] = "{broken"
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    rows, rejects = run(tmp_path)
    assert len(rows) == 199
    assert all(row["before"] == f"{row['doc_id']} " for row in rows)
    assert [position for position, _ in rejects] == [150]


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("a.jsonl.gz", lambda content: gzip.compress(content)[:-200], "truncated"),
        ("a.jsonl", lambda content: content[:-20], "truncated"),
        ("a.jsonl", lambda content: content + b"oops\n" * 20, "20 of 70 records are broken"),
        ("a.jsonl", lambda content: content.replace(b'"text"', b'"body"'), "--text-column"),
        (
            "a.jsonl.zst",
            lambda content: pa.compress(content, "zstd", asbytes=True)[:-99],
            "truncated",
        ),
        ("a.jsonl.bz2", lambda content: bz2.compress(content)[:-99], "truncated"),
        ("a.parquet", lambda content: content, "damaged"),
    ],
)
def test_a_damaged_shard_fails_the_run_by_name(spark, tmp_path, each_way, name, damage, cause):
    content = write_jsonl(tmp_path / "good.jsonl", documents(50)).read_bytes()
    (tmp_path / name).write_bytes(damage(content))
    with pytest.raises(InputError, match=f"(?s){name}.*{cause}"):
        run(tmp_path)


def test_a_parquet_shard_without_the_text_column_is_not_passed_over(spark, tmp_path):
    pq.write_table(pa.table({"text": ["crane"]}), tmp_path / "a.parquet")
    pq.write_table(pa.table({"text": pa.nulls(2, pa.string())}), tmp_path / "blank.parquet")
    assert len(run(tmp_path)[0]) == 1
    pq.write_table(pa.table({"body": ["crane"]}), tmp_path / "b.parquet")
    with pytest.raises(InputError, match="b.parquet.*--text-column"):
        run(tmp_path)


def test_supplied_tags_are_used_and_never_mixed_with_others(spark, tmp_path):
    (tmp_path / "a.tagged").write_text("Odd/XX/oddity crane/VB/crane sea-birds/NNS/seabird\n")
    [row], _ = run(tmp_path, Analysis("en", "supplied:penn"))
    parse = Parse.from_json(row["parse"])
    assert (parse.focus, parse.tags, parse.lemmas[0]) == (1, ["XX", "VB", "NNS"], "oddity")
    assert row["tokens_after"] == "sea-birds"
    with pytest.raises(InputError, match="tag scheme is en_core_web_sm"):
        Analysis("en", "en_core_web_sm").check_scheme("penn", "a.tagged")


def test_a_shard_that_is_gone_when_its_turn_comes_fails_the_run_by_name(spark, tmp_path):
    shards = list_shards(str(write_jsonl(tmp_path / "a.jsonl", ROWS)), ReadOptions())
    (tmp_path / "a.jsonl").unlink()
    with pytest.raises(InputError, match="a.jsonl: cannot be read"):
        extract(shards, {"crane": frozenset({Form("crane", False, "en")})}, {"crane": Analysis()})


def test_a_large_shard_with_its_codec_in_capitals_is_not_split(spark, tmp_path, monkeypatch):
    monkeypatch.setattr("wsd.spark.scans.choice._MAX_TASK_BYTES", 10)
    content = "".join(json.dumps(row) + "\n" for row in ROWS).encode()
    (tmp_path / "A.JSONL.GZ").write_bytes(gzip.compress(content))
    assert len(run(tmp_path)[0]) == len(FOUND)


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr("wsd.readers.files.compression._MAX_LINE_BYTES", 1000)
    with pytest.raises(InputError, match="a line is above the limit"):
        list(decompress("a.jsonl", io.BytesIO(b"x" * 1_000_000)))
