"""A store: a folder of Delta tables. Anyone may read it, and a `Writer` changes it."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from wsd.core.errors import InputError
from wsd.core.records import File
from wsd.spark import sql
from wsd.store import locks
from wsd.store.access import Finish, Fold, LocalAccess, SparkAccess, filled
from wsd.store.tables import TableSpec
from wsd.system.files import file_system, local_path, qualify, shown

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

_MOST_IN_MEMORY = 1_000_000  # occurrences, for a query that joins and sorts them


class Store:
    def __init__(self, path: str) -> None:
        self.path = qualify(path)
        self.files = file_system(self.path)
        self.on_spark = SparkAccess(self.frame)
        self.access: LocalAccess | SparkAccess
        self.locked: Callable[[], AbstractContextManager[locks.Check]]
        if not (folder := local_path(self.path)):
            self.access, self.locked = self.on_spark, partial(locks.leased, self.path)
        elif folder.is_dir() or not folder.exists():
            self.access, self.locked = LocalAccess(folder), partial(locks.locked, folder)
        else:
            raise InputError(f"{self}: the store must be a folder, but this is a file.")

    def __str__(self) -> str:
        return shown(self.path)

    def path_of(self, table: TableSpec) -> str:
        return f"{self.path}/{table.name}"

    def folder_of(self, table: TableSpec) -> Path:
        """In a local store."""
        return Path(shown(self.path_of(table)))

    def exists(self, table: TableSpec) -> bool:
        # A run that was killed in its first commit leaves a log folder with no commit in it.
        signs = f"{0:020}.json", "_last_checkpoint"
        return any(self.files.exists(f"{self.path_of(table)}/_delta_log/{one}") for one in signs)

    def log_of(self, table: TableSpec) -> list[File]:
        return list(self.files.list(f"{self.path_of(table)}/_delta_log"))

    def version(self, table: TableSpec) -> int:
        names = (file.inside for file in self.log_of(table))
        return max(int(name[:-5]) for name in names if re.fullmatch(r"\d+\.json", name))

    def frame(self, table: TableSpec) -> "DataFrame":
        """The table as it is now. Unpinned, a frame would also show later commits."""
        from wsd.system.session import spark_session

        reader = spark_session().read.format("delta").option("versionAsOf", self.version(table))
        return reader.load(self.path_of(table))

    def columns(self, table: TableSpec) -> list[str]:
        return self.access.columns(table) if self.exists(table) else []

    def read(self, table: TableSpec, where: str = sql.EVERYTHING) -> pa.Table:
        """A small table, or some rows of one. A column that it lacks is null."""
        if not self.exists(table):
            return table.schema.empty_table()
        rows = filled(self.access.read(table, table.schema.names, where), table.schema)
        return rows.select(table.schema.names).cast(table.schema)

    def fold(self, table: TableSpec, how: Fold) -> pa.Table:
        return self.access.fold(table, how) if self.exists(table) else how.schema.empty_table()

    def queries_here(self, size: int) -> bool:
        """Whether a query over so many occurrences needs no Spark."""
        return isinstance(self.access, LocalAccess) and size <= _MOST_IN_MEMORY

    def query(
        self, texts: Sequence[str], size: int, schema: pa.Schema, finish: Finish
    ) -> Iterator[pa.RecordBatch]:
        """The rows of each SQL query over `{labels}` and `{occurrences}`, a batch at a time.

        `size` is the most occurrences that one takes, and `finish` gives each batch the `schema`.
        """
        if self.queries_here(size) and isinstance(self.access, LocalAccess):
            yield from self.access.query(texts, finish)
        else:
            for text in texts:
                yield from self.on_spark.query(text, size, schema, finish)
