"""JSON Lines: an object per line. An array of objects is read as if it were."""

import codecs
import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import chain, islice

import orjson

from wsd.core.errors import CutShortError, InputError
from wsd.readers.files.decoding import decode_record, undecodable, utf8_chunks
from wsd.readers.tables.columns import BrokenRow, TableRow
from wsd.readers.tables.json_values import is_beyond_lines, json_values

# Python writes a blank cell of a pandas table as NaN, which is not JSON. Strings are passed over.
_NAN = re.compile(rb'("(?:[^"\\]++|\\.)*+"?)|NaN')
_NOT_AN_OBJECT = 'not a JSON object; write each record as {"text": ...}'


def json_rows(
    chunks: Iterable[bytes], encoding: str, first_position: int = 0, *, ends_file: bool = True
) -> Iterator[TableRow | BrokenRow]:
    cut_off_line, has_object, has_list = None, False, False
    records = _records(utf8_chunks(chunks, encoding), starts_file=first_position == 0)
    for position, line in enumerate(records, first_position):
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError:
            # Joining files leaves their byte-order marks inside.
            line = line.removeprefix(codecs.BOM_UTF8).strip()
            if not line:
                continue
            try:
                record = orjson.loads(_NAN.sub(lambda match: match[1] or b"null", line))
            except orjson.JSONDecodeError as error:
                cut_off_line = position + 1 if _is_cut_off(line) else None
                yield BrokenRow(position, position + 1, _reason(line, error, encoding))
                continue
        cut_off_line = None
        if type(record) is dict:
            has_object = True
            yield position, position + 1, tuple(record), tuple(record.values())
        else:
            has_list = has_list or type(record) is list
            yield BrokenRow(position, position + 1, _NOT_AN_OBJECT)
    if cut_off_line and ends_file:
        raise CutShortError(
            f"the file is truncated: its last record, on line {cut_off_line}, is cut off. "
            "Copy the file again, or remove that line."
        )
    # One list may be a whole corpus, which must not pass for a single reject.
    if has_list and not has_object and first_position == 0:
        raise InputError(f"the file has lists, but their items are {_NOT_AN_OBJECT}.")


def _records(chunks: Iterator[bytes], *, starts_file: bool) -> Iterator[bytes]:
    top = list(islice(chunks, 2))
    is_spread = starts_file and is_beyond_lines(b"".join(chunk[:4096] for chunk in top))
    is_one_line = starts_file and len(top) == 1 and top[0].find(b"\n") in (-1, len(top[0]) - 1)
    if is_one_line and b"}\r{" in top[0]:  # old Macs end lines with a carriage return alone
        top = [top[0].replace(b"\r", b"\n")]
    chunks = chain(top, chunks)
    return json_values(chunks) if is_spread else chain.from_iterable(map(BytesIO, chunks))


def _reason(line: bytes, error: orjson.JSONDecodeError, encoding: str) -> str:
    if decode_record(line) is None:
        return undecodable(encoding)
    if line.startswith(b"["):
        return _NOT_AN_OBJECT
    return f"invalid JSON at character {error.pos + 1}: {error.msg}"


def _is_cut_off(line: bytes) -> bool:
    """Whether the line is the beginning of a valid object."""
    try:
        orjson.loads(line.decode(errors="ignore"))  # the cut may fall inside a character
    except orjson.JSONDecodeError as error:
        return line.startswith(b"{") and "unexpected end" in error.msg
    return False
