"""Whole shards without Spark: codecs, archives, arrays, workbooks, Parquet and paths."""

import bz2
import gzip
import io
import json
import lzma
import random
import tarfile
import zipfile
import zlib
from datetime import date

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from wsd.core.errors import CutShortError, InputError
from wsd.core.records import Document, Reject
from wsd.readers.corpus.documents import corpus_format
from wsd.readers.corpus.opening import read_shard
from wsd.readers.examples.reader import read_examples
from wsd.readers.examples.review_sheet import read_corrections
from wsd.readers.files.compression import zstd
from wsd.readers.files.names import plain_path
from wsd.readers.options import ReadOptions

ROWS = [{"id": "a", "text": "A crane."}, {"id": "b", "text": "Two [cranes] {fly}."}]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS).encode()
READ = [(0, "a", ROWS[0]["text"]), (1, "b", ROWS[1]["text"])]


def read(name, content, part=(0, 1), **options):
    options = ReadOptions(**options)
    format = corpus_format(name, options)
    return list(read_shard(name, io.BytesIO(content), format, options, part=part))


def brief(records):
    return [record[:3] for record in records]


def long_zstd(content):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return packer.compress(content) + packer.flush()


def tar(members):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def parquet(table, **options):
    file = io.BytesIO()
    pq.write_table(table, file, **options)
    return file.getvalue()


CODECS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": long_zstd,
    "deflate": zlib.compress,
}
ARCHIVES = {
    "a.zip": zipped,
    "a.tar": tar,
    "a.TGZ": lambda members: gzip.compress(tar(members)),
    "a.tar.gz": lambda members: gzip.compress(tar(members)),
    "a.tar.zst": lambda members: long_zstd(tar(members)),
}


@pytest.mark.parametrize("suffix", CODECS)
def test_joined_streams_are_all_read_and_cut_ones_noticed(suffix):
    name, first, second = f"a.jsonl.{suffix}", CODECS[suffix](LINES[:9]), CODECS[suffix](LINES[9:])
    assert plain_path(name).name == "a.jsonl"
    assert brief(read(name, first + second)) == READ
    for length in range(10, len(second)):
        with pytest.raises(CutShortError):
            read(name, first + second[:length])


def test_a_deflate_stream_larger_than_any_buffer():
    assert len(read("a.jsonl.deflate", zlib.compress(LINES * 9000) * 2)) == 36_000


@pytest.mark.parametrize(
    ("suffix", "content"),
    [("gz", gzip.compress(LINES)), ("zip", zipped({"a": LINES})), ("tar", tar({"a": LINES}))],
)
def test_a_packed_file_under_a_plain_name_is_named_for_what_it_is(suffix, content):
    with pytest.raises(InputError, match=f"End it in .{suffix}"):
        read("a.jsonl", content)


@pytest.mark.parametrize("name", ARCHIVES)
def test_members_of_every_format(name):
    members = {
        "./a/1.jsonl.gz": gzip.compress(LINES),
        "a/._1.jsonl": b"\0",
        "a/2.csv": b"text\nthird\n",
        "a/é.txt": b"fourth\n",
        "a/photo.jpg": b"\xff",
        "a/5.parquet": parquet(pa.table({"id": ["e"], "text": ["fifth"]})),
    }
    first, second, third, fourth, photo, fifth = records = read(name, ARCHIVES[name](members))
    assert brief([first, second]) == READ
    assert (third.doc_id, third.text, third.own_ids) == (str(third.position), "third", ())
    assert (fourth.doc_id, fourth.text, fourth.own_ids) == ("a/é.txt", "fourth", ("a/é.txt",))
    assert (photo.doc_id, "photo" in photo.reason) == ("a/photo.jpg", False)
    assert (fifth.doc_id, fifth.text) == ("e", "fifth")
    assert len({record.position for record in records}) == 6


@pytest.mark.parametrize("name", ARCHIVES)
def test_a_named_format_is_that_of_the_members(name):
    content = ARCHIVES[name]({"part-0": LINES, "part-1": LINES})
    assert [one.doc_id for one in read(name, content, format="jsonl")] == list("abab")
    with pytest.raises(InputError, match="--format"):
        read(name, content)


