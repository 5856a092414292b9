import io
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from wsd.core.errors import InputError
from wsd.core.records import Example
from wsd.readers.examples.reader import read_examples
from wsd.readers.options import ReadOptions

ROW = {
    "id": 7,
    "target": "crane",
    "text": "Él, a crane",
    "start_char": 6,
    "end_char": 11,
    "senses": ["bird", "animal"],
    "pos": "noun",
}
EXAMPLE = Example("7", "crane", "Él, a crane", 6, 11, ("bird", "animal"), "NOUN")


def read(name, content, labelled=True, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_examples([(name, data)], ReadOptions(**options), labelled=labelled)


def read_row(row, **options):
    return read("a.jsonl", json.dumps({"sense": "s"} | row), **options)[0]


def word(example):
    return example.text[example.start_char : example.end_char]


def parquet(rows):
    buffer = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl.gz", json.dumps(ROW)),
        ("a.parquet", parquet([ROW])),
        ("a.csv", "ID;Word;Sentence;Senses;POS\n7;crane;Él, a [crane];bird|animal;n"),
        (
            "a.tsv",
            "id\ttarget\ttext\tstart_byte\tend_byte\tsenses\tpos\n"
            "7\tcrane\tÉl, a crane\t7.0\t12\t['bird', 'animal']\tNN",
        ),
    ],
    ids=["jsonl", "parquet", "csv", "tsv"],
)
def test_formats_agree(name, content):
    assert [example._replace(where="") for example in read(name, content)] == [EXAMPLE]


@pytest.mark.parametrize("seed", range(40))
def test_offsets_marks_and_search_agree(seed):
    rng = random.Random(seed)
    pieces = ["🦩 ", "e\u0301 ", "it’s\u00a0", "embassy ", "\n", "[12] ", "漢 "]
    before, after = ("".join(rng.choices(pieces, k=4)) for _ in range(2))
    target = rng.choice(["bass", "C++", "R.A.", "s/p", "#apple", "New\nYork", "inglés"])
    text, start, end = f"{before}{target} {after}", len(before), len(before + target)
    mark = rng.choice(["[%s]", "*%s*", "**%s**", "<b>%s</b>", "{%s}", "[[%s]]", "_%s_", "<%s>"])
    rows = [
        {"text": text, "start_char": start, "end_char": end},
        {"text": text, "start_byte": len(before.encode()), "end_byte": len(text[:end].encode())},
        {"text": f"{before}{mark % target} {after}"},
        {"text": text},
    ]
    for row in rows:
        assert read_row(row | {"target": target})[2:5] == (text, start, end)


@pytest.mark.parametrize(
    ("text", "target", "expected"),
    [
        ("She [drew] it", "draw", "drew"),
        ("She <b>drew</b> a draw", "draw", "drew"),
        ("Cranes fly [citation needed]", "crane", "Cranes"),
        ("A [crane] [sic] and a crane", "crane", "crane"),
        ("En ingle\u0301s", "inglés", "ingle\u0301s"),
        ("[ crane ]", "", "crane"),
    ],
)
def test_finding_the_word(text, target, expected):
    assert word(read_row({"text": text, "target": target})) == expected


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"text": "crane, crane"}, "occurs 2 times"),
        ({"text": "[crane], [crane]"}, "2 words are marked"),
        ({"text": "a crane [sic]"}, "could be"),
        ({"text": "a heron"}, "does not occur"),
        ({"text": "a crane", "start_char": 2, "end_char": 70}, "miss the text"),
        ({"text": "a crane.", "start_char": 3, "end_char": 8}, "not a whole word"),
        ({"text": "a crane", "start_char": 2, "end_char": 6}, "not a whole word"),
        ({"text": "é crane x", "start_char": 3, "end_char": 8}, "--offsets bytes"),
        ({"text": "a crane", "start_char": 2}, "only one offset"),
        ({"text": "a crane", "pos": "thing"}, "part of speech"),
        ({"text": "a crane", "sense": None}, "no sense"),
        ({"text": None}, "no text"),
    ],
)
def test_mistakes(row, message):
    with pytest.raises(InputError, match=f"a.jsonl, row 1: .*{message}"):
        read_row(row | {"target": "crane"})


def test_mistakes_are_listed_together():
    with pytest.raises(InputError) as error:
        read("a.csv", "My examples\ntext,sense\n" + "[crane],\n" * 25)
    lines = str(error.value).splitlines()
    assert (len(lines), lines[0]) == (22, "25 mistakes in the examples:")
    assert "a.csv, row 3" in lines[1]
    assert "5 more" in lines[-1]


def test_sense_column():
    content = "text,kind\n[crane],bird\n"
    with pytest.raises(InputError, match="--sense-column"):
        read("a.csv", content)
    assert read("a.csv", content, sense_column="kind")[0].senses == ("bird",)
    assert read("a.csv", content, labelled=False)[0].senses == ()


def test_targets_and_ids_where_there_are_none():
    content = "text,sense\n[Cranes],a\n[crane],b\n[bass],c\n"
    assert [e[:2] for e in read("a.csv", content)] == [
        ("0", "crane"),
        ("1", "crane"),
        ("2", "bass"),
    ]
    assert {example.target for example in read("a.csv", content, target="x")} == {"x"}


def test_senses_that_differ_in_case_are_named(caplog):
    read("a.csv", "text,sense\n[crane],bird\n[crane],Bird\n")
    assert '"Bird" (a.csv, row 3)' in caplog.text


def test_homograph_table():
    content = 'homograph\twordid\tsentence\tstart\tend\n"bow"\t"bow_nou"\t"Él bow"\t4\t7\n'
    (example,) = read("data/eval/bow.tsv", content)
    assert (example.id, word(example), example.senses) == ("bow.test.0", "bow", ("bow_nou",))


def test_unknown_files_are_named(caplog):
    files = [("a.jsonl", json.dumps(ROW).encode()), ("notes.txt", b"")]
    assert len(read_examples(files, ReadOptions(), labelled=True)) == 1
    assert "notes.txt" in caplog.text
    with pytest.raises(InputError, match="--examples-format"):
        read("a.txt", "text,sense\n[crane],bird")
    assert read("a.txt", "text,sense\n[crane],bird", examples_format="csv")
