"""A store: a folder of Delta tables. Spark writes them; small local ones are read without it."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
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
        log = f"{self.path}/{table}/_delta_log"
        return any(
            self.files.exists(f"{log}/{name}") for name in (f"{0:020}.json", "_last_checkpoint")
        )

    def frame(self, table: str) -> "DataFrame":
        """The table as it is now. Unpinned, a frame would also show later commits."""
        from wsd.spark.session import spark_session

        commits = self.files.list(f"{self.path}/{table}/_delta_log")
        version = max(int(name[:-5]) for *_, name in commits if re.fullmatch(r"\d+\.json", name))
        reader = spark_session().read.format("delta").option("versionAsOf", version)
        return reader.load(f"{self.path}/{table}")

    def read(
        self, table: str, schema: pa.Schema, where: Mapping[str, Sequence[Any]] | None = None
    ) -> pa.Table:
        """A small table, or the rows whose columns have these values."""
        if not self.exists(table):
            return schema.empty_table()
        if self.folder is None:
            frame = self.frame(table)
            for column, values in (where or {}).items():
                frame = frame.where(sql.is_in(f"string({column})", map(str, values)))
            return frame.select(*schema.names).toArrow().cast(schema)
        return self._read_local(table, schema, where or {})

    def _read_local(self, table: str, schema: pa.Schema, where: Mapping[str, Any]) -> pa.Table:
        import pyarrow.compute as pc

        parts = [schema.empty_table()]
        for batch in self.local_batches(table, schema.names):
            for column, values in where.items():
                batch = batch.filter(pc.is_in(batch[column], pa.array(values, batch[column].type)))
            parts.append(pa.table(batch).select(schema.names).cast(schema))
        return pa.concat_tables(parts)

    def local_batches(self, table: str, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        """Read with no JVM. A file that is older than a column comes without that column."""
        import pyarrow.parquet as pq
        from deltalake import DeltaTable

        assert self.folder
        # Our tables have neither partitions nor deletion vectors, so their files are all there is.
        for uri in DeltaTable(self.folder / table).file_uris():
            file = pq.ParquetFile(self.folder / table / os.path.basename(uri))
            yield from file.iter_batches(columns=columns)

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

    def alter(self, table: str, change: Callable[[Any], object]) -> None:
        """Apply a change to the table's `DeltaTable`, if it exists."""
        from delta import DeltaTable

        from wsd.spark.session import spark_session

        if self.exists(table):
            change(DeltaTable.forPath(spark_session(), f"{self.path}/{table}"))
