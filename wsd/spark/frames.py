"""Small things that the Spark jobs share."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import reduce

import pyarrow as pa
from py4j.protocol import Py4JError
from pyspark import StorageLevel
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from wsd.core.table_names import quoted
from wsd.system.compat import Batches, from_arrow, per_group, to_arrow
from wsd.system.session import cores, spark_session
from wsd.text.analysis import SUPPLIED, Analysis
from wsd.text.occurrences import TEXT_ORDER

ROWS_PER_BLOCK = 20_000
MANY_TARGETS = 50
_ROWS_PER_TASK = 100_000
_TASKS_PER_CORE = 3  # targets differ in size


def spark_schema(schema: pa.Schema) -> StructType:
    return from_arrow_schema(schema)


def frame_of(table: pa.Table) -> DataFrame:
    """A table of the driver's, as one partition unless it is large."""
    frame = from_arrow(spark_session(), table.combine_chunks())
    return frame.coalesce(1 + len(table) // (2 * _ROWS_PER_TASK))


def union(frames: Iterable[DataFrame]) -> DataFrame:
    return reduce(lambda first, second: first.unionByName(second), frames)


def cached(frame: DataFrame) -> DataFrame:
    """Keeps the lineage, so that what a lost executor held is computed again."""
    return frame.persist(StorageLevel.MEMORY_AND_DISK)


def release(*frames: DataFrame) -> None:
    with suppress(
        Py4JError, ConnectionError
    ):  # if Spark has died, the error that says why is on its way
        for frame in reversed(frames):
            frame.unpersist()


def column_named(name: str) -> Column:
    """A user's column, whose name may have dots or backticks."""
    return F.col(quoted(name))


def carried_values() -> Column:
    """The `carried` column of occurrences, as a map."""
    return F.from_json("carried", "map<string, string>")


def tasks_for(rows: int) -> int:
    return cores() * (1 + rows // (_ROWS_PER_TASK * cores()))


def spread(occurrences: DataFrame, rows: int, targets: int) -> DataFrame:
    """Spread documents evenly over tasks.

    Work is done per target and task, so with many targets each task gets only a range of them.
    Finding even ranges costs one more pass.
    """
    if targets > MANY_TARGETS:
        return occurrences.repartitionByRange(tasks_for(rows), "target", "text_hash")
    return occurrences.repartition(tasks_for(rows), "text_hash")


def work_per_target(
    rows: DataFrame, work: Callable[[str, Batches], Batches], schema: str
) -> pa.Table:
    """For much work on few rows, which Spark would otherwise put into one task."""
    return to_arrow(per_group(rows, ["target"], work, schema, _TASKS_PER_CORE * cores()))


def by_document(occurrences: DataFrame, rows: int, targets: int = 1) -> DataFrame:
    """Bring each document's occurrences of a target together, in text order."""
    return in_order(spread(occurrences, rows, targets))


def in_order(occurrences: DataFrame) -> DataFrame:
    return occurrences.sortWithinPartitions(*TEXT_ORDER)


def without_needless_windows(occurrences: DataFrame, analyses: Iterable[Analysis]) -> DataFrame:
    """Blank the raw text where the stored analysis serves, which halves what is moved."""
    current = F.lit(True)
    for key in {analysis.key for analysis in analyses}:
        current &= F.col("analysis").startswith(key)
    stale = ~F.coalesce(current | F.col("analysis").startswith(SUPPLIED), F.lit(False))
    return occurrences.withColumns(
        {side: F.when(stale, F.col(side)) for side in ("before", "after")}
    )