@pytest.mark.parametrize("name", ARCHIVES)
def test_every_cut_in_an_archive_is_noticed(name):
    content = ARCHIVES[name]({"1.jsonl": LINES, "2.jsonl": LINES})
    for length in [*range(1, min(len(content), 2560), 7), *([1024, 2048] * (name == "a.tar"))]:
        with pytest.raises(CutShortError):
            read(name, content[:length])


def test_arrays_and_indented_objects_give_what_lines_give():
    pieces = ["crane", '"', "\\", "\n", "{", "}", "[", "]", ",", "é"]
    for seed in range(100):
        rng = random.Random(seed)
        rows = [
            {"text": "".join(rng.choices(pieces, k=5)), "more": [{"a": []}, float("nan")]}
            for _ in range(rng.randrange(5))
        ]
        expected = [Document(n, str(n), row["text"]) for n, row in enumerate(rows)]
        spread = "".join(json.dumps(row, indent=2) + "\n" for row in rows)
        for content in (json.dumps(rows), json.dumps(rows, indent=rng.randrange(3)), spread):
            assert read("a.json", content.encode("utf-8-sig")) == expected


def test_an_array_in_many_chunks(monkeypatch):
    monkeypatch.setattr("wsd.readers.files.compression._CHUNK_BYTES", 1)
    assert brief(read("a.json", json.dumps(ROWS, indent=1).encode())) == READ


def test_json_lines_that_end_in_carriage_returns():
    assert brief(read("a.jsonl", LINES.replace(b"\n", b"\r"))) == READ


def test_a_broken_item_spoils_no_other():
    records = read("a.json", b'[{"text": "caf\xe9"}, null, {"text": oops}, {"text": "a"}]')
    assert [type(record) for record in records] == [Reject, Reject, Reject, Document]


def test_every_cut_in_an_array_is_noticed():
    content = json.dumps(ROWS).encode()
    for length in range(1, len(content)):
        with pytest.raises(CutShortError):
            read("a.json", content[:length])


def test_a_list_of_strings_is_more_than_one_reject():
    with pytest.raises(InputError, match="not a JSON object"):
        read("a.json", b'["a crane", "another"]')


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_nested_fields_and_former_ids(name):
    rows = [
        {"data": {"Body": "a", "n": 1, "by": {"name": "x"}}, "data.n": 7, "old": "o"},
        {"data": None, "data.n": None, "old": None},
    ]
    content = "\n".join(map(json.dumps, rows)).encode()
    if name == "a.parquet":
        content = parquet(pa.Table.from_pylist(rows))
    options = {"text_column": "data.body", "id_column": "data.n", "carry": ["data.by.name"]}
    assert read(name, content, **options, former_id_columns=["gone", "old", "data.by.name"]) == [
        Document(0, "7", "a", ("x",), None, ("7", None, "o", "x")),
        Document(1, "1", "", (None,)),
    ]
    with pytest.raises(InputError, match='no column "data.title"'):
        read(name, content, text_column="data.title")


def test_conllu_gives_its_own_ids():
    token = "1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n\n"
    content = f"# sent_id = s\n{token}{token}# newdoc id = d\n{token}".encode()
    assert [one.own_ids for one in read("a.conllu", content)] == [("s",), (), ("d",)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.parquet", parquet(pa.table({"id": ["secret"], "text": [b"\xff"]}))),
        ("a.jsonl", b'{"id": "secret", "text": {"id": "secret"}}'),
        ("a.conllu", b"1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n# sent_id = secret\n\n"),
    ],
)
def test_no_reason_holds_an_id(name, content):
    [reject] = read(name, content)
    assert "secret" not in reject.reason


