"""A store: a folder of Delta tables. Spark writes them; small local ones are read without it."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from wsd import sql
from wsd.errors import InputError
from wsd.files import file_system, local_path, qualify, shown

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

TABLES = ("occurrences", "labels", "rules", "models", "shards", "rejects", "runs")
VECTORS = "vectors"  # only in a store that has used an encoder

_PROPERTIES = {
    # Other readers cannot all handle deletion vectors, and they would keep removed text on disk.
    "delta.enableDeletionVectors": "false",
    # Statistics are copied into the log, so they must not cover the columns that hold text.
    "delta.dataSkippingNumIndexedCols": "2",
}


class Store:
    def __init__(self, path: str) -> None:
        self.path = qualify(path)
        self.files = file_system(self.path)
        self.folder = local_path(self.path)
        if self.folder and self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self}: the store must be a folder, but this is a file.")

    def __str__(self) -> str:
        return shown(self.path)

    def exists(self, table: str) -> bool:
        # A run that was killed in its first commit leaves a log folder with no commit in it.
        signs = f"{0:020}.json", "_last_checkpoint"
        return any(self.files.exists(f"{self.log_of(table)}/{name}") for name in signs)

    def log_of(self, table: str) -> str:
        return f"{self.path}/{table}/_delta_log"

    def version(self, table: str) -> int:
        commits = self.files.list(self.log_of(table))
        return max(int(name[:-5]) for *_, name in commits if re.fullmatch(r"\d+\.json", name))

    def frame(self, table: str) -> "DataFrame":
        """The table as it is now. Unpinned, a frame would also show later commits."""
        from wsd.spark.session import spark_session

        reader = spark_session().read.format("delta").option("versionAsOf", self.version(table))
        return reader.load(f"{self.path}/{table}")

    def read(self, table: str, schema: pa.Schema, where: str = sql.EVERYTHING) -> pa.Table:
        """A small table, or some rows of one. A column that it lacks is null."""
        if not self.exists(table):
            return schema.empty_table()
        if self.folder:
            rows = self.scan(table, schema.names, where).read_all()
        else:
            frame = self.frame(table).where(where)
            rows = frame.select(*(one for one in schema.names if one in frame.columns)).toArrow()
        for name in set(schema.names) - set(rows.column_names):
            rows = rows.append_column(name, pa.nulls(len(rows)))
        return rows.select(schema.names).cast(schema)

    def scan(
        self, table: str, columns: Sequence[str], where: str = sql.EVERYTHING
    ) -> pa.RecordBatchReader:
        """Those of the columns that a local table has, read with no JVM."""
        from deltalake import DeltaTable

        assert self.folder
        delta = DeltaTable(self.folder / table)
        present = [field.name for field in delta.schema().fields if field.name in columns]
        reader = pa.RecordBatchReader.from_stream(delta.scan(present, where))
        # Few of Arrow's functions take the views of strings that come from there.
        plain = [
            one.with_type(pa.string()) if one.type == pa.string_view() else one
            for one in reader.schema
        ]
        return reader.cast(pa.schema(plain))

    def write(self, table: str, rows: "DataFrame", *, replace: str = sql.NOTHING) -> None:
        """Add the rows and remove the old ones that match `replace`, in one commit."""
        writer = rows.write.format("delta").option("mergeSchema", True)
        if not self.exists(table):
            writer = writer.options(**_PROPERTIES).mode("append")
        elif replace == sql.NOTHING:
            writer = writer.mode("append")
        elif replace == sql.EVERYTHING:
            writer = writer.mode("overwrite")
        else:
            writer = writer.mode("overwrite").option("replaceWhere", replace)
        writer.save(f"{self.path}/{table}")

    def delete(self, table: str, rows: str) -> None:
        self.alter(table, lambda delta: delta.delete(rows))

    def alter(self, table: str, change: Callable[[Any], object]) -> None:
        """Apply a change to the table's `DeltaTable`, if it exists."""
        from delta import DeltaTable

        from wsd.spark.session import spark_session

        if self.exists(table):
            change(DeltaTable.forPath(spark_session(), f"{self.path}/{table}"))
