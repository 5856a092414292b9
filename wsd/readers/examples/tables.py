"""Examples in JSON Lines, CSV, TSV, Parquet and workbooks: a row each."""

import logging
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from wsd.core.errors import InputError
from wsd.core.records import Example
from wsd.readers.examples.spans import span_from_offsets, span_from_text
from wsd.readers.files.names import plain_path
from wsd.readers.mistakes import Mistakes
from wsd.readers.options import ReadOptions
from wsd.readers.parts_of_speech import POS_REMEDY, universal_pos
from wsd.readers.tables.columns import (
    BrokenRow,
    TableRow,
    cell_text,
    column_key,
    find_column,
    missing_column,
    with_nested,
)
from wsd.readers.tables.delimited import delimited_rows
from wsd.readers.tables.json_lines import json_rows
from wsd.readers.tables.workbook import workbook_rows

logger = logging.getLogger(__name__)

TEXT_COLUMNS = "text", "sentence", "context", "example"
_COLUMNS = {
    "text": TEXT_COLUMNS,
    "id": ("id",),
    "target": ("target", "word", "homograph", "lemma"),
    "senses": ("senses",),
    "sense": ("sense", "wordid", "label", "meaning"),
    "start": ("start_char", "start", "start_byte"),
    "end": ("end_char", "end", "end_byte"),
    "pos": ("pos",),
}
_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,12})(?:[.,]0{1,2})?")


def table_examples(
    name: str, content: bytes, format: str, options: ReadOptions, labelled: bool, mistakes: Mistakes
) -> Iterator[Example]:
    """The file's examples. Their id or target is empty where the row gives none."""
    wanted = _wanted_columns(options)
    every_name = [name for names in wanted.values() for name in names]
    rows = list(with_nested(_rows(content, format, options, wanted["text"]), every_name))
    all_names = [n for row in rows if not isinstance(row, BrokenRow) for n in row[2]]
    if all_names:
        _check_columns(name, list(dict.fromkeys(all_names)), wanted, options, labelled)

    @lru_cache(maxsize=1024)
    def locate(names: tuple[str, ...]) -> tuple[dict[str, int], bool, str]:
        found = {role: find_column(names, *aliases) for role, aliases in wanted.items()}
        indexes = {role: index for role, index in found.items() if index is not None}
        homographs = _is_homograph_table(names)
        in_bytes = homographs or find_column(names, "start_byte") == indexes.get("start", -1)
        return indexes, homographs, options.offsets or ("bytes" if in_bytes else "chars")

    for row in rows:
        where = f"{name}, row {row[1]}"
        if isinstance(row, BrokenRow):
            mistakes.add(where, f"{row.reason}.")
            continue
        position, _, names, cells = row
        indexes, homographs, unit = locate(names)
        with mistakes.at(where):
            example = _example({role: cells[i] for role, i in indexes.items()}, unit, options)
            if labelled and not example.senses:
                raise InputError("no sense. Fill it in, or remove the row.")
            if homographs and not example.id:
                example = example._replace(id=_homograph_id(name, example.target, position))
            yield example._replace(where=where)


def _wanted_columns(options: ReadOptions) -> dict[str, tuple[str, ...]]:
    wanted: dict[str, tuple[str, ...]] = dict(_COLUMNS)
    # These two options may be meant for a corpus in the same command, so the usual names remain.
    for role, name in (("text", options.text_column), ("id", options.id_column)):
        if name:
            wanted[role] = (name, *wanted[role])
    if options.target_column:
        wanted["target"] = (options.target_column,)
    if options.sense_column:
        wanted["sense"], wanted["senses"] = (options.sense_column,), ()
    return wanted


def _rows(
    content: bytes, format: str, options: ReadOptions, text_columns: Sequence[str]
) -> Iterator[TableRow | BrokenRow]:
    if format == "jsonl":
        return json_rows([content], options.encoding)
    if format == "csv":
        return delimited_rows([content], options, text_columns)
    if format == "xlsx":
        return workbook_rows(content, options, text_columns)
    return _parquet_rows(content)


