"""Changing a table on a local disk in this process. A commit takes milliseconds, and no JVM."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from deltalake import DeltaTable, WriterProperties, write_deltalake
from deltalake.exceptions import DeltaError

from wsd.spark import sql

# Commits are otherwise made by hard links, which some mounts lack. The store's lock makes it safe.
_STORAGE = {"allow_unsafe_rename": "true"}
_PLAIN_WRITER = 2  # Delta's protocol version for a table without special features
_FILES = WriterProperties(compression="SNAPPY", max_row_group_size=50_000)


@contextmanager
def _with_os_errors() -> Iterator[None]:
    """A full disk is no fault of ours, and needs no traceback."""
    try:
        yield
    except DeltaError as error:
        if "(os error " not in str(error):
            raise
        raise OSError(f"Cannot write to the store: {str(error).rpartition(': ')[2]}") from error


def is_plain(folder: Path) -> bool:
    """A user may have given a table features that only Spark's Delta can keep up."""
    return _opened(folder).protocol().min_writer_version <= _PLAIN_WRITER


@_with_os_errors()
def create(folder: Path, rows: pa.Table, properties: Mapping[str, str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    options = {"storage_options": _STORAGE, "writer_properties": _FILES}
    write_deltalake(folder, rows, configuration=properties, **options)  # type: ignore[call-overload]


@_with_os_errors()
def write(folder: Path, rows: pa.Table, replace: str) -> None:
    """The new rows must meet the predicate `replace` too."""
    table = _opened(folder)
    if replace == sql.NOTHING:
        write_deltalake(table, rows, mode="append", schema_mode="merge", writer_properties=_FILES)
    elif not len(rows):
        table.delete(None if replace == sql.EVERYTHING else replace, _FILES)
    else:
        write_deltalake(
            table,
            rows,
            mode="overwrite",
            predicate=None if replace == sql.EVERYTHING else replace,
            schema_mode="merge",
            writer_properties=_FILES,
        )
    _drop_stale_checksum(folder)


@_with_os_errors()
def compact(folder: Path, merges: bool) -> None:
    table = _opened(folder)
    if merges:
        table.optimize.compact(writer_properties=_FILES)
    for name in table.vacuum(dry_run=False, full=True):
        (folder / f".{name}.crc").unlink(missing_ok=True)
    _drop_stale_checksum(folder)


def _opened(folder: Path) -> DeltaTable:
    return DeltaTable(folder, storage_options=_STORAGE)


def _drop_stale_checksum(folder: Path) -> None:
    """Hadoop keeps one beside each file, and this is the one file that a commit may rewrite."""
    (folder / "_delta_log/._last_checkpoint.crc").unlink(missing_ok=True)
