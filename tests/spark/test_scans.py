"""Shards through real Spark: typed columns, large files, and shards that fail alone."""

import bz2
import gzip
import json
import lzma
import pickle
import random
import shutil
import zlib
from collections import defaultdict
from datetime import UTC, datetime

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from wsd.core.errors import CutShortError, InputError
from wsd.core.records import Document, Reject
from wsd.readers.corpus.listing import list_shards
from wsd.readers.files.compression import zstd
from wsd.readers.options import ReadOptions
from wsd.spark.scans.choice import scans
from wsd.system.compat import reads_zstd
from wsd.system.session import session_settings

ROWS = [{"text": f"{n} crane {random.Random(n).random()}"} for n in range(300)]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS).encode()
DOCUMENTS = [Document(n, str(n), row["text"]) for n, row in enumerate(ROWS)]
LATE = datetime(2026, 1, 2, 23, 30, tzinfo=UTC)


def read(path, *, keep=lambda record: record, after_listing=lambda: None, **options):
    """By each shard's path in the folder, its records in order, or else its error."""
    shards = list_shards(str(path), ReadOptions(**options))
    after_listing()
    names = {shard.source: shard.path.removeprefix(f"file://{path}/") for shard in shards}
    records, errors = defaultdict(list), {}
    for scan in scans(shards, {}):

        def run(batches, pieces=scan.pieces):
            for source, found in pieces(batches, None):
                try:
                    result = list(map(keep, found))
                except InputError as error:
                    result = error
                yield pa.record_batch({"piece": [pickle.dumps((source, result))]})

        with session_settings(scan.settings):
            rows = scan.frame.mapInArrow(run, "piece binary").collect()
        for source, result in (pickle.loads(row.piece) for row in rows):
            if isinstance(result, InputError):
                errors[names[source]] = result
            else:
                records[names[source]] += result
    return {name: sorted(found) for name, found in records.items()} | errors


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            (folder / name).write_bytes(content)
        else:
            pq.write_table(pa.table(content), folder / name, row_group_size=70)


def kinds(results):
    return {name: type(result) for name, result in results.items()}


@pytest.fixture(params=["local", "small and remote", "large and remote"])
def each_way(request, monkeypatch, spark):
    if request.param != "local":
        monkeypatch.setattr("wsd.spark.scans.choice.LOCAL", "elsewhere://")
    if request.param == "large and remote":
        monkeypatch.setattr("wsd.spark.scans.choice._MAX_WHOLE_FILE_BYTES", 0)
    return request.param


@pytest.fixture
def small_tasks(monkeypatch):
    monkeypatch.setattr("wsd.spark.scans.choice._MAX_TASK_BYTES", 3000)


def test_large_files_are_read_right_or_fail_alone(tmp_path, each_way, small_tasks):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    sound = {
        "a.jsonl.bz2": bz2.compress(LINES),
        "a.jsonl.xz": lzma.compress(LINES),
        "A.JSONL.GZ": gzip.compress(LINES),
        "long.jsonl.zst": packer.compress(LINES) + packer.flush(),
        "joined.jsonl.deflate": zlib.compress(LINES[:999]) + zlib.compress(LINES[999:]),
        "line.json": json.dumps(ROWS).encode(),
        "indented.json": json.dumps(ROWS, indent=1).encode(),
        "a.parquet": pa.Table.from_pylist(ROWS),
    }
    cut = {
        "gzip.jsonl.bz2": gzip.compress(LINES),
        "text.jsonl.bz2": LINES,
        "cut.jsonl.bz2": (bz2.compress(LINES) * 2)[:-99],
        "cut.parquet": b"PAR1" + LINES,
    }
    write(tmp_path, sound | cut | {"gzip.jsonl": gzip.compress(LINES)})
    results = read(tmp_path)
    assert {name: results.pop(name) for name in sound} == dict.fromkeys(sound, DOCUMENTS)
    assert kinds(results) == dict.fromkeys(cut, CutShortError) | {"gzip.jsonl": InputError}


def test_a_huge_remote_file_that_hadoop_cannot_stream_is_refused(spark, tmp_path, monkeypatch):
    monkeypatch.setattr("wsd.spark.scans.choice.LOCAL", "elsewhere://")
    for limit in ("_MAX_WHOLE_FILE_BYTES", "_MAX_UNSTREAMABLE_BYTES"):
        monkeypatch.setattr(f"wsd.spark.scans.choice.{limit}", 0)
    write(tmp_path, {"a.jsonl.xz": lzma.compress(LINES), "b.jsonl.zst": zstd.compress(LINES)})
    results = read(tmp_path)
    assert "Hadoop cannot stream" in str(results["a.jsonl.xz"])
    if reads_zstd(spark):
        assert results["b.jsonl.zst"] == DOCUMENTS
    else:
        assert "Hadoop cannot stream" in str(results["b.jsonl.zst"])


def test_colons_in_names_and_folders(spark, tmp_path, small_tasks):
    files = {
        "news-2026-01-02T10:00:00.jsonl": LINES,
        "10:00.jsonl.deflate": zlib.compress(LINES),
        "10:00.parquet": pa.Table.from_pylist(ROWS),
        "10:00 [1]/a.jsonl.bz2": bz2.compress(LINES),
    }
    write(tmp_path, files)
    table = spark.createDataFrame([("a", "crane")], "id string, text string")
    table.write.format("delta").save(str(tmp_path / "at 10:00"))
    results = read(tmp_path)
    assert [one.text for one in results.pop("at 10:00")] == ["crane"]
    assert results == dict.fromkeys(files, DOCUMENTS)


