"""Decompressing a file, by its name's suffix."""

import bz2
import lzma
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, RawIOBase
from typing import IO, Any

from isal import igzip, isal_zlib

from wsd.core.errors import CutShortError, InputError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

DAMAGED = "the file is truncated or damaged, or is not what its name says. Copy it again."
_CHUNK_BYTES = 1 << 18  # small enough to stay in the processor's cache
_MAX_LINE_BYTES = 1 << 30
_CODEC_ERRORS: Any = (
    OSError,
    EOFError,
    zlib.error,
    isal_zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
)


def decompress(name: str, file: IO[bytes]) -> Iterator[bytes]:
    """The file's bytes, in chunks that end at a newline or at the file's end."""
    with reporting_damage():
        stream = decompressed(name, file)
        while chunk := stream.read(_CHUNK_BYTES):
            rest = stream.readline(_MAX_LINE_BYTES)
            if len(rest) == _MAX_LINE_BYTES:
                raise InputError("a line is above the limit of 1 GiB. Give each document its own.")
            yield chunk + rest
        # Python's bz2 and lzma stop in silence at a joined stream whose start is damaged.
        if stream is not file and file.read(1):
            raise CutShortError(DAMAGED)


def decompressed(name: str, file: IO[bytes]) -> IO[bytes]:
    openers: dict[str, Any] = {
        "gz": igzip.open,
        "tgz": igzip.open,
        "bz2": bz2.open,
        "xz": lzma.open,
        "zst": _open_zstd,
        "deflate": lambda file: BufferedReader(_Inflated(file)),
    }
    suffix = name.lower().rpartition(".")[2]
    return openers[suffix](file) if suffix in openers else file


@contextmanager
def reporting_damage(*other_errors: type[Exception]) -> Iterator[None]:
    try:
        yield
    except (*_CODEC_ERRORS, *other_errors) as error:
        if getattr(error, "errno", None):  # the disk's fault, which another attempt may not meet
            raise
        raise CutShortError(DAMAGED) from None


def _open_zstd(file: IO[bytes]) -> Any:
    # The largest window, which `zstd --long=31` asks for. Other files take only what they need.
    return zstd.open(file, options={zstd.DecompressionParameter.window_log_max: 31})


class _Inflated(RawIOBase):
    """Hadoop's .deflate: zlib streams, one after another. The standard library has no reader."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._stream = zlib.decompressobj()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            held = self._stream.unused_data if self._stream.eof else self._stream.unconsumed_tail
            data = held or self._file.read(_CHUNK_BYTES)
            if self._stream.eof:
                if not data:
                    return 0
                self._stream = zlib.decompressobj()
            if inflated := self._stream.decompress(data, len(buffer)):
                buffer[: len(inflated)] = inflated
                return len(inflated)
            if not data and not self._stream.eof:
                raise EOFError
