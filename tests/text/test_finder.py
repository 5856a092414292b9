import random
import re
import unicodedata
from itertools import starmap

import pytest

from wsd.core.config import Target
from wsd.core.records import Document
from wsd.text.finder import Finder, Hit
from wsd.text.forms import Form, covers, forms_of, with_forms
from wsd.text.occurrences import document_rows, occurrence_table, select_forms


def found(text, name, language="en", **settings):
    target = with_forms(Target(name, **settings), language)
    hits = Finder({name: forms_of(target)}).find(text)
    rows = select_forms(occurrence_table(document_rows("", Document(0, "", text), hits)), target)
    assert [text[row["start_char"] : row["end_char"]] for row in rows.to_pylist()] == rows[
        "word"
    ].to_pylist()
    return rows["word"].to_pylist()


@pytest.mark.parametrize(
    ("text", "name", "words"),
    [
        ("Cranes, the crane's CRANE’s cranberry", "crane", ["Cranes", "crane", "CRANE"]),
        ("embassy bassoon bass-line (bass) basses", "bass", ["bass", "bass", "basses"]),
        ("mice and a mouse", "mouse", ["mice", "mouse"]),
        ("two Jaguars", "jaguar", ["Jaguars"]),
        ("🦢👩‍👩‍👧 e\u0301 crane ❤️crane", "crane", ["crane", "crane"]),
        ("crane\u0301 craneé écrane crane2", "crane", []),
        (
            "hot\ndog, hot\xa0dogs, hot \r\n dog, hotdog",
            "hot dog",
            ["hot\ndog", "hot\xa0dogs", "hot \r\n dog"],
        ),
        ("C++ and c++11, not C+ or ObjC++", "C++", ["C++", "c++"]),
        ("has R.A. but not R.A or O.R.A.x", "R.A.", ["R.A.", "R.A."]),
        ("s/p surgery, gas/pump", "s/p", ["s/p"]),
        ("#apple #applepie apple", "#apple", ["#apple"]),
        ("café cafe\u0301 CAFÉ cafe", "café", ["café", "cafe\u0301", "CAFÉ"]),
        ("café", "cafe\u0301", ["café"]),
        ("O’Hare and O'Hare", "O'Hare", ["O’Hare", "O'Hare"]),
        ("Замок, ЗАМОК и замочек", "замок", ["Замок", "ЗАМОК"]),
        ("İzmir ve izmir", "İzmir", ["İzmir", "izmir"]),
        ("我喜欢苹果手机", "苹果", ["苹果"]),
    ],
)
def test_forms_are_found_at_word_boundaries(text, name, words):
    assert found(text, name) == words


def test_case_can_matter():
    assert found("FISH on fish Fish", "FISH", case_sensitive=True) == ["FISH"]


def test_given_forms_replace_the_inflections_and_the_longest_wins():
    text = "New York, York and yorks"
    assert found(text, "york", forms=("york", "new york")) == ["New York", "York"]


def test_inflections_follow_the_language():
    assert found("los bancos y el banco", "banco", "es") == ["bancos", "banco"]


def test_a_caseless_search_covers_a_cased_one_only():
    assert covers(frozenset({Form("fish", False)}), frozenset({Form("FISH", True)}))
    assert not covers(frozenset({Form("FISH", True)}), frozenset({Form("fish", False)}))


@pytest.mark.parametrize("seed", range(30))
def test_the_search_agrees_with_a_plain_regular_expression(seed):
    rng = random.Random(seed)
    pieces = [
        "bass",
        "Bass",
        "BASSES",
        "em",
        "y",
        " ",
        " ",
        "\n",
        "é",
        "ß",
        "İ",
        "😀",
        "’",
        "-",
        "7",
    ]
    text = unicodedata.normalize("NFC", "".join(rng.choices(pieces, k=300)))
    expected = [m.span() for m in re.finditer(r"(?<!\w)bass(es)?(?!\w)", text, re.IGNORECASE)]
    finder = Finder({"bass": [Form("bass", False), Form("basses", False)]})
    assert [hit[:2] for hit in finder.find(text)] == expected


@pytest.mark.parametrize("seed", range(30))
def test_phrases_are_found_across_any_white_space_and_the_screen_misses_none(seed):
    rng = random.Random(seed)
    pieces = ["sea", "Sea", "seas", "bass", "basses", " ", " ", " ", "\n\t", "é", "-", "x" * 12]
    text = "".join(rng.choices(pieces, k=600))
    finder = Finder({"long": [Form("sea bass", False)], "short": [Form("sea", True)]})
    patterns = {"long": r"(?i)\bsea\s+bass\b", "short": r"\bsea\b"}
    expected = [(*m.span(), name) for name in patterns for m in re.finditer(patterns[name], text)]
    assert finder.find(text) == sorted(starmap(Hit, expected))
    assert {len(text[:start].encode()) for start, _, _ in expected} <= {
        *finder.screen(text.encode())
    }
