"""Tables and views that a user names in Spark's catalog."""

from typing import NamedTuple

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from wsd.core.errors import InputError
from wsd.core.table_names import TABLE, name_parts, quoted, written
from wsd.system.files import qualify
from wsd.system.session import classic_session, session_settings

AS_WRITTEN = {"spark.sql.variable.substitute": False}  # a name or a path may hold ${...}


class Named(NamedTuple):
    path: str  # the folder of a Delta table. For any other, `TABLE` and its full name.
    comment: str | None


def run_sql(statement: str) -> DataFrame:
    with session_settings(AS_WRITTEN):
        return classic_session().sql(statement)


def has_metastore() -> bool:
    return classic_session().conf.get("spark.sql.catalogImplementation") != "in-memory"


def look_up(parts: list[str]) -> Named | None:
    """However a table is spelled, it gets the same path, and so is labelled only once."""
    catalog, name = classic_session().catalog, quoted(*parts)
    with session_settings(AS_WRITTEN):
        try:
            if not catalog.tableExists(name):
                return None
        except AnalysisException:  # its catalog or its database is missing
            return None
        table = catalog.getTable(name)
    details = {row[0]: row[1] for row in run_sql(f"DESCRIBE TABLE EXTENDED {name}").collect()}
    if table.tableType not in ("VIEW", "TEMPORARY") and details.get("Provider") == "delta":
        [detail] = run_sql(f"DESCRIBE DETAIL {name}").collect()
        return Named(qualify(detail.location), table.description)
    full = [part for part in (table.catalog, *(table.namespace or ()), table.name) if part]
    is_own = table.catalog in (None, "spark_catalog")  # that one ignores case
    path = written([part.lower() for part in full] if is_own else full)
    return Named(TABLE + path, table.description)


def find_table(path: str) -> str | None:
    found = look_up(name_parts(path.removeprefix(TABLE)))
    return found.path if found else None


def open_table(path: str) -> DataFrame:
    try:
        with session_settings(AS_WRITTEN):
            return classic_session().table(quoted(*name_parts(path.removeprefix(TABLE))))
    except AnalysisException as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"Spark cannot open {path}: {cause}") from None


def size_and_stamp(path: str) -> tuple[int, str]:
    """Only its rows can tell whether a view has changed. Their order does not count."""
    row = F.to_json(F.struct("*"), {"timestampFormat": "yyyyMMddHHmmssSSSSSS"})
    sums = F.sum(F.octet_length("row")), F.sum(F.xxhash64("row").cast("decimal(38, 0)"))
    [(size, hashes)] = open_table(path).select(row.alias("row")).agg(*sums).collect()
    return size or 0, f"{size} {hashes}"