def test_the_parts_of_a_parquet_file_make_the_whole():
    texts = pa.array(map(str, range(50))).dictionary_encode()
    content = parquet(pa.table({"text": texts}), row_group_size=7)
    for count in (1, 3, 20):
        parts = [one for n in range(count) for one in read("a.parquet", content, (n, count))]
        assert brief(parts) == [(n, str(n), str(n)) for n in range(50)]
    assert read("a.parquet.gz", content) == read("a.parquet.gz", gzip.compress(content)) == parts


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx"])
def test_damage_to_a_binary_table_fails_only_as_an_input_error(name):
    rows = [["id", "text"], *(list(row.values()) for row in ROWS)]
    content = parquet(pa.Table.from_pylist(ROWS)) if name == "a.parquet" else workbook(rows)
    with pytest.raises(CutShortError):
        read(name, content[:-20])
    rng, failures = random.Random(0), 0
    for _ in range(300):
        damaged = bytearray(content)
        damaged[rng.randrange(len(content))] = rng.randrange(256)
        try:
            read(name, bytes(damaged))
        except InputError:
            failures += 1
    assert failures


def test_a_workbook_is_read_as_its_csv_would_be():
    table = [["Text"], [], [None, "ID", "Text", "Day"], [None, 7, " a\nb", date(2026, 1, 2)], []]
    content = workbook([["Notes"]], [*table, [None, "007", 1984]], [["text"], ["more"]])
    assert [one[:4] for one in read("a.xlsx", content, carry=["day"])] == [
        (0, "7", " a\nb", ("2026-01-02",)),
        (1, "007", "1984", (None,)),
        (2, "2", "more", (None,)),
    ]
    with pytest.raises(InputError, match='"ID", "Text", "Day".*--text-column'):
        read("a.xlsx", content, text_column="body")


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.xlsx", workbook([["text", "sense"], ["A [crane].", 1]]), {}),
        ("a.json", b'[\n {"text": "A [crane].", "sense": 1}\n]', {}),
        ("a.json", b'[{"a": {"b": "A [crane]."}, "sense": 1}]', {"text_column": "a.b"}),
        ("a.zip", zipped({"a.csv": "text,sense\nA [crane].,1"}), {}),
        ("a.tar.gz", tar({"a.csv": b"text,sense\nA [crane].,1"}), {}),
    ],
)
def test_examples(name, content, options):
    [example] = read_examples([(name, content)], ReadOptions(**options), labelled=True)
    assert example[1:6] == ("crane", "A crane.", 2, 7, ("1",))


def test_a_review_sheet_saved_as_a_workbook():
    rows = [["target", "sense", "key"], ["crane", 1, "k-5"], ["crane", None, "k6"]]
    assert read_corrections([("a.xlsx", workbook(rows))], {"crane": ["1"]}) == {
        "crane": {"-5": "1"}
    }


@pytest.mark.parametrize(
    ("path", "pattern", "values"),
    [
        ("/a/1961-John-Kennedy.txt", "{year}-{speaker}.txt", ("1961", "John-Kennedy")),
        ("/a/1961-01-20-Kennedy.TXT", "{day:10}-{speaker}.txt", ("1961-01-20", "Kennedy")),
        ("/a/1961/b (1).txt", "{year}/* (1).txt", ("1961",)),
        ("/a/1961-Kennedy.txt.gz", "{year}-{speaker}.txt", ("1961", "Kennedy")),
        ("/a/1961.zip", "{year}.zip", ("1961",)),
        ("/a/1961.zip", "{year}.zip/{speaker}.txt", ("1961", "Kennedy")),
    ],
)
def test_values_from_the_path(path, pattern, values):
    content = {"gz": gzip.compress(b"a"), "zip": zipped({"Kennedy.txt": "a"})}
    [document] = read(path, content.get(path.rpartition(".")[2], b"a"), carry_path=pattern)
    assert document.carried == values


def test_carried_values_come_in_the_order_of_their_names():
    options = {"carry": ["id", "Day", "kind"], "carry_path": "{name}.jsonl"}
    path = "/id=x/day=2026-01-02 10%3A00/kind=__HIVE_DEFAULT_PARTITION__/b.jsonl"
    assert ReadOptions(**options).carried == ("id", "Day", "kind", "name")
    assert read(path, LINES, **options)[0].carried == ("a", "2026-01-02 10:00", None, "b")


@pytest.mark.parametrize("pattern", ["year", "{year", "{a}-{a}", "{a}{b:x}", "{year}-{by}.txt"])
def test_a_pattern_that_is_wrong_or_does_not_fit(pattern):
    with pytest.raises(InputError, match="--carry-path"):
        read("/a/README.txt", b"a", carry_path=pattern)