def _parquet_rows(content: bytes) -> Iterator[TableRow]:
    import pyarrow as pa  # slow to import, and most examples are not Parquet
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False)
        table.validate(full=True)
        names = tuple(table.column_names)
        columns = [column.to_pylist() for column in table.columns]
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"not a whole Parquet file ({error}). Copy or write it again.") from None
    for position, cells in enumerate(zip(*columns, strict=True)):
        yield position, position + 1, names, cells


def _check_columns(
    file: str,
    names: list[str],
    wanted: dict[str, tuple[str, ...]],
    options: ReadOptions,
    labelled: bool,
) -> None:
    """One message for a missing column, rather than one for each row."""
    keys = {column_key(name) for name in names}
    present = {role for role, aliases in wanted.items() if keys & set(map(column_key, aliases))}
    required = {
        "text": True,
        "target": options.target_column,
        "sense": labelled and "senses" not in present,
    }
    for role, needed in required.items():
        if needed and role not in present:
            raise InputError(missing_column(names, wanted[role][0], f"--{role}-column"))
    for role, name in (("text", options.text_column), ("id", options.id_column)):
        if name and column_key(name) not in keys:
            logger.warning(
                '%s has no column "%s"; reading it without --%s-column.', file, name, role
            )


def _is_homograph_table(names: Sequence[str]) -> bool:
    """Gorman, Mazovetskiy and Nikolaev's files, whose offsets count bytes."""
    return {"homograph", "wordid", "sentence", "start", "end"} <= set(map(column_key, names))


def _homograph_id(file: str, target: str, position: int) -> str:
    part = plain_path(file).parent.name
    return ".".join(filter(None, [target, "test" if part == "eval" else part, str(position)]))


def _example(cells: dict[str, Any], unit: str, options: ReadOptions) -> Example:
    text = cells.get("text")
    if not isinstance(text, str) or not text.strip():
        raise InputError("no text. Fill it in, or remove the row.")
    target = cell_text(cells.get("target")) or options.target or ""
    start, end = _offset(cells.get("start")), _offset(cells.get("end"))
    if start is None and end is None:
        text, start, end = span_from_text(text, target)
    elif start is None or end is None:
        raise InputError("only one offset. Give both start_char and end_char, or neither.")
    else:
        start, end = span_from_offsets(text, start, end, unit, target)
    example_id = cell_text(cells.get("id")) or ""
    return Example(example_id, target, text, start, end, _senses(cells), _pos(cells.get("pos")))


def _offset(cell: Any) -> int | None:
    text = cell_text(cell)
    if text is None:
        return None
    if number := _WHOLE_NUMBER.fullmatch(text):
        return int(number[1])
    raise InputError(f"the offset {text[:40]!r} is not a whole number. Write it in digits alone.")


def _senses(cells: dict[str, Any]) -> tuple[str, ...]:
    senses = cells.get("senses")
    if isinstance(senses, str):
        senses = _split_senses(senses.strip())
    if senses is None or senses == []:
        senses = cells.get("sense")
    texts = map(cell_text, senses if isinstance(senses, list) else [senses])
    return tuple(dict.fromkeys(filter(None, texts)))


def _split_senses(cell: str) -> list[str]:
    if cell.startswith("[") and cell.endswith("]"):  # a list, as JSON or pandas writes it
        items = re.findall(r""""([^"]*)"|'([^']*)'|([^\s,]+)""", cell[1:-1])
        return ["".join(item) for item in items]
    return re.split(r"[|;,]", cell) if cell else []


def _pos(cell: Any) -> str | None:
    hint = cell_text(cell)
    if hint is None:
        return None
    if pos := universal_pos(hint):
        return pos
    raise InputError(f"unknown part of speech {hint[:40]!r}. {POS_REMEDY}, or leave it blank.")
