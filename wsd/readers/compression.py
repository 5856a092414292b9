"""Decompressing a file that is held in memory, by its name's suffix."""

import bz2
import zlib
from collections.abc import Iterator
from io import BufferedReader, BytesIO
from typing import Any

from isal import igzip, isal_zlib

from wsd.errors import InputError

DAMAGED = "the file is truncated or damaged, or is not what its name says. Copy it again."
_CHUNK_BYTES = 1 << 18  # small enough to stay in the processor's cache


def decompress(name: str, content: bytes) -> Iterator[bytes]:
    """The file's bytes, in chunks that end at a newline or at the file's end."""
    try:
        stream = _open(name.lower().rpartition(".")[2], content)
        while chunk := stream.read(_CHUNK_BYTES):
            yield chunk + stream.readline()
    except (OSError, EOFError, zlib.error, isal_zlib.error):  # type: ignore[misc]
        raise InputError(DAMAGED) from None


def _open(suffix: str, content: bytes) -> Any:
    if suffix == "zst":
        import pyarrow as pa

        return BufferedReader(pa.input_stream(pa.py_buffer(content), compression="zstd"))
    if suffix == "deflate":
        return BytesIO(zlib.decompress(content))
    openers: dict[str, Any] = {"gz": igzip.open, "bz2": bz2.open}
    return openers[suffix](BytesIO(content)) if suffix in openers else BytesIO(content)
