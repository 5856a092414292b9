"""Bytes to lines and text, in the one encoding that the user named."""

import codecs
import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import chain

from wsd.core.errors import CutShortError, InputError

MAX_DOCUMENT_CHARS = 100_000_000
TOO_LONG = f"the document is above the limit of {MAX_DOCUMENT_CHARS:,} characters; split it"

# How files that are not text begin, by the suffix that they should have.
_SIGNATURES = re.compile(
    rb"(?P<gz>\x1f\x8b)|(?P<bz2>BZh[1-9]1AY&SY)|(?P<xz>\xfd7zXZ)|(?P<zst>\x28\xb5\x2f\xfd)"
    rb"|(?P<zip>PK\x03\x04)|(?P<parquet>PAR1\x15)|(?P<tar>.{257}ustar *\0)",
    re.DOTALL,
)


def undecodable(encoding: str) -> str:
    return (
        f"a NUL or bytes that are not {encoding}; "
        "name the file's encoding with --encoding, such as cp1252 or utf-16-le"
    )


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


def decode_record(record: bytes) -> str | None:
    """The text of some of `utf8_lines`, or None if the file's encoding was not the named one."""
    if b"\0" in record:  # valid UTF-8, but the mark of UTF-16 or of a binary file
        return None
    try:
        return record.decode()
    except UnicodeDecodeError:
        return None


def decode_file(content: bytes, encoding: str) -> str:
    """A whole small file as text with Unix line ends."""
    lines = []
    for number, line in enumerate(b"".join(utf8_chunks([content], encoding)).splitlines(), 1):
        if (text := decode_record(line)) is None:
            raise InputError(f"line {number}: {undecodable(encoding)}.")
        lines.append(text)
    return "\n".join(lines)


def unix_newlines(chunk: bytes) -> bytes:
    return chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in chunk else chunk


def utf8_lines(chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    """The lines of `utf8_chunks`, with their line ends."""
    return chain.from_iterable(map(BytesIO, utf8_chunks(chunks, encoding)))


def utf8_chunks(chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    """Runs of whole lines in UTF-8, without a byte-order mark.

    Bytes that are invalid in `encoding` stay invalid, so that they spoil only their own record.
    """
    rest = iter(chunks) if is_utf8(encoding) else _transcode(chunks, encoding)
    first = next(rest, b"")
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError("the file starts with UTF-16's byte-order mark. Pass --encoding utf-16.")
    if signature := _SIGNATURES.match(first):
        suffix = ".zip or .xlsx" if signature.lastgroup == "zip" else f".{signature.lastgroup}"
        raise InputError(f"the file is not text, and not what its name says. End it in {suffix}.")
    yield first.removeprefix(codecs.BOM_UTF8)
    yield from rest


def _transcode(chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
    # In UTF-16 a chunk that ends at the byte 0x0A need not end at a line end.
    unfinished: list[str] = []
    for chunk in chunks:
        try:
            lines, newline, rest = decoder.decode(chunk).rpartition("\n")
        except UnicodeError:
            raise InputError(f"{undecodable(encoding)}.") from None
        if newline:
            yield "".join([*unfinished, lines, newline]).encode(errors="surrogatepass")
            unfinished.clear()
        unfinished.append(rest)
    if decoder.getstate()[0] not in (b"", b"\n"):  # the caller may have appended that newline
        raise CutShortError(f"the file is truncated: it ends inside a {encoding} character.")
    yield "".join(unfinished).encode(errors="surrogatepass")
