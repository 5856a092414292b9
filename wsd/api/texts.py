"""From strings to occurrences, cut as the jobs cut them from shards."""

import re
from collections.abc import Iterable, Iterator

import pyarrow as pa

from wsd.core.errors import InputError
from wsd.core.records import Document
from wsd.text.finder import Finder
from wsd.text.occurrences import OccurrenceRow, document_rows, occurrence_table

ROWS_PER_TABLE = 10_000
_SURROGATE = re.compile("[\ud800-\udfff]")  # Python's strings can hold them, and Arrow's cannot


def occurrence_tables(texts: Iterable[str | None], finder: Finder) -> Iterator[pa.Table]:
    """At least one table. A long text fills several. `position` is the index of the text."""
    rows: list[OccurrenceRow] = []
    for position, text in checked_texts(texts):
        if not (hits := finder.find(text)):
            continue
        document = Document(position, str(position), _storable(text))
        for start in range(0, len(hits), ROWS_PER_TABLE):
            rows += document_rows("", document, hits[start : start + ROWS_PER_TABLE])
            if len(rows) >= ROWS_PER_TABLE:
                yield occurrence_table(rows)
                rows = []
    yield occurrence_table(rows)


def checked_texts(texts: Iterable[str | None]) -> Iterator[tuple[int, str]]:
    """Each with its index, and without the blanks."""
    if isinstance(texts, str):
        raise InputError("Expected several texts, but got one string. Put it in a list.")
    for position, text in enumerate(texts):
        if isinstance(text, str):
            yield position, text
        elif not (text is None or isinstance(text, float) and text != text):  # pandas's blank
            raise InputError(f"Text {position} is a {type(text).__name__}, not a string.")


def _storable(text: str) -> str:
    try:
        text.encode()  # far quicker than a search
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text
