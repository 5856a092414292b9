"""A store's tables in Spark's catalog, so that SQL finds them by name."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.errors import AnalysisException

from wsd.core.errors import InputError
from wsd.core.table_names import name_parts, quoted
from wsd.store import tables
from wsd.store.delta import delta_settings
from wsd.store.queries import labels_in_context
from wsd.store.store import Store
from wsd.system.catalog import look_up, run_sql
from wsd.system.session import spark_session

VIEW = "labels_in_context"
_OURS = "The labels of spark-wsd, each with the text before and after it"


@contextmanager
def registered(store: Store, database: str | None) -> Iterator[None]:
    """Around a run. A name that is taken stops it before it begins."""
    if not database:
        yield
        return
    parts = name_parts(database)
    missing = _unregistered(store, parts)
    try:
        run_sql(f"CREATE DATABASE IF NOT EXISTS {quoted(*parts)}")
    except AnalysisException as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"Spark cannot create the database {database}: {cause}") from None
    yield
    with delta_settings():
        for table in filter(store.exists, missing):
            name = quoted(*parts, table.name)
            spark_session().catalog.createTable(name, store.path_of(table), "delta")
        if store.exists(tables.LABELS) and store.exists(tables.OCCURRENCES):
            # Made anew each time, since the labels may have got more carried columns.
            names = (quoted(*parts, one.name) for one in (tables.LABELS, tables.OCCURRENCES))
            query = labels_in_context(store.columns(tables.LABELS), *names)
            run_sql(f"CREATE OR REPLACE VIEW {quoted(*parts, VIEW)} COMMENT '{_OURS}' AS {query}")


def _unregistered(store: Store, database: list[str]) -> list[tables.TableSpec]:
    found = {table: look_up([*database, table.name]) for table in tables.ALL}
    taken = [table.name for table, one in found.items() if one and one.path != store.path_of(table)]
    if (view := look_up([*database, VIEW])) and view.comment != _OURS:
        taken.append(VIEW)
    if taken:
        raise InputError(
            f"The database {'.'.join(database)} already has {', '.join(taken)}, and not from "
            f"{store}. Name another database, or drop what it has. Nothing was changed."
        )
    return [table for table, one in found.items() if not one]
