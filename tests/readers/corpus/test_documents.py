import csv
import io
import json
import random
from dataclasses import asdict

import pytest

from wsd.core.errors import InputError
from wsd.core.records import Document, Reject
from wsd.readers.corpus import documents as corpus
from wsd.readers.corpus import plain_text
from wsd.readers.corpus.documents import can_split, corpus_format, read_documents
from wsd.readers.options import ReadOptions
from wsd.readers.tables.columns import find_field

PIECES = ["crane", " ", " ", ",", ";", "\t", '"', "\n", "\r\n", "é", "e\u0301", "🦩", "\u010a", "’"]
CLEAN = [Document(0, "007", "A café, a crane."), Document(1, "8", 'He said "crane".')]
CSV = 'id,text\n007,"A café, a crane."\n8,"He said ""crane""."\n'


def read(content, format, **options):
    """Deliver the bytes as Spark does, in the smallest chunks that it may."""
    data = content.encode() if isinstance(content, str) else content
    chunks = [line + b"\n" for line in data.removesuffix(b"\n").split(b"\n")]
    records = read_documents(chunks, format, ReadOptions(**options))
    return [one._replace(own_ids=()) if isinstance(one, Document) else one for one in records]


def texts(records):
    return [record.text if isinstance(record, Document) else None for record in records]


@pytest.mark.parametrize(
    ("name", "format"),
    [("s3://a b/é.JSONL.GZ", "jsonl"), ("a.tsv.bz2", "csv"), ("a.txt", "text"), ("a.gz", None)],
)
def test_format_from_name(name, format):
    assert corpus_format(name, ReadOptions()) == format
    assert corpus_format(name, ReadOptions(format="lines")) == "lines"


def test_options_survive_json():
    options = ReadOptions(carry=("date",), separator="tab")
    assert options.separator == "\t"
    assert ReadOptions(**json.loads(json.dumps(asdict(options)))) == options


@pytest.mark.parametrize("options", [{"encoding": "utf-9"}, {"separator": ";;"}, {"header_row": 0}])
def test_bad_options(options):
    with pytest.raises(InputError, match="--" + next(iter(options)).replace("_", "-")):
        ReadOptions(**options)


def test_utf16_cannot_be_split():
    assert can_split("jsonl", ReadOptions(encoding="cp1252"))
    assert not can_split("jsonl", ReadOptions(encoding="utf-16"))


def test_columns_are_found_however_they_are_spelled():
    assert find_field({" ID": 1, "Body_Text": 2}, "body text") == ("Body_Text",)
    with pytest.raises(InputError, match="2 columns could be"):
        find_field({"Text": 1, "TEXT": 2}, "text")


@pytest.mark.parametrize("seed", range(60))
def test_written_tables_come_back(seed):
    rng = random.Random(seed)
    written = [
        Document(n, f"0{n}", "".join(rng.choices(PIECES, k=rng.randrange(12))), (f"d{n}",))
        for n in range(rng.randint(1, 8))
    ]
    rows = [{"id": doc.doc_id, "text": doc.text, "date": doc.carried[0]} for doc in written]
    newline = rng.choice(["\n", "\r\n"])
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
    table = io.StringIO()
    writer = csv.DictWriter(table, rows[0], delimiter=rng.choice(",;\t|"), lineterminator=newline)
    writer.writeheader()
    writer.writerows(rows)
    lines = newline.join(json.dumps(row, ensure_ascii=seed % 2) for row in rows)
    for format, content in (("csv", table.getvalue()), ("jsonl", lines)):
        assert read(content.encode(encoding), format, encoding=encoding, carry=["date"]) == written


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        CSV.replace("id,text", " ID , Text "),
        CSV.replace("\n", "\n\n,\n"),
        CSV.replace("\n", ",,\n"),
        "Text\nExported on Monday, by us\n\n" + CSV,
        "Text,\n" + CSV,
        CSV.replace("\n8", "\nid,text\n8"),
        'id, text\n007, "A café, a crane."\n8, "He said ""crane""."',
        'sep=;\nid;text\n007;A café, a crane.\n8;He said "crane".',
    ],
)
def test_ordinary_tables_give_the_clean_result(content):
    assert read(content, "csv") == CLEAN


def test_tsv_without_quoting():
    content = 'id\ttext\n1\t"Hi," he said\n2\t"Never closed\n3\tplain\n'
    assert texts(read(content, "csv")) == ['"Hi," he said', '"Never closed', "plain"]


