"""The two ways to read a table: in this process if the store is local, and otherwise by Spark."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pyarrow as pa

from wsd.spark import sql
from wsd.store.tables import LABELS, OCCURRENCES, TableSpec

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


_ROWS_PER_BATCH = 65_536
_ROWS_PER_FETCH = 100_000  # the driver holds one partition of a query's result at a time
_QUERIED = LABELS, OCCURRENCES
UNCARRIED = [name for name in OCCURRENCES.schema.names if name != "carried"]  # maps are slow

Finish = Callable[[pa.RecordBatch], pa.RecordBatch]


def filled(rows: pa.Table, columns: pa.Schema) -> pa.Table:
    """With nulls for those that it lacks, as a table of an earlier store format may."""
    for field in columns:
        if field.name not in rows.column_names:
            rows = rows.append_column(field, pa.nulls(len(rows), field.type))
    return rows


class Fold(NamedTuple):
    """How to boil a large table down to a small one."""

    columns: Sequence[str]  # those to read, if the table has them
    schema: pa.Schema  # of the result
    prepare: Callable[[pa.Table], pa.Table]  # from rows of the table to rows of the result
    shrink: Callable[[pa.Table], pa.Table]  # may be given its own results, in any order

    def over_rows(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return self.over_results(self.prepare(pa.table(batch)) for batch in batches)

    def over_results(self, parts: Iterable[pa.Table | pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        result = self.schema.empty_table()
        for part in filter(len, parts):
            both = [result, pa.table(part).select(self.schema.names).cast(self.schema)]
            result = self.shrink(pa.concat_tables(both))
        yield from result.to_batches()


class LocalAccess:
    """It starts no JVM, which saves seconds per table."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def columns(self, table: TableSpec) -> list[str]:
        return [field.name for field in self._open(table).schema().fields]

    def read(self, table: TableSpec, columns: Sequence[str], where: str) -> pa.Table:
        return self.batches(table, columns, where).read_all()

    def fold(self, table: TableSpec, how: Fold) -> pa.Table:
        batches = self.batches(table, how.columns, sql.EVERYTHING)
        return pa.Table.from_batches(how.over_rows(batches), how.schema)

    def batches(self, table: TableSpec, columns: Sequence[str], where: str) -> pa.RecordBatchReader:
        delta = self._open(table)
        present = [field.name for field in delta.schema().fields if field.name in columns]
        scan = delta.scan(present, where, {"datafusion.execution.batch_size": _ROWS_PER_BATCH})
        reader = pa.RecordBatchReader.from_stream(scan)
        # Few of Arrow's functions take the views of strings that come from there.
        plain = [
            one.with_type(pa.string()) if one.type == pa.string_view() else one
            for one in reader.schema
        ]
        return reader.cast(pa.schema(plain))

    def query(self, texts: Sequence[str], finish: Finish) -> Iterator[pa.RecordBatch]:
        """All of them see the same commit, whatever a run writes meanwhile."""
        from deltalake import QueryBuilder

        engine = QueryBuilder()
        for table in _QUERIED:
            engine = engine.register(table.name, self._open(table))
        for text in texts:
            rows = engine.execute(text.format(**{table.name: table.name for table in _QUERIED}))
            yield from map(finish, pa.RecordBatchReader.from_stream(rows))

    def _open(self, table: TableSpec) -> Any:
        from deltalake import DeltaTable

        return DeltaTable(self._folder / table.name)


class SparkAccess:
    def __init__(self, frame: Callable[[TableSpec], "DataFrame"]) -> None:
        self._frame = frame

    def columns(self, table: TableSpec) -> list[str]:
        return self._frame(table).columns

    def read(self, table: TableSpec, columns: Sequence[str], where: str) -> pa.Table:
        from wsd.system.compat import to_arrow

        rows = self._frame(table).where(where)
        return to_arrow(rows.select(*(name for name in columns if name in rows.columns)))

    def fold(self, table: TableSpec, how: Fold) -> pa.Table:
        from wsd.spark.frames import column_named, spark_schema
        from wsd.system.compat import to_arrow

        schema = spark_schema(how.schema)
        rows = self._frame(table)
        rows = rows.select(*(column_named(name) for name in how.columns if name in rows.columns))
        results = rows.mapInArrow(how.over_rows, schema).repartition(1)
        return to_arrow(results.mapInArrow(how.over_results, schema)).cast(how.schema)

    def frame_of(self, query: str) -> "DataFrame":
        frames: dict[str, Any] = {table.name: self._frame(table) for table in _QUERIED}
        return frames[LABELS.name].sparkSession.sql(query, **frames)

    def query(
        self, text: str, size: int, schema: pa.Schema, finish: Finish
    ) -> Iterator[pa.RecordBatch]:
        from wsd.system.session import cores, session_settings

        def packed(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                yield pa.record_batch({"batch": [finish(batch).serialize().to_pybytes()]})

        partitions = max(size // _ROWS_PER_FETCH, cores())
        settings = {
            "spark.sql.shuffle.partitions": partitions,
            "spark.sql.adaptive.coalescePartitions.enabled": False,
        }
        with session_settings(settings):
            rows = self.frame_of(text).mapInArrow(packed, "batch binary")
            for row in rows.toLocalIterator(prefetchPartitions=True):
                yield pa.ipc.read_record_batch(pa.py_buffer(row.batch), schema)
