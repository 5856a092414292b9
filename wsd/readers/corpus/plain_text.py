"""Plain text: a document per file, or per line."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from wsd.core.records import Document, Reject
from wsd.readers.files.decoding import (
    MAX_DOCUMENT_CHARS,
    TOO_LONG,
    decode_record,
    undecodable,
    utf8_chunks,
    utf8_lines,
)


def line_documents(
    chunks: Iterable[bytes], encoding: str, first_position: int = 0, *, ends_file: bool = True
) -> Iterator[Document | Reject]:
    lines = utf8_lines(chunks, encoding)
    top = list(islice(lines, 2))
    # A carriage return alone may be part of a text, but not where it is the file's only line end.
    if len(top) == 1 and first_position == 0 and ends_file:
        top = top[0].splitlines(keepends=True)
    for position, line in enumerate(chain(top, lines), first_position):
        if not line.isspace():
            yield line_record(position, line, encoding)


def line_record(position: int, line: bytes, encoding: str) -> Document | Reject:
    text = decode_record(line.rstrip(b"\r\n"))
    if text is None:
        return Reject(position, undecodable(encoding))
    if len(text) > MAX_DOCUMENT_CHARS:
        return Reject(position, TOO_LONG)
    return Document(position, str(position), text)


def file_document(chunks: Iterable[bytes], encoding: str) -> Iterator[Document | Reject]:
    pieces = []
    length = -1  # the final newline does not count
    for piece in map(decode_record, utf8_chunks(chunks, encoding)):
        if piece is None:
            yield Reject(0, undecodable(encoding))
            return
        length += len(piece)
        if length > MAX_DOCUMENT_CHARS:
            yield Reject(0, f"{TOO_LONG}, or pass --format lines")
            return
        if piece:
            pieces.append(piece)
    if pieces:  # before joining, to spare a copy of the whole text
        pieces[-1] = pieces[-1].removesuffix("\n").removesuffix("\r")
    yield Document(0, "0", "".join(pieces))
