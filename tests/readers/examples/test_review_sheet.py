import csv
import io

import pytest

from wsd.core.errors import InputError
from wsd.readers.examples.review_sheet import is_sheet, read_answers, read_corrections, review_sheet

SENSES = {"crane": ["bird", "machine", "-other", "grüe"]}


def sheet_with(text):
    label = dict.fromkeys(["before", "word", "after", "sense", "rule", "doc_id", "source"], text)
    return review_sheet([label | {"target": "crane", "confidence": 0.5, "key": "-12"}])


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r\n =1", "＝1", "a;=1", 'a; "=1', '"=1']
)
@pytest.mark.parametrize("separator", ",;")
def test_no_cell_is_a_formula(text, separator):
    rows = list(csv.reader(io.StringIO(sheet_with(text)), delimiter=separator))
    assert len(rows) == 2
    assert not any(cell.lstrip('" ').startswith(tuple("=+-@＝\t")) for cell in rows[1])


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_answers_survive_what_spreadsheets_save(separator, encoding):
    rows = [
        ["Key", "my notes", "Target", "Sense"],
        ["k1", "é", "crane", " Bird "],
        ["k-2", "", "crane", "'-other"],
        ["k3", "", "crane", ""],
        ["k4", "", "crane", "grüe"],
    ]
    content = "\r\n".join(map(separator.join, rows)).encode(encoding)
    expected = {"crane": {"1": "bird", "-2": "-other", "4": "grüe"}}
    assert read_corrections([("a.csv", content)], SENSES) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("target,sense,key\ncrane,brid,k1", 'row 2: "brid" is no sense.*Did you mean "bird"'),
        ("target,sense,key\nbass,bird,k1", '"bass" is no target'),
        ("target,sense,key\ncrane,bird,1.2E+18", "the key is damaged"),
        ("target,sense,key\ncrane,bird,k1\ncrane,machine,k1", "row 3: an earlier row"),
        ("target,sense,key\ncrane,bird,a1", "row 2: this row is from an audit"),
        ("target,key\ncrane,k1", 'no column "sense"'),
        ("target,sense\ncrane,bird", 'no column "key". Give a sheet'),
        ("PK\x03\x04", "truncated or damaged"),
        ("", "`sense` is empty"),
        (sheet_with("text"), "`sense` is empty"),
    ],
)
def test_mistakes_are_named(content, message):
    with pytest.raises(InputError, match=message):
        read_corrections([("a.csv", content.encode())], SENSES)


def test_other_is_always_an_answer_and_blank_rows_are_kept():
    content = b"target,sense,key\ncrane,Other,a1\ncrane,,a2\nmy note,,\ncrane,,a1"
    answers = read_answers([("a.csv", content)], {"crane": ["bird"]})
    assert [answer[1:3] for answer in answers] == [("a1", "other"), ("a2", None)]


def test_a_sheet_is_told_from_examples():
    assert is_sheet("a.csv", sheet_with("text").encode())
    assert not is_sheet("a.csv", b"key,target,sense,text\nk1,crane,bird,A crane.")
    assert not is_sheet("a.csv", b"target,sense,text\ncrane,bird,A crane.")
