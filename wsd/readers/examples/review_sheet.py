"""The CSV file in which an analyst checks labels: writing it, and reading the answers back."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from typing import Any, NamedTuple

from wsd.core.concordance import Line, on_one_line
from wsd.core.config import OTHER
from wsd.core.errors import InputError
from wsd.core.spreadsheet import BYTE_ORDER_MARK, defused
from wsd.core.wording import list_some
from wsd.readers.examples.tables import TEXT_COLUMNS
from wsd.readers.files.decoding import decode_record
from wsd.readers.files.names import TABLE_FORMATS, plain_path
from wsd.readers.mistakes import Mistakes
from wsd.readers.options import ReadOptions
from wsd.readers.tables.columns import BrokenRow, TableRow, column_key, find_column
from wsd.readers.tables.delimited import delimited_rows
from wsd.readers.tables.workbook import ZIP_SIGNATURE, workbook_rows

# A key starts with a letter, or a spreadsheet would round the number.
_REVIEW_KEY, AUDIT_KEY = "k", "a"
_KEY = re.compile(rf"[{_REVIEW_KEY}{AUDIT_KEY}]-?\d+")
_LINE, _PLACE = "target before word after".split(), "doc_id source start_char key".split()
_NEEDED = ("target", "sense", "key")
_CONTEXT_CHARS = 150


class Answer(NamedTuple):
    """A row of a sheet."""

    target: str
    key: str
    sense: str | None  # None if it was left blank
    start_char: int | None  # None if the sheet has lost it
    where: str

    @property
    def is_audited(self) -> bool:
        return self.key.startswith(AUDIT_KEY)

    @property
    def window_key(self) -> str:
        return self.key.removeprefix(_REVIEW_KEY)


def review_sheet(labels: Iterable[Mapping[str, Any]]) -> str:
    rows = ({**one, "predicted": one["sense"], "key": _REVIEW_KEY + one["key"]} for one in labels)
    return _sheet([*_LINE, "predicted", "sense", "confidence", "rule", *_PLACE], rows)


def audit_sheet(labels: Iterable[Mapping[str, Any]]) -> str:
    """It shows nothing of what the model said, which would sway the answers."""
    rows = ({**one, "choices": " | ".join(one["choices"])} for one in labels)
    return _sheet([*_LINE, "sense", "choices", *_PLACE], rows)


def _sheet(header: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> str:
    sheet = io.StringIO()
    sheet.write(BYTE_ORDER_MARK)
    writer = csv.writer(sheet)
    writer.writerow(header)
    for row in rows:
        cells = {**row, **Line.of(row, _CONTEXT_CHARS)._asdict(), "sense": None}
        writer.writerow(_as_text(cells.get(name)) for name in header)
    return sheet.getvalue()


def _as_text(value: object) -> str:
    return defused("" if value is None else on_one_line(str(value)).strip())


def with_other(senses: Sequence[str]) -> list[str]:
    """The possible answers. `other` is one even where no model has it."""
    return [*senses, *[OTHER] * (OTHER not in map(str.casefold, senses))]


def is_sheet(name: str, content: bytes) -> bool:
    """Whether a table is from `wsd review` or `wsd audit`. Examples have their text in a column."""
    if TABLE_FORMATS.get(plain_path(name).suffix, "csv") not in ("csv", "xlsx"):
        return False
    with suppress(InputError, csv.Error):
        names = next((row[2] for row in _rows(content) if not isinstance(row, BrokenRow)), ())
        keys = set(map(column_key, names))
        return {"key", "target"} <= keys and keys.isdisjoint(TEXT_COLUMNS)
    return False


def read_corrections(
    files: Sequence[tuple[str, bytes]], senses: Mapping[str, Sequence[str]]
) -> dict[str, dict[str, str]]:
    """Per target, the sense of each window's key."""
    corrections: dict[str, dict[str, str]] = defaultdict(dict)
    for answer in read_answers(files, senses):
        if answer.is_audited:
            raise InputError(
                f"{answer.where}: this row is from an audit, which must not teach the model that "
                "it scores. Give it to `wsd audit`, and draw rows to correct with `wsd review`."
            )
        if answer.sense:
            corrections[answer.target][answer.window_key] = answer.sense
    return dict(corrections)


def read_answers(
    files: Sequence[tuple[str, bytes]], senses: Mapping[str, Sequence[str]]
) -> list[Answer]:
    """One per key, blank or not. `senses` are those that each target may be given."""
    answers: dict[tuple[str, str], Answer] = {}
    mistakes = Mistakes()
    for name, content in files:
        with mistakes.at(name):
            for number, cells in _cells(content):
                with mistakes.at(where := f"{name}, row {number}"):
                    if new := _answer(cells, senses, where):
                        old = answers.get(new[:2], new)
                        if old.sense and new.sense and old.sense != new.sense:
                            raise InputError("an earlier row gives this occurrence another sense.")
                        answers[new[:2]] = old if old.sense else new
    mistakes.raise_if_any("the sheet")
    if not any(answer.sense for answer in answers.values()):
        raise InputError(
            f"{list_some([name for name, _ in files])}: the column `sense` is empty. Write the "
            "right sense there in each row that you checked, even if the model was right."
        )
    return list(answers.values())


def _answer(
    cells: Mapping[str, str], senses: Mapping[str, Sequence[str]], where: str
) -> Answer | None:
    """None for a row with no answer that is none of ours, such as a note or a total."""
    key, start = cells["key"].lower(), cells.get("start_char", "")
    try:
        target = _one_of(cells["target"], list(senses), "target")
        if not _KEY.fullmatch(key):
            raise InputError("the key is damaged. Copy it from the sheet as it was written.")
    except InputError:
        if cells["sense"]:
            raise
        return None
    choices = with_other(senses[target])
    sense = _one_of(cells["sense"], choices, f'sense of "{target}"') if cells["sense"] else None
    return Answer(target, key, sense, int(start) if start.isdecimal() else None, where)


def _rows(content: bytes) -> Iterator[TableRow | BrokenRow]:
    try:
        if content.startswith(ZIP_SIGNATURE):
            yield from workbook_rows(content, ReadOptions(), ["key"])
        else:
            yield from delimited_rows([content], ReadOptions(encoding=_encoding(content)), ["key"])
    except InputError as error:
        # The readers' own remedy names options that only a corpus has.
        if str(error).startswith('no column "key"'):
            raise _no_column("key") from None
        raise


def _no_column(name: str) -> InputError:
    return InputError(
        f'no column "{name}". Give a sheet from `wsd review` or `wsd audit`, with its columns.'
    )


def _cells(content: bytes) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's number, and its cells in the columns that we look at."""
    locate = cache(find_column)
    for row in _rows(content):
        if isinstance(row, BrokenRow):
            raise InputError(f"row {row.number}: {row.reason}.")
        _, number, names, values = row
        cells = {}
        for name in (*_NEEDED, "start_char"):
            if (column := locate(names, name)) is not None:
                cells[name] = values[column].strip()
            elif name in _NEEDED:
                raise _no_column(name)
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
