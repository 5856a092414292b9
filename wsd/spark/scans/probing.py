"""What the driver learns from the first and last bytes of a shard, before Spark reads it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum, auto
from io import SEEK_END, SEEK_SET, BytesIO, RawIOBase
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq
from py4j.protocol import Py4JJavaError

from wsd.core.errors import CutShortError, InputError
from wsd.readers.corpus.parquet import column_tree, open_parquet
from wsd.readers.corpus.path_values import path_values
from wsd.readers.corpus.shards import Shard
from wsd.readers.files.compression import DAMAGED, decompressed, reporting_damage
from wsd.readers.files.names import is_archive, is_compressed
from wsd.readers.tables.columns import find_field
from wsd.readers.tables.json_values import is_beyond_lines
from wsd.spark.scans.pieces import GONE
from wsd.system.compat import reads_zstd
from wsd.system.files import file_system
from wsd.system.session import spark_session

_HADOOP_CODECS = (".gz", ".bz2", ".zst", ".deflate")
_PEEK_BYTES = 1 << 12
_READ_BYTES = 1 << 16
_BZIP2_END = 0x177245385090

Found = TypeVar("Found")


class Lines(Enum):
    """Whether and how Hadoop's line reader can read a file."""

    NONE = auto()
    TEXT = auto()  # lines that must be read in order
    RECORDS = auto()  # lines that the format may let us read apart


def probed(
    shards: Sequence[Shard], probe: Callable[[Shard], Found]
) -> tuple[dict[str, Found], dict[str, InputError]]:
    """By source, what the probe found, and why it failed."""
    found, failures = {}, {}
    for shard in shards:
        try:
            found[shard.source] = probe(shard)
        except InputError as error:
            failures[shard.source] = error
    return found, failures


def lines_for_hadoop(shard: Shard) -> Lines:
    """Raises for the damage that Hadoop would pass over in silence."""
    name = shard.source
    is_foreign = is_compressed(name) and not name.endswith(_HADOOP_CODECS)
    if is_foreign or is_archive(name) or shard.format == "xlsx":
        return Lines.NONE
    file: Any = _ShardFile(shard)
    with reporting_damage():
        beginning = decompressed(name, file).read(_PEEK_BYTES)
    if name.endswith(".bz2") and not _ends_like_bzip2(file):
        raise CutShortError(DAMAGED)
    if name.endswith(".zst") and (_has_long_window(file) or not reads_zstd(spark_session())):
        return Lines.NONE
    if shard.format == "jsonl" and is_beyond_lines(beginning):
        return Lines.TEXT if b"\n" in beginning.strip() else Lines.NONE
    return Lines.RECORDS


def footer_of(shard: Shard) -> pq.ParquetFile:
    file: Any = _ShardFile(shard)
    return open_parquet(file)


def shared_columns(shards: Sequence[Shard]) -> tuple[str, ...]:
    """The carried columns that some Parquet shard has. Those written before it may lack them."""
    options = shards[0].options
    missing = set(options.carry)
    for shard in reversed(shards):
        with suppress(InputError):
            if missing := missing - set(path_values(shard.path, options).partitions):
                columns = column_tree(footer_of(shard).schema_arrow)
                missing = {name for name in missing if not find_field(columns, name)}
        if not missing:
            break
    return tuple(name for name in options.carry if name not in missing)


def _ends_like_bzip2(file: "_ShardFile") -> bool:
    """The closing mark is followed by a checksum of 32 bits, and up to 7 bits of padding."""
    file.seek(-11, SEEK_END)
    ending = int.from_bytes(file.read(11))
    return any((ending >> (32 + padding)) % (1 << 48) == _BZIP2_END for padding in range(8))


def _has_long_window(file: "_ShardFile") -> bool:
    """Arrow has zstd's default limit on the window, as Hadoop does."""
    file.seek(0)
    try:
        pa.input_stream(BytesIO(file.read(_READ_BYTES)), compression="zstd").read(1)
    except OSError as error:
        return "too much memory" in str(error)
    return False


class _ShardFile(RawIOBase):
    """A shard on any file system, of which only the parts that are read are fetched."""

    def __init__(self, shard: Shard) -> None:
        self._shard, self._system = shard, file_system(shard.path)
        self._position = self._start = 0
        self._fetched = b""

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = SEEK_SET) -> int:
        self._position = max((0, self._position, self._shard.size)[whence] + offset, 0)
        return self._position

    def readinto(self, buffer: Any) -> int:
        length = min(len(buffer), self._shard.size - self._position)
        if length <= 0:
            return 0
        if not self._start <= self._position <= self._start + len(self._fetched) - length:
            self._start, self._fetched = self._position, self._fetch(max(length, _READ_BYTES))
        part = self._fetched[self._position - self._start :][:length]
        buffer[: len(part)] = part
        self._position += len(part)
        return len(part)

    def _fetch(self, length: int) -> bytes:
        path = self._shard.path
        try:
            return self._system.read_part(path, self._position, length)
        except (OSError, Py4JJavaError) as error:
            if not self._system.exists(path):
                raise CutShortError(GONE) from None
            cause = error.strerror if isinstance(error, OSError) else error.java_exception
            raise InputError(f"cannot be read: {cause}.") from None
