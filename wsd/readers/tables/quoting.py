"""The records of a CSV or TSV file, whose quotes may be doubled, escaped or plain text."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from wsd.core.errors import CutShortError, InputError
from wsd.readers.files.decoding import TOO_LONG, decode_record, undecodable
from wsd.readers.options import ReadOptions

SINGLE_COLUMN = "\0"  # a separator that no text holds
_OFTEN_UNQUOTED = ("\t", SINGLE_COLUMN)
_SAMPLE_BYTES = 1 << 20
_STRAY_QUOTE = 'a stray quote; put the field in quotes and double each " inside it'
_ESCAPE = re.compile(r'\\(["\\])')


class Header(NamedTuple):
    line: int  # from 0
    separator: str
    names: tuple[str, ...]

    def fits(self, cells: Sequence[str]) -> bool:
        width = len(self.names)
        return len(cells) == width or (len(cells) > width and not "".join(cells[width:]).strip())

    def is_whole_row(self, line: bytes) -> bool:
        """Whether the line is a row, if its quotes are plain text."""
        has_all_fields = line.count(self.separator.encode()) + 1 == len(self.names)
        return has_all_fields and self.separator in _OFTEN_UNQUOTED


def records(
    lines: Iterator[bytes], header: Header, spaced: bool, options: ReadOptions
) -> Iterator[list[str] | str]:
    """Each record's cells, or the reason why it has none. The first is the header."""
    sample, size = [], 0
    while size < _SAMPLE_BYTES and (line := next(lines, b"")):
        sample.append(line)
        size += len(line)
    if options.quoting:
        signs = Counter([options.quoting])
    else:
        signs = _signs_of_quoting(b"".join(sample), header.separator, spaced)
    return iter(_Parser(chain(sample, lines), header, spaced, options, signs))


def _signs_of_quoting(sample: bytes, separator: str, spaced: bool) -> Counter[str]:
    """For each value of --quoting, the number of fields that only it explains."""
    signs: Counter[str] = Counter()
    if (b'"' if separator in _OFTEN_UNQUOTED else b'\\"') not in sample:
        return signs
    inner = rf"[^{re.escape(separator)}\r\n]"
    fields = (
        rf"(?<!{inner}){' *+' if spaced else ''}(?:"
        rf'"(?P<double>(?:[^"]++|"")*+)"(?!{inner})'
        rf'|"(?P<backslash>(?:[^"\\]++|\\.)*+)"(?!{inner})'
        r'|"(?:[^"]++|"")*+\Z'  # cut off, which says nothing
        rf'|(?P<none>(?=[^"{re.escape(separator)}\r\n]*+"){inner}++))'
    )
    for field in re.finditer(fields, sample.decode(errors="replace"), re.DOTALL):
        if field.lastgroup == "double":
            # With a tab in it, the field may be unquoted rows between two chance quotes.
            text = field["double"]
            needs_quotes = re.search(r'(?<!\\)""', text) or (separator == "\t" and "\n" in text)
            if field.start() == 0 or (needs_quotes and "\t" not in text):
                signs["double"] += 1
        elif field.lastgroup:
            signs[field.lastgroup] += 1
    return signs


