"""The marks by which a shard's forgotten documents are known again. They hold only hashes.

A document stays out if it has a forgotten id or a forgotten text. A copy of that text, under an id
that the user did not name, is spared.
"""

from collections.abc import Iterable, Iterator
from hashlib import sha256

from wsd.readers.options import ReadOptions
from wsd.readers.tables.columns import column_key

_TEXT = "text "


def id_mark(column: str | None, doc_id: str) -> str:
    """The column counts too, since two columns of numbers share their values."""
    return _hashed("id-hash", f"{column_key(column or 'id')} {doc_id}")


def text_mark(text_hash: int) -> str:
    return f"{_TEXT}{text_hash}"


def copy_mark(doc_id: str, text_hash: int) -> str:
    return _hashed("copy", f"{text_hash} {doc_id}")


def forgotten_texts(marks: Iterable[str]) -> Iterator[int]:
    return (int(mark.removeprefix(_TEXT)) for mark in marks if mark.startswith(_TEXT))


def has_forgotten_id(
    marks: frozenset[str], ids: Iterable[str | None], options: ReadOptions
) -> bool:
    """`ids` are the record's values in the id column and in each former one."""
    pairs = zip((options.id_column, *options.former_id_columns), ids, strict=False)
    return any(id_mark(column, doc_id) in marks for column, doc_id in pairs if doc_id)


def has_forgotten_text(marks: frozenset[str], ids: Iterable[str | None], text_hash: int) -> bool:
    copies = (copy_mark(doc_id, text_hash) for doc_id in ids if doc_id)
    return text_mark(text_hash) in marks and marks.isdisjoint(copies)


def from_format_1(mark: str, options: ReadOptions) -> str:
    """That format kept ids as they were."""
    return id_mark(options.id_column, mark[3:]) if mark.startswith("id ") else mark


def _hashed(kind: str, value: str) -> str:
    return f"{kind} {sha256(value.encode()).hexdigest()[:32]}"
