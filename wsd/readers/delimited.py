"""CSV and TSV: finding the header and the separator, then the rows."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from wsd.errors import InputError
from wsd.readers.columns import BrokenRow, Row, column_key, missing_column
from wsd.readers.decoding import (
    MAX_DOCUMENT_CHARS,
    TOO_LONG,
    decode_record,
    undecodable,
    utf8_lines,
)
from wsd.readers.options import ReadOptions

_SEPARATORS = ",;\t|"
_SINGLE_COLUMN = "\0"  # a separator that no text holds
_HEADER_SEARCH_LINES = 50
_SAMPLE_LINE_BYTES = 20_000
_STRAY_QUOTE = 'a stray quote; put the field in quotes and double each " inside it'


class _Header(NamedTuple):
    line: int  # from 0
    separator: str
    names: tuple[str, ...]


def delimited_rows(
    chunks: Iterable[bytes], options: ReadOptions, text_columns: Sequence[str]
) -> Iterator[Row | BrokenRow]:
    """The rows below the header, which is the line that names one of `text_columns`."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_CHARS))
    lines = _split_at_carriage_returns(utf8_lines(chunks, options.encoding))
    top = list(islice(lines, (options.header_row or 0) + 2 * _HEADER_SEARCH_LINES))
    if not any(line.strip() for line in top):
        return
    header = _find_header(top, options, text_columns)
    top = top[header.line :]
    spaced = _is_spaced(top, header)
    records = _records(chain(top, lines), header, spaced, options.encoding)
    header_cells = next(records)
    if isinstance(header_cells, str):
        raise InputError(f"row {header.line + 1}, the header: {header_cells}.")
    width = len(header.names)
    position = 0
    for number, cells in enumerate(records, header.line + 2):
        if isinstance(cells, str):
            yield BrokenRow(position, number, cells)
        elif not any(map(str.strip, cells)) or (width > 1 and cells == header_cells):
            continue  # an empty row, or the header again where files were joined
        elif _fits(cells, header):
            yield position, number, header.names, cells
        else:
            reason = (
                f"{len(cells)} fields where the header has {width}; "
                f"put quotes around a field that holds {header.separator!r} or a line break"
            )
            yield BrokenRow(position, number, reason)
        position += 1


def _split_at_carriage_returns(lines: Iterable[bytes]) -> Iterator[bytes]:
    for line in lines:
        if b"\r" not in line.removesuffix(b"\r\n"):
            yield line
        else:  # Excel for Mac ends rows with a carriage return alone
            yield from line.splitlines(keepends=True)


def _fits(cells: Sequence[str], header: _Header) -> bool:
    width = len(header.names)
    return len(cells) == width or (len(cells) > width and not "".join(cells[width:]).strip())


def _find_header(top: list[bytes], options: ReadOptions, text_columns: Sequence[str]) -> _Header:
    sample = [line[:_SAMPLE_LINE_BYTES].decode(errors="replace") for line in top]
    if options.header_row and options.header_row > len(sample):
        raise InputError(f"--header-row {options.header_row}: the file has {len(sample)} lines.")
    indexes = [options.header_row - 1] if options.header_row else range(_HEADER_SEARCH_LINES)
    candidates = {
        _read_header(sample, index, separator): None
        for index in indexes
        if index < len(sample)
        for separator in options.separator or _SEPARATORS
    }
    keys = {column_key(name) for name in text_columns}
    headers = [
        header
        for header in candidates
        if any(len(name) < 200 and column_key(name) in keys for name in header.names)
    ]
    if not headers:
        if any(decode_record(line) is None for line in top[:1]):
            raise InputError(f"{undecodable(options.encoding)}.")
        likeliest = max(candidates, key=lambda header: _plausibility(header, sample))
        raise InputError(
            missing_column(likeliest.names, text_columns[0], "--text-column")
            + " If those are not the columns, pass --separator or --header-row."
        )
    ranks = [_plausibility(header, sample) for header in headers]
    best, *rivals = (h for h, rank in zip(headers, ranks, strict=True) if rank == max(ranks))
    if rivals:
        raise InputError(
            f"row {best.line + 1}: the separator could be {best.separator!r} or "
            f"{rivals[0].separator!r}. Choose with --separator."
        )
    return best


