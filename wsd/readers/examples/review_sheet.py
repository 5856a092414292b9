"""The CSV file in which an analyst checks labels: writing it, and reading the answers back."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from wsd.core.concordance import Line, on_one_line
from wsd.core.errors import InputError
from wsd.core.wording import list_some
from wsd.readers.files.decoding import decode_record
from wsd.readers.mistakes import Mistakes
from wsd.readers.options import ReadOptions
from wsd.readers.tables.columns import BrokenRow, TableRow, find_column
from wsd.readers.tables.delimited import delimited_rows
from wsd.readers.tables.workbook import ZIP_SIGNATURE, workbook_rows

_HEADER = "target before word after predicted sense confidence rule doc_id source key".split()
_NEEDED = ("target", "sense", "key")
_CONTEXT_CHARS = 150
_KEY = re.compile(r"k(-?\d+)")  # with a letter, or a spreadsheet would round the number
_FORMULA_STARTS = ("=", "+", "-", "@")
# A spreadsheet that splits at semicolons starts a cell after each, whatever the quotes say.
_FORMULA_AFTER_SEMICOLON = re.compile(r';(?=[\s"]*[=+\-@])')


def review_sheet(labels: Iterable[Mapping[str, Any]]) -> str:
    sheet = io.StringIO()
    sheet.write("\ufeff")  # without it, Excel does not read UTF-8
    writer = csv.writer(sheet)
    writer.writerow(_HEADER)
    for label in labels:
        cells = {**label, **Line.of(label, _CONTEXT_CHARS)._asdict()}
        cells |= {"predicted": label["sense"], "sense": None, "key": "k" + label["key"]}
        writer.writerow(_as_text(cells[name]) for name in _HEADER)
    return sheet.getvalue()


def _as_text(value: object) -> str:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    text = "" if value is None else on_one_line(str(value)).strip()
    text = _FORMULA_AFTER_SEMICOLON.sub(";'", text)
    is_formula = unicodedata.normalize("NFKC", text).lstrip('" ').startswith(_FORMULA_STARTS)
    return f"'{text}" if is_formula else text


def read_corrections(
    files: Sequence[tuple[str, bytes]], senses: Mapping[str, Sequence[str]]
) -> dict[str, dict[str, str]]:
    """Per target, the sense of each key. `senses` are those that each target may be given."""
    corrections: dict[str, dict[str, str]] = defaultdict(dict)
    mistakes = Mistakes()
    for name, content in files:
        with mistakes.at(name):
            for number, cells in _answered_rows(content):
                with mistakes.at(f"{name}, row {number}"):
                    target = _one_of(cells["target"], list(senses), "target")
                    sense = _one_of(cells["sense"], senses[target], f'sense of "{target}"')
                    key = _KEY.fullmatch(cells["key"])
                    if not key:
                        raise InputError("the key is damaged. Copy it from `wsd review`'s file.")
                    if corrections[target].setdefault(key[1], sense) != sense:
                        raise InputError("an earlier row gives this occurrence another sense.")
    mistakes.raise_if_any("the corrections")
    if not corrections:
        raise InputError(
            f"{list_some([name for name, _ in files])}: the column `sense` is empty. Write the "
            "right sense there in each row that you checked, even if `predicted` was right."
        )
    return dict(corrections)


def _rows(content: bytes) -> Iterable[TableRow | BrokenRow]:
    if content.startswith(ZIP_SIGNATURE):
        return workbook_rows(content, ReadOptions(), ["key"])
    return delimited_rows([content], ReadOptions(encoding=_encoding(content)), ["key"])


def _answered_rows(content: bytes) -> Iterable[tuple[int, dict[str, str]]]:
    for row in _rows(content):
        if isinstance(row, BrokenRow):
            raise InputError(f"row {row.number}: {row.reason}.")
        _, number, names, values = row
        cells = {}
        for name in _NEEDED:
            if (column := find_column(names, name)) is None:
                raise InputError(f'no column "{name}". Keep the columns that `wsd review` wrote.')
            cells[name] = values[column].strip()
        if cells["sense"]:
            yield number, cells


def _encoding(content: bytes) -> str:
    """What spreadsheets save. A wrong guess can only make a name unknown, which is reported."""
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "utf-16"
    return "cp1252" if decode_record(content) is None else "utf-8"


def _one_of(typed: str, names: Sequence[str], what: str) -> str:
    exact = [name for name in names if typed in (name, _as_text(name))]
    matches = exact or [name for name in names if name.casefold() == typed.casefold()]
    if len(matches) == 1:
        return matches[0]
    close = get_close_matches(typed, names, 1)
    remedy = f'Did you mean "{close[0]}"?' if close else f"Use one of {list_some(names)}."
    raise InputError(f'"{typed}" is no {what} in the store. {remedy}')
