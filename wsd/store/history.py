"""Deleting what a Delta table keeps of its past: old files, and its log."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from wsd.spark.session import cores, session_settings, spark_session
from wsd.store.tables import Store


def together(*steps: Callable[[], None]) -> None:
    """Most of a small commit is spent on the driver, on one core."""
    with ThreadPoolExecutor() as pool:
        for future in [pool.submit(step) for step in steps]:
            future.result()


def vacuum(store: Store, table: str) -> None:
    """Delete the files that no version of the last seven days needs."""
    with session_settings(_vacuuming()):
        store.alter(table, lambda delta: delta.vacuum())


def erase_history(store: Store, tables: Iterable[str]) -> None:
    """Leave only the present. The log counts too: it quotes predicates, ids and paths."""
    settings = {
        "spark.databricks.delta.retentionDurationCheck.enabled": False,
        "spark.sql.variable.substitute": False,  # a path may hold ${...}
    }
    with session_settings(_vacuuming() | settings):
        together(*(partial(_erase, store, table) for table in filter(store.exists, tables)))


def _vacuuming() -> dict[str, object]:
    # Delta would list the folder with 10,000 tasks.
    return {"spark.sql.sources.parallelPartitionDiscovery.parallelism": cores()}


def _erase(store: Store, table: str) -> None:
    store.alter(table, lambda delta: delta.vacuum(0))
    # A checkpoint replaces the log before it. Delta has no command for one, only this property.
    alter = "ALTER TABLE delta.`{}`".format(f"{store.path}/{table}".replace("`", "``"))
    spark_session().sql(f"{alter} SET TBLPROPERTIES (delta.checkpointInterval = 1)")
    version = store.version(table)
    spark_session().sql(f"{alter} UNSET TBLPROPERTIES (delta.checkpointInterval)")
    log = list(store.files.list(store.log_of(table)))
    if not any(file.inside.startswith(f"{version:020}.checkpoint.") for file in log):
        raise OSError(f"{store}: Delta wrote no checkpoint of {table}. Run the command again.")
    for file in log:
        number = file.inside.lstrip(".").partition(".")[0]
        if number.isdecimal() and int(number) < version:
            store.files.delete(file.path)