def test_shards_that_are_gone_fail_alone(tmp_path, each_way):
    table = pa.Table.from_pylist(ROWS)
    write(tmp_path, {"a.jsonl": LINES, "a.pq": table, "b/a.jsonl": LINES, "b/a.pq": table})
    results = read(tmp_path, after_listing=lambda: shutil.rmtree(tmp_path / "b"))
    assert results.pop("a.jsonl") == results.pop("a.pq") == DOCUMENTS
    assert kinds(results) == {"b/a.jsonl": CutShortError, "b/a.pq": CutShortError}


def test_parquet_shards_need_not_agree(tmp_path, each_way):
    when = pd.to_datetime(["2026-01-02 23:30"]).as_unit("ns")
    in_tokyo = when.tz_localize("UTC").tz_convert("Asia/Tokyo")
    files = {
        "naive.parquet": pd.DataFrame({"text": ["a"], "id": [7], "at": when, "unused": [1]}),
        "zoned.parquet": pd.DataFrame(
            {"Text": ["b"], "id": [8.0], "at": in_tokyo, "unused": [0.5]}
        ),
        "older.parquet": {"text": ["c"], "id": pa.array([9], pa.uint64()), "unused": when},
        "blank.parquet": {"text": [None], "at": [None]},
        "untitled.parquet": {"body": ["d"]},
    }
    write(tmp_path, files)
    results = read(tmp_path, carry=["at"])
    assert "--text-column" in str(results.pop("untitled.parquet"))
    assert {name: one[1:4] for name, [one] in results.items()} == {
        "naive.parquet": ("7", "a", ("2026-01-02 23:30:00",)),
        "zoned.parquet": ("8", "b", ("2026-01-02 23:30:00+00:00",)),
        "older.parquet": ("9", "c", (None,)),
        "blank.parquet": ("0", "", (None,)),
    }


def test_nested_fields_and_times_in_any_zone(spark, tmp_path, each_way):
    schema = (
        "data struct<id: int, body: string, at: timestamp>, at timestamp, times array<timestamp>"
    )
    table = spark.createDataFrame([((7, "a", LATE), LATE, [LATE])], schema).coalesce(1)
    table.write.parquet(str(tmp_path / "parquet"))
    if each_way == "local":
        table.write.format("delta").save(str(tmp_path / "delta"))
    options = {"text_column": "data.body", "id_column": "data.id"}
    with session_settings({"spark.sql.session.timeZone": "Asia/Tokyo"}):
        results = read(tmp_path, carry=["at", "data.at", "times"], **options)
    times = (
        "2026-01-02 23:30:00+00:00",
        "2026-01-02 23:30:00+00:00",
        '["2026-01-02T23:30:00+00:00"]',
    )
    assert {one[1:] for [one] in results.values()} == {("7", "a", times, None, ("7",))}


def test_partition_folders_and_names_are_carried(tmp_path, each_way, small_tasks):
    files = {
        "day=01%3A02/x.parquet": pa.Table.from_pylist(ROWS),
        "day=01%3A02/x.jsonl": LINES,
        "day=01%3A02/x.csv": b"text\na\n",
        "day=01%3A02/x.txt": b"a",
    }
    write(tmp_path, files)
    results = read(tmp_path, carry=["day"], carry_path="x.{kind}")
    assert {name: {one.carried for one in found} for name, found in results.items()} == {
        name: {("01:02", name.rpartition(".")[2])} for name in files
    }


@pytest.mark.parametrize("separator", ",\t")
def test_csv_as_spark_writes_it(spark, tmp_path, separator):
    texts = ["C:\\a\\\\b", "C:\\a\\\\b,\t\\", 'a "crane", b', '"', 'a\n"b"\n\\"c', 'a 2"']
    table = spark.createDataFrame(enumerate(texts), "id int, text string").coalesce(1)
    table.write.csv(str(tmp_path / "a"), header=True, sep=separator)
    [records] = read(tmp_path).values()
    assert [one.text for one in records] == texts


def test_delta_tables_fail_alone_and_keep_ids_out_of_reasons(spark, tmp_path):
    rows = [("a", b"crane", "old"), ("secret", b"\xff", None), (None, b"crane", None)]
    table = spark.createDataFrame(rows, "id string, text binary, uid string").coalesce(1)
    table.write.format("delta").save(str(tmp_path / "sound"))
    table.drop("id").write.format("delta").save(str(tmp_path / "no id"))
    shutil.copytree(tmp_path / "sound", tmp_path / "gone")
    results = read(
        tmp_path, former_id_columns=["uid"], after_listing=lambda: shutil.rmtree(tmp_path / "gone")
    )
    records = results.pop("sound")
    assert kinds(results) == {"no id": InputError, "gone": CutShortError}
    assert [one.own_ids for one in records if isinstance(one, Document)] == [("a", "old")]
    rejects = [one for one in records if isinstance(one, Reject)]
    assert {one.doc_id for one in rejects} == {"secret", None}
    assert not any("secret" in one.reason for one in rejects)
