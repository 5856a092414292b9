"""CSV and TSV: finding the header and the separator, then the rows."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from wsd.core.errors import InputError
from wsd.readers.files.decoding import MAX_DOCUMENT_CHARS, decode_record, undecodable, utf8_lines
from wsd.readers.options import ReadOptions
from wsd.readers.tables.columns import (
    HEADER_SEARCH_ROWS,
    BrokenRow,
    TableRow,
    column_key,
    missing_column,
)
from wsd.readers.tables.quoting import SINGLE_COLUMN, Header, records

_SEPARATORS = ",;\t|"
_SAMPLE_LINE_BYTES = 20_000


def delimited_rows(
    chunks: Iterable[bytes], options: ReadOptions, text_columns: Sequence[str]
) -> Iterator[TableRow | BrokenRow]:
    """The rows below the header, which is the line that names one of `text_columns`."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_CHARS))
    lines = _split_at_carriage_returns(utf8_lines(chunks, options.encoding))
    top = list(islice(lines, (options.header_row or 0) + 2 * HEADER_SEARCH_ROWS))
    if not any(line.strip() for line in top):
        return
    header = _find_header(top, options, text_columns)
    top = top[header.line :]
    spaced = _is_spaced(top, header)
    rows = records(chain(top, lines), header, spaced, options)
    header_cells = next(rows)
    if isinstance(header_cells, str):
        raise InputError(f"row {header.line + 1}, the header: {header_cells}.")
    width = len(header.names)
    position = 0
    for number, cells in enumerate(rows, header.line + 2):
        if isinstance(cells, str):
            yield BrokenRow(position, number, cells)
        elif not any(map(str.strip, cells)) or (width > 1 and cells == header_cells):
            continue  # an empty row, or the header again where files were joined
        elif header.fits(cells):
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


def _find_header(top: list[bytes], options: ReadOptions, text_columns: Sequence[str]) -> Header:
    sample = [line[:_SAMPLE_LINE_BYTES].decode(errors="replace") for line in top]
    if options.header_row and options.header_row > len(sample):
        raise InputError(f"--header-row {options.header_row}: the file has {len(sample)} lines.")
    indexes = [options.header_row - 1] if options.header_row else range(HEADER_SEARCH_ROWS)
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


def _read_header(sample: list[str], index: int, separator: str) -> Header:
    cells = next(csv.reader(sample[index : index + 3], delimiter=separator), [])
    if len(cells) <= 1:
        separator = SINGLE_COLUMN
    while cells and not cells[-1].strip():
        cells.pop()
    return Header(index, separator, tuple(cells))


def _plausibility(header: Header, sample: list[str]) -> tuple[bool, bool, int]:
    """A header is as wide as the rows below, is wider than a title, and comes early."""
    below = csv.reader(sample[header.line + 1 :], delimiter=header.separator)
    fits = [header.fits(cells) for cells in below if any(cells)]
    return 2 * sum(fits) >= len(fits), len(header.names) > 1, -header.line


def _is_spaced(top: list[bytes], header: Header) -> bool:
    """Whether a space follows every separator. Otherwise a leading space belongs to the text."""
    sample = (line[:_SAMPLE_LINE_BYTES].decode(errors="replace") for line in top if line.strip())
    rows = islice(csv.reader(sample, delimiter=header.separator), 2)
    cells = [cell for row in rows for cell in row[1 : len(header.names)]]
    return bool(cells) and all(cell.startswith(" ") for cell in cells)
