"""Decompressing a file, by its name's suffix."""

import bz2
import zlib
from collections.abc import Iterator
from io import BufferedReader, BytesIO
from typing import Any, BinaryIO

from isal import igzip, isal_zlib

from wsd.errors import InputError

DAMAGED = "the file is truncated or damaged, or is not what its name says. Copy it again."
_CHUNK_BYTES = 1 << 18  # small enough to stay in the processor's cache
_MAX_LINE_BYTES = 1 << 30


def decompress(name: str, file: BinaryIO) -> Iterator[bytes]:
    """The file's bytes, in chunks that end at a newline or at the file's end."""
    try:
        stream = _open(name.lower().rpartition(".")[2], file)
        while chunk := stream.read(_CHUNK_BYTES):
            rest = stream.readline(_MAX_LINE_BYTES)
            if len(rest) == _MAX_LINE_BYTES:
                raise InputError("a line is above the limit of 1 GiB. Give each document its own.")
            yield chunk + rest
    except (OSError, EOFError, zlib.error, isal_zlib.error) as error:  # type: ignore[misc]
        if getattr(error, "errno", None):  # the disk's fault, which another attempt may not meet
            raise
        raise InputError(DAMAGED) from None


def _open(suffix: str, file: BinaryIO) -> Any:
    if suffix == "zst":
        import pyarrow as pa

        return BufferedReader(pa.input_stream(file, compression="zstd"))
    if suffix == "deflate":
        return BytesIO(zlib.decompress(file.read()))
    openers: dict[str, Any] = {"gz": igzip.open, "bz2": bz2.open}
    return openers[suffix](file) if suffix in openers else file
