"""What is done to one table: writing and deleting rows, and tidying or erasing its past."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from contextvars import copy_context
from typing import NamedTuple

import pyarrow as pa
from pyspark.sql import DataFrame

from wsd.core.errors import InputError
from wsd.core.table_names import quoted
from wsd.spark import sql
from wsd.spark.frames import frame_of
from wsd.store import local_delta
from wsd.store.store import Store
from wsd.store.tables import TableSpec
from wsd.system.catalog import AS_WRITTEN
from wsd.system.compat import setting_names, to_arrow
from wsd.system.executors import require_shared
from wsd.system.hadoop import has_class
from wsd.system.jars import delta_package
from wsd.system.session import DELTA_SETTINGS, cores, session_settings, spark_session

_FEW_ROWS = 100_000
_TABLE_DEFAULTS = "spark.databricks.delta.properties.defaults."
_PROPERTIES = {
    # Other readers cannot all handle deletion vectors, and they would keep removed text on disk.
    "delta.enableDeletionVectors": "false",
    # Statistics are copied into the log, so they must not cover the columns that hold text.
    "delta.dataSkippingNumIndexedCols": "2",
}


class Write(NamedTuple):
    """Rows to add, and a predicate for the old ones that go in the same commit.

    Rows that the driver holds must meet that predicate too, unless it is `NOTHING`.
    """

    table: TableSpec
    rows: DataFrame | pa.Table | list[dict]
    replace: str = sql.NOTHING

    def fetched_if_few(self, store: Store, occurrences: int) -> "Write":
        """Loading Delta into a JVM takes longer than bringing so few rows to the driver."""
        is_plain = self.replace in (sql.NOTHING, sql.EVERYTHING) and occurrences <= _FEW_ROWS
        if isinstance(self.rows, DataFrame) and is_plain and is_changed_here(store, self.table):
            return self._replace(rows=to_arrow(self.rows))
        return self


def require_delta() -> None:
    if not has_class("org.apache.spark.sql.delta.DeltaLog"):
        raise InputError(f"Spark has no Delta. Give spark-submit `--packages {delta_package()}`.")
    conf = spark_session().conf
    if any(conf.get(key, None) in (None, "builtin") for key in DELTA_SETTINGS):
        needed = " and ".join(f"{key}={value}" for key, value in DELTA_SETTINGS.items())
        raise InputError(f"This Spark session is not set up for Delta. Create it with {needed}.")


def require_writer(store: Store) -> None:
    """An executor that does not share the store would write the tables' files to its own disk."""
    require_delta()
    require_shared(store.path, "store")


def delta_settings(store: Store) -> AbstractContextManager[None]:
    """The session settings under which Spark must change a table."""
    require_writer(store)
    # Table defaults such as column mapping would keep other programs from reading the store.
    defaults = (key for key in setting_names(spark_session()) if key.startswith(_TABLE_DEFAULTS))
    settings = {
        # A commit also adds rows, such as a new shard's, that are outside what it replaces.
        "spark.databricks.delta.replaceWhere.constraintCheck.enabled": False,
        "spark.databricks.delta.retentionDurationCheck.enabled": False,
        # VACUUM would list the folder with 10,000 tasks.
        "spark.sql.sources.parallelPartitionDiscovery.parallelism": cores(),
    }
    return session_settings(dict.fromkeys(defaults) | settings | AS_WRITTEN)


def together(steps: Iterable[Callable[[], None]]) -> None:
    """Most of a small commit is spent on the driver, on one core."""
    with ThreadPoolExecutor() as pool:
        for future in [pool.submit(copy_context().run, step) for step in steps]:
            future.result()


def is_changed_here(store: Store, table: TableSpec, occurrences: int = 0) -> bool:
    """Whether that needs no Spark, given how many occurrences the change concerns."""
    if not store.queries_here(occurrences):
        return False
    return not store.exists(table) or local_delta.is_plain(store.folder_of(table))


def needs_spark(store: Store, one: Write) -> bool:
    return isinstance(one.rows, DataFrame) or not is_changed_here(store, one.table)


def write(store: Store, *writes: Write) -> None:
    """A commit for each that changes anything, in this order."""
    for one in writes:
        table, rows, replace = one
        exists = store.exists(table)
        if isinstance(rows, list):
            rows = pa.Table.from_pylist(rows, table.schema)
        if isinstance(rows, DataFrame):
            _write_on_spark(store, table, rows, replace)
        elif exists and replace == sql.NOTHING and not len(rows):
            continue
        elif needs_spark(store, one):
            _write_on_spark(store, table, frame_of(rows), replace)
        elif exists:
            local_delta.write(store.folder_of(table), rows, replace)
        else:
            local_delta.create(store.folder_of(table), rows, _PROPERTIES)


def _write_on_spark(store: Store, table: TableSpec, rows: DataFrame, replace: str) -> None:
    writer = rows.write.format("delta").option("mergeSchema", True).mode("append")
    if not store.exists(table):
        writer = writer.options(**_PROPERTIES)
    elif replace == sql.EVERYTHING:
        writer = writer.mode("overwrite")
    elif replace != sql.NOTHING:
        writer = writer.mode("overwrite").option("replaceWhere", replace)
    writer.save(store.path_of(table))


def delete(store: Store, table: TableSpec, rows: str) -> None:
    spark_session().sql(f"DELETE FROM {_name(store, table)} WHERE {rows}")


def compact(store: Store, table: TableSpec, occurrences: int) -> None:
    """Merge small files, and delete those that no version of the last seven days needs."""
    if is_changed_here(store, table, occurrences):
        local_delta.compact(store.folder_of(table), table.is_merged)
        return
    with delta_settings(store):
        if table.is_merged:
            spark_session().sql(f"OPTIMIZE {_name(store, table)}")
        spark_session().sql(f"VACUUM {_name(store, table)}")


def erase_history(store: Store, table: TableSpec) -> None:
    """Leave only the present. The log counts too: it quotes predicates, ids and paths."""
    spark_session().sql(f"VACUUM {_name(store, table)} RETAIN 0 HOURS")
    # A checkpoint replaces the log before it. Delta has no command for one, only this property.
    alter = f"ALTER TABLE {_name(store, table)}"
    spark_session().sql(f"{alter} SET TBLPROPERTIES (delta.checkpointInterval = 1)")
    version = store.version(table)
    spark_session().sql(f"{alter} UNSET TBLPROPERTIES (delta.checkpointInterval)")
    log = store.log_of(table)
    if not any(file.inside.startswith(f"{version:020}.checkpoint.") for file in log):
        raise OSError(f"{store}: Delta wrote no checkpoint of {table.name}. Run the command again.")
    for file in log:
        number = file.inside.lstrip(".").partition(".")[0]
        if number.isdecimal() and int(number) < version:
            store.files.delete(file.path)


def _name(store: Store, table: TableSpec) -> str:
    return f"delta.{quoted(store.path_of(table))}"
