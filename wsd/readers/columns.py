"""Finding a table's columns by name, and reading their cells as text."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import orjson

from wsd.errors import InputError
from wsd.readers.options import ReadOptions

# A table's row: its position among the records (from 0), its number as the user's editor shows it
# (from 1), its column names and its cells. A plain tuple, because there is one per document.
Row = tuple[int, int, tuple[str, ...], Sequence[Any]]

_LISTED_COLUMNS = 30


class BrokenRow(NamedTuple):
    position: int
    number: int
    reason: str


class Columns(NamedTuple):
    """A corpus's columns, spelled as the file spells them."""

    text: str
    id: str | None
    carried: tuple[str, ...]


def match_columns(names: Sequence[str], options: ReadOptions) -> Columns:
    """Resolve a corpus's columns. Only the id may be absent, unless the user named it."""
    text = require_column(names, options.text_column or "text", "--text-column")
    if options.id_column:
        id_index: int | None = require_column(names, options.id_column, "--id-column")
    else:
        id_index = find_column(names, "id")
    return Columns(
        names[text],
        None if id_index is None else names[id_index],
        tuple(names[require_column(names, name, "--carry")] for name in options.carry),
    )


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


def require_column(names: Sequence[str], wanted: str, option: str) -> int:
    index = find_column(names, wanted)
    if index is None:
        raise InputError(missing_column(names, wanted, option))
    return index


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
