"""Boil a large table down to a small one: here if the store is local, else on the executors."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa

from wsd.store.tables import Store


class Fold(NamedTuple):
    columns: Sequence[str]  # those to read
    schema: pa.Schema  # of the result
    prepare: Callable[[pa.Table], pa.Table]  # from rows of the table to rows of the result
    shrink: Callable[[pa.Table], pa.Table]  # may be given its own results, in any order

    def over_rows(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        parts = (self.prepare(pa.table(batch)) for batch in batches)
        return self.over_results(parts)

    def over_results(self, parts: Iterable[pa.Table | pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        result = self.schema.empty_table()
        for part in filter(len, parts):
            both = [result, pa.table(part).select(self.schema.names).cast(self.schema)]
            result = self.shrink(pa.concat_tables(both))
        yield from result.to_batches()


def fold(store: Store, table: str, how: Fold) -> pa.Table:
    if not store.exists(table):
        return how.schema.empty_table()
    if store.folder:
        batches = how.over_rows(store.scan(table, how.columns))
        return pa.Table.from_batches(batches, how.schema)

    from wsd.spark.frames import column_named, spark_schema

    schema = spark_schema(how.schema)
    rows = store.frame(table).select(*map(column_named, how.columns))
    results = rows.mapInArrow(how.over_rows, schema).repartition(1)
    return results.mapInArrow(how.over_results, schema).toArrow().cast(how.schema)


def columns_of(store: Store, table: str) -> list[str]:
    from deltalake import DeltaTable

    if not store.exists(table):
        return []
    if store.folder is None:
        return store.frame(table).columns
    return [field.name for field in DeltaTable(store.folder / table).schema().fields]