def test_single_column_keeps_its_commas():
    assert texts(read('text\na, b\n"c\nd"\n', "csv")) == ["a, b", "c\nd"]


def test_broken_rows_spoil_no_others():
    content = b'id,text\n1,a,b\n2,caf\xe9\n3,"open\n4,fine\n5,"quoted"\n'
    records = read(content, "csv")
    assert texts(records) == [None, None, None, "fine", "quoted"]
    assert [record.position for record in records] == [0, 1, 2, 3, 4]
    assert "--encoding" in records[1].reason


def test_header_row_and_separator():
    assert texts(read("text:x\nid:text\n1:a\n", "csv", separator=":", header_row=2)) == ["a"]


@pytest.mark.parametrize(
    ("format", "content", "message"),
    [
        ("csv", "id;body\n1;a\n", '"id", "body".*--text-column'),
        ("jsonl", '{"id": 1, "body": "a"}\n', '"id", "body".*--text-column'),
        ("csv", "text,a;text\n1,2;3\n", "--separator"),
        ("csv", 'id,text\n1,"cut\noff', "truncated"),
        ("csv", CSV.encode("utf-16"), "--encoding utf-16"),
        ("csv", CSV.encode("utf-16-le"), "--encoding"),
    ],
)
def test_unreadable_shards(format, content, message):
    with pytest.raises(InputError, match=message):
        read(content, format)


def test_misspelled_carried_column():
    with pytest.raises(InputError, match="--carry"):
        read('{"text": "a", "date": 1}', "jsonl", carry=["dtae"])


def test_json_records():
    lines = [
        '{"id": 7.0, "Text": "a"}',
        "",
        '{"text": null}',
        '{"id": "x"}',
        '{"text": NaN, "id": "NaN"}',
        '{"text": 5}',
        "[1]",
        '{"text": "\\ud800"}',
        '{"id": 123456789012345678901234, "text": "a"}',
        '{"text": "cut',
        "{not json",
    ]
    records = read("\n".join(lines), "jsonl")
    assert [record[:3] for record in records[:4]] == [
        (0, "7", "a"),
        (2, "2", ""),
        (3, "x", ""),
        (4, "NaN", ""),
    ]
    assert [r.position for r in records if isinstance(r, Reject)] == [5, 6, 7, 8, 9, 10]


def test_every_cut_in_the_last_record_is_truncation():
    last = '{"id": -1.5e3, "a": [true, null, {}], "text": "é🦩\\n\\u00e9\\ud83e\\udda9}"}'.encode()
    for length in range(1, len(last)):
        with pytest.raises(InputError, match="truncated"):
            read(b'{"text": "a"}\n' + last[:length], "jsonl")


def test_a_piece_of_a_shard():
    chunks = [b'{"text": "a"}\n{"text": "cut\n']
    first, second = read_documents(chunks, "jsonl", ReadOptions(), 10, ends_shard=False)
    assert (first.doc_id, second.position) == ("10", 11)


def test_plain_text():
    assert read("\ufeffa\r\n\r\n b\r\n", "lines") == [Document(0, "0", "a"), Document(2, "2", " b")]
    assert read("a\r\nb\r\n", "text", carry=["date"]) == [Document(0, "0", "a\r\nb", (None,))]
    assert texts(read(b"caf\xe9\nok", "lines")) == [None, "ok"]
    assert texts(read(b"caf\xe9\n\x81", "lines", encoding="cp1252")) == ["café", None]


@pytest.mark.parametrize(
    ("format", "content"),
    [("text", "abc\ndef"), ("lines", "abcdef"), ("jsonl", '{"text": "abcdef"}')],
)
def test_size_limit(monkeypatch, format, content):
    for module in (corpus, plain_text):
        monkeypatch.setattr(module, "MAX_DOCUMENT_CHARS", 5)
    (reject,) = read(content, format)
    assert "limit" in reject.reason


def test_a_field_above_the_csv_modules_own_limit():
    assert texts(read("id,text\n1," + "x" * 500_000, "csv")) == ["x" * 500_000]


@pytest.mark.parametrize(
    ("content", "texts"), [(b"a\r\rb\r", {0: "a", 2: "b"}), (b"a\rb\nc", {0: "a\rb", 1: "c"})]
)
def test_a_carriage_return_ends_a_line_only_in_a_file_without_line_feeds(content, texts):
    documents = read_documents([content], "lines", ReadOptions())
    assert {one.position: one.text for one in documents} == texts
