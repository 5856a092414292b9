"""JSON Lines: an object per line."""

import codecs
import re
from collections.abc import Iterable, Iterator

import orjson

from wsd.errors import InputError
from wsd.readers.columns import BrokenRow, Row
from wsd.readers.decoding import decode_record, undecodable, utf8_lines

# Python writes a blank cell of a pandas table as NaN, which is not JSON. Strings are passed over.
_NAN = re.compile(rb'("(?:[^"\\]++|\\.)*+"?)|NaN')
_NOT_AN_OBJECT = 'not a JSON object; JSON Lines has one {"text": ...} per line, and no outer list'


def json_rows(
    chunks: Iterable[bytes], encoding: str, first_position: int = 0, *, ends_file: bool = True
) -> Iterator[Row | BrokenRow]:
    cut_off_line = None
    for position, line in enumerate(utf8_lines(chunks, encoding), first_position):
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
            yield position, position + 1, tuple(record), tuple(record.values())
        else:
            yield BrokenRow(position, position + 1, _NOT_AN_OBJECT)
    if cut_off_line and ends_file:
        raise InputError(
            f"the file is truncated: its last record, on line {cut_off_line}, is cut off. "
            "Copy the file again, or remove that line."
        )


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
