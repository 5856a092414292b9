"""Tables whose quotes are doubled, escaped with a backslash, or plain text."""

import csv
import io
import random

import pytest

from wsd.core.errors import CutShortError, InputError
from wsd.readers.corpus.documents import read_documents
from wsd.readers.options import ReadOptions

PIECES = ["crane", " ", ",", '"', '"', "\\", "\n", "é"]


def texts(content, **options):
    records = read_documents([content.encode()], "csv", ReadOptions(**options))
    return [getattr(record, "text", None) for record in records]


def drawn(seed, pieces):
    rng = random.Random(seed)
    return ["".join(rng.choices(pieces, k=rng.randint(1, 6))) for _ in range(rng.randint(1, 8))]


def read_or_told(content, quoting):
    """The texts, taking the remedy if the reader asks for it."""
    try:
        return texts(content)
    except InputError as error:
        assert f"--quoting {quoting}" in str(error)
        return texts(content, quoting=quoting)


def as_spark_writes(text):
    if not set(text) & set(',"\n'):
        return text
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def test_a_quote_that_opens_a_row_swallows_no_others():
    written = ['"Open', "plain", 'six feet 2"', '"Whole"', 'He said "hi" twice']
    content = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(written))
    assert texts(content) == written


def test_rows_between_two_quotes_are_ambiguous_without_other_signs():
    content = 'id\ttext\n1\t"Open\n2\tplain\n3\tshut"\n'
    with pytest.raises(InputError, match="row 2 .* --quoting none .* --quoting double"):
        texts(content)
    assert texts(content, quoting="none") == ['"Open', "plain", 'shut"']
    assert texts(content, quoting="double") == ["Open\n2\tplain\n3\tshut"]


def test_a_quote_that_closes_in_another_column_swallows_no_rows():
    content = 'id\ttext\tsize\n1\t"Open\ta\n2\tplain\tb\n3\tshut\t2"\n'
    assert texts(content) == ['"Open', "plain", "shut"]


def test_a_list_with_plain_quotes_is_not_joined_in_silence():
    with pytest.raises(InputError, match="--quoting none"):
        texts('text\n"Open\nplain\nshut"\nHe said "hi"\n')


def test_a_quoted_table_that_is_cut_off_may_be_waited_for():
    with pytest.raises(CutShortError, match="row 3"):
        texts('id\ttext\n1\tplain\n2\t"cut\noff')


def test_unquoted_tables_lose_no_row():
    for seed in range(300):
        written = drawn(seed, ["crane", " ", '"', ","])
        content = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(written))
        assert texts(content, quoting="none") == written
        assert len(read_or_told(content, "none")) == len(written), content


@pytest.mark.parametrize("separator", ",\t")
def test_backslashes_are_text_where_quotes_are_doubled(separator):
    for seed in range(300):
        written, table = drawn(seed, PIECES), io.StringIO()
        csv.writer(table, delimiter=separator).writerows([("id", "text"), *enumerate(written)])
        assert texts(table.getvalue()) == written


def test_escaped_quotes_come_back():
    for seed in range(300):
        written = [*drawn(seed, PIECES), 'a "crane" too']
        content = "id,text\n" + "".join(
            f"{n},{as_spark_writes(t)}\n" for n, t in enumerate(written)
        )
        assert texts(content) == texts(content, quoting="backslash") == written, content


def test_the_first_escaped_quote_may_come_late(monkeypatch):
    monkeypatch.setattr("wsd.readers.tables.quoting._SAMPLE_BYTES", 1)
    late = '2,"a \\"b\\""\n3,"c\\\\d, e"\n'
    assert texts("id,text\n1,a\\\\b\n" + late) == ["a\\\\b", 'a "b"', "c\\d, e"]
    with pytest.raises(InputError, match="row 3 .* --quoting backslash"):
        texts('id,text\n1,"a\\\\b, c"\n' + late)