class _Parser:
    """Feeds the csv module, and remembers the lines of the current record to read them again."""

    def __init__(
        self,
        lines: Iterator[bytes],
        header: Header,
        spaced: bool,
        options: ReadOptions,
        signs: Counter[str],
    ) -> None:
        self._lines, self._header, self._spaced = lines, header, spaced
        self._encoding, self._is_told = options.encoding, options.quoting is not None
        self._signs = signs
        self._is_unquoted = set(signs) == {"none"} and (self._is_told or header.separator == "\t")
        self._has_escapes = signs["backslash"] > signs["double"]
        self._has_passed_backslashes = False
        self._quoted_field = re.compile(
            rf'(?<![^{re.escape(header.separator)}]){" *" if spaced else ""}"(?:[^"\\]|\\.|"")*+"?'
        )
        self._again: deque[bytes] = deque()
        self._record: list[bytes] = []
        self._is_undecodable = False
        self._row = header.line
        self._reader = self._new_reader()

    def __iter__(self) -> Iterator[list[str] | str]:
        width = len(self._header.names)
        while (cells := self._read()) is not None:
            self._row += 1
            if isinstance(cells, csv.Error) or len(cells) != width or len(self._record) > 1:
                yield self._reconsidered(cells)
            else:
                yield undecodable(self._encoding) if self._is_undecodable else cells

    def _new_reader(self) -> Iterator[list[str]]:
        return csv.reader(
            self._texts(),
            delimiter=self._header.separator,
            skipinitialspace=self._spaced,
            quoting=csv.QUOTE_NONE if self._is_unquoted else csv.QUOTE_MINIMAL,
            strict=True,
        )

    def _texts(self) -> Iterator[str]:
        while line := self._again.popleft() if self._again else next(self._lines, b""):
            self._record.append(line)
            text = decode_record(line)
            if text is None:
                self._is_undecodable = True
                text = line.decode(errors="replace")
            yield self._with_doubled_quotes(text) if "\\" in text else text

    def _with_doubled_quotes(self, line: str) -> str:
        """The csv module's own `escapechar` would also drop backslashes outside quotes."""
        opening = '"' if len(self._record) > 1 else ""  # a record goes on only inside quotes
        if self._has_escapes:
            return self._quoted_field.sub(_unescaped, opening + line)[len(opening) :]
        if "\\\\" in line and not self._has_passed_backslashes:
            fields = self._quoted_field.findall(opening + line)
            self._has_passed_backslashes = any("\\\\" in field for field in fields)
        return line

    def _read(self) -> list[str] | csv.Error | None:
        self._record, self._is_undecodable = [], False
        try:
            return next(self._reader, None)
        except csv.Error as error:
            return error

    def _put_back(self, lines: list[bytes]) -> None:
        self._again.extendleft(reversed(lines))
        self._reader = self._new_reader()

    def _is_sound(self, cells: list[str] | csv.Error | None) -> bool:
        return isinstance(cells, list) and self._header.fits(cells)

    def _reconsidered(self, cells: list[str] | csv.Error) -> list[str] | str:
        """A record that is broken or has several lines, which its quotes may be to blame for."""
        if not self._is_sound(cells) and self._may_have_escapes():
            cells = self._read_with_escapes()
        if isinstance(cells, csv.Error):
            return self._first_line_alone(str(cells))
        is_whole_row = self._header.is_whole_row
        if not self._is_told and is_whole_row(self._record[0]) and b'"' in self._record[0]:
            if not self._header.fits(cells):
                return self._first_line_alone("")
            if len(self._record) > 1 and is_whole_row(self._record[-1]):
                self._check_rows_are_one()
        return undecodable(self._encoding) if self._is_undecodable else cells

    def _may_have_escapes(self) -> bool:
        is_settled = self._is_told or self._has_escapes or self._signs["double"]
        return not is_settled and any(b'\\"' in line for line in self._record)

    def _read_with_escapes(self) -> list[str] | csv.Error:
        """The file's first escaped quote may come after the sample."""
        self._has_escapes = True
        self._put_back(self._record)
        cells = self._read()
        if not self._is_sound(cells):
            self._has_escapes = False
            self._put_back(self._record)
            cells = self._read()
        elif self._has_passed_backslashes:
            raise InputError(
                f'row {self._row} has \\" for a quote, so \\\\ above it may be one backslash or '
                "two. Pass --quoting backslash if Spark wrote the file, or else --quoting double."
            )
        return cells or []

    def _check_rows_are_one(self) -> None:
        is_quoted = self._signs["double"] or self._has_escapes
        is_list = self._header.separator == SINGLE_COLUMN
        if (is_quoted or is_list) and not self._signs["none"]:
            return
        if not (is_quoted and is_list):
            raise InputError(
                f"row {self._row} opens a quote that closes {len(self._record) - 1:,} lines below, "
                "so these lines may be one row or several. Pass --quoting none if quotes are "
                "part of the text, or --quoting double if they enclose fields."
            )

    def _first_line_alone(self, error: str) -> list[str] | str:
        """The first line of a record that broke the quoting rules."""
        first, *others = self._record
        separator = self._header.separator
        whole = [self._header.is_whole_row(line) for line in self._record if line.strip()]
        several_whole_rows = separator == "\t" and len(whole) > 1 and all(whole)
        if "field limit" in error and not several_whole_rows:
            raise InputError(f"row {self._row}: {TOO_LONG}, or close its quote.")
        if "unexpected end" in error and not several_whole_rows:
            raise CutShortError(
                f"the file is truncated: it ends inside the quotes of row {self._row}. Copy the "
                "file again. If it is whole, close that quote, or pass --quoting none."
            )
        self._put_back(others)  # the quote may have swallowed sound rows
        if (text := decode_record(first)) is None:
            return undecodable(self._encoding)
        return text.rstrip("\r\n").split(separator) if whole[0] else _STRAY_QUOTE


def _unescaped(field: re.Match[str]) -> str:
    return _ESCAPE.sub(lambda escape: '""' if escape[1] == '"' else "\\", field[0])
