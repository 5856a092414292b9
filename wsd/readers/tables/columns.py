"""Finding a table's columns by name, and reading their cells as text."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from operator import getitem
from typing import Any, NamedTuple

import orjson

from wsd.core.errors import InputError

# A table's row: its position among the records (from 0), its number as the user's editor shows it
# (from 1), its column names and its cells. A plain tuple, because there is one per document.
TableRow = tuple[int, int, tuple[str, ...], Sequence[Any]]

FieldPath = tuple[str, ...]  # a column, and the fields that lead into it

HEADER_SEARCH_ROWS = 50
_LISTED_COLUMNS = 30


class BrokenRow(NamedTuple):
    position: int
    number: int
    reason: str


def column_key(name: str) -> str:
    """What is left of a name when letter case, spaces and word separators do not count."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(char for char in folded if not char.isspace() and char not in '_-"\ufeff')


def find_column(names: Sequence[str], *wanted: str) -> int | None:
    """The index of the first wanted column that is present."""
    keys = [column_key(name) for name in names]
    for name in wanted:
        wanted_key = column_key(name)
        similar = [index for index, key in enumerate(keys) if key == wanted_key]
        matches = [index for index in similar if names[index] == name] or similar
        if len(matches) > 1:
            raise InputError(
                f'{len(matches)} columns could be "{name}": '
                f"{list_columns(names[index] for index in matches)}. Rename all but one."
            )
        if matches:
            return matches[0]
    return None


_find_again = lru_cache(maxsize=4096)(find_column)


def find_field(record: Mapping[str, Any], wanted: str) -> FieldPath | None:
    """The keys that lead to a name such as `data.body`. A key that has the dot in it wins."""
    names, parts = tuple(record), wanted.split(".")
    for count in range(len(parts), 0, -1):
        if (at := _find_again(names, ".".join(parts[:count]))) is None:
            continue
        if count == len(parts):
            return (names[at],)
        inner = record[names[at]]
        if isinstance(inner, dict) and (rest := find_field(inner, ".".join(parts[count:]))):
            return (names[at], *rest)
    return None


def with_nested(
    rows: Iterable[TableRow | BrokenRow], wanted: Iterable[str]
) -> Iterable[TableRow | BrokenRow]:
    """Give the rows a column for each of the wanted names that is a nested field."""
    dotted = [name for name in dict.fromkeys(wanted) if "." in name]

    def widened() -> Iterator[TableRow | BrokenRow]:
        for row in rows:
            if not isinstance(row, BrokenRow):
                position, number, names, cells = row
                record = dict(zip(names, cells, strict=False))
                for name in dotted:
                    if len(path := find_field(record, name) or ()) > 1:
                        names, cells = (*names, name), (*cells, reduce(getitem, path, record))
                row = position, number, names, cells
            yield row

    return widened() if dotted else rows


def missing_column(names: Iterable[str], wanted: str, option: str) -> str:
    return f'no column "{wanted}" among {list_columns(names)}. Name the right one with {option}.'


def list_columns(names: Iterable[str]) -> str:
    quoted = [f'"{name[:40]}"' for name in names]
    more = ", ..." if len(quoted) > _LISTED_COLUMNS else ""
    return (", ".join(quoted[:_LISTED_COLUMNS]) or "no columns") + more


def cell_text(value: Any) -> str | None:
    """An id, a sense or a carried value as text, the same in every format; None when blank."""
    if isinstance(value, str):
        return value.strip() or None
    if value is None or value != value:  # NaN is how pandas writes a blank
        return None
    if isinstance(value, float) and value.is_integer():  # and 7.0 how it writes 7 beside a blank
        return str(int(value))
    if isinstance(value, bool | list | dict):
        try:
            return orjson.dumps(value, default=str).decode()
        except orjson.JSONEncodeError:  # nested too deeply
            pass
    return str(value)