def _read_header(sample: list[str], index: int, separator: str) -> _Header:
    cells = next(csv.reader(sample[index : index + 3], delimiter=separator), [])
    if len(cells) <= 1:
        separator = _SINGLE_COLUMN
    while cells and not cells[-1].strip():
        cells.pop()
    return _Header(index, separator, tuple(cells))


def _plausibility(header: _Header, sample: list[str]) -> tuple[bool, bool, int]:
    """A header is as wide as the rows below, is wider than a title, and comes early."""
    below = csv.reader(sample[header.line + 1 :], delimiter=header.separator)
    fits = [_fits(cells, header) for cells in below if any(cells)]
    return 2 * sum(fits) >= len(fits), len(header.names) > 1, -header.line


def _is_spaced(top: list[bytes], header: _Header) -> bool:
    """Whether a space follows every separator. Otherwise a leading space belongs to the text."""
    sample = (line[:_SAMPLE_LINE_BYTES].decode(errors="replace") for line in top if line.strip())
    rows = islice(csv.reader(sample, delimiter=header.separator), 2)
    cells = [cell for row in rows for cell in row[1 : len(header.names)]]
    return bool(cells) and all(cell.startswith(" ") for cell in cells)


class _Lines:
    """Feeds the CSV parser, and remembers the lines of the current record to read them again."""

    def __init__(self, lines: Iterator[bytes]) -> None:
        self._lines = lines
        self.again: deque[bytes] = deque()
        self.record: list[bytes] = []
        self.undecodable = False

    def __iter__(self) -> Iterator[str]:
        while line := self.again.popleft() if self.again else next(self._lines, b""):
            self.record.append(line)
            text = decode_record(line)
            if text is None:
                self.undecodable = True
                text = line.decode(errors="replace")
            yield text


def _records(
    lines: Iterator[bytes], header: _Header, spaced: bool, encoding: str
) -> Iterator[list[str] | str]:
    """Each record's cells, or the reason why it has none."""
    source = _Lines(lines)
    while True:
        source.record, source.undecodable = [], False
        try:
            for cells in csv.reader(
                source, delimiter=header.separator, skipinitialspace=spaced, strict=True
            ):
                yield undecodable(encoding) if source.undecodable else cells
                source.record, source.undecodable = [], False
            return
        except csv.Error as error:
            yield _after_stray_quote(source.record, str(error), header, encoding)
            # The quote may have swallowed sound rows.
            source.again.extendleft(reversed(source.record[1:]))


def _after_stray_quote(
    record: list[bytes], error: str, header: _Header, encoding: str
) -> list[str] | str:
    """The first line of a record that broke the quoting rules."""
    # Tab-separated files and plain lists are often written with no quoting at all.
    separator = header.separator.encode()
    unquoted = [
        header.separator in ("\t", _SINGLE_COLUMN)
        and line.count(separator) + 1 == len(header.names)
        for line in record
        if line.strip()
    ]
    several_whole_rows = header.separator == "\t" and len(unquoted) > 1 and all(unquoted)
    beginning = record[0][:60].decode(errors="replace").rstrip()
    if "field limit" in error and not several_whole_rows:
        raise InputError(f"the row that starts {beginning!r}: {TOO_LONG}, or close its quote.")
    if "unexpected end" in error and not several_whole_rows:
        raise InputError(
            f"the file is truncated: it ends inside the quotes of the row that starts "
            f"{beginning!r}. Copy the file again; if it is whole, that row has {_STRAY_QUOTE}."
        )
    if (text := decode_record(record[0])) is None:
        return undecodable(encoding)
    return text.rstrip("\r\n").split(header.separator) if unquoted[0] else _STRAY_QUOTE
