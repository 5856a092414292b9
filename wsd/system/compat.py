"""All that differs between the versions of Spark, and between a classic session and Connect."""

import pickle
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any, Protocol

import pyarrow as pa
import pyspark
from py4j.protocol import Py4JError
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema
from pyspark.sql.types import DataType

from wsd.system.installation import release_of

Batches = Iterator[pa.RecordBatch]

# What Spark's own readers say of a file. The first words of each are those of Spark 4.
UNREADABLE_FILE = re.compile(
    r"(?:FAILED_READ_FILE|READ_FILE_FOOTER|error while reading file|FileNotFoundException)"
    r".*?(\w+:/\S+?)\.?\s"
)
MISSING_FILE = re.compile(r"FAILED_READ_FILE\.FILE_NOT_EXIST|FileNotFoundException: .* not exist")

_ROWS_PER_CELL = 10_000
_broadcasts: ContextVar[list["Shared"]] = ContextVar("broadcasts")


def is_connect(session: SparkSession) -> bool:
    return ".connect." in type(session).__module__


@lru_cache(1)
def _release(session: SparkSession) -> tuple[int, ...]:
    """A Connect client may be older or newer than its server."""
    return min(release_of(pyspark.__version__), release_of(session.version))


@lru_cache(1)
def _connect_cores(session: SparkSession) -> int:
    """Connect does not say, but cuts a range into a part per core."""
    return len(session.range(1 << 16).select(F.spark_partition_id()).distinct().collect())


def cores_of(session: SparkSession) -> int:
    if is_connect(session):
        return _connect_cores(session)
    return session.sparkContext.defaultParallelism


def reads_zstd(session: SparkSession) -> bool:
    """Earlier ones need a native library, which few installations have."""
    return _release(session) >= (4, 1)


def small_batches(session: SparkSession) -> dict[str, object]:
    """The settings under which long rows reach Python a few at a time."""
    if _release(session) >= (4, 0):
        return {"spark.sql.execution.arrow.maxBytesPerBatch": "8m"}
    return {"spark.sql.execution.arrow.maxRecordsPerBatch": 64}


class Shared(Protocol):
    @property
    def value(self) -> Any: ...
    def destroy(self) -> None: ...


class _InThePlan:
    """Connect has no broadcast variables, so the value travels with the function that uses it."""

    def __init__(self, value: object) -> None:
        self._pickled = pickle.dumps(value)

    @cached_property
    def value(self) -> Any:
        return pickle.loads(self._pickled)

    def destroy(self) -> None:
        pass


def share(session: SparkSession, value: object) -> Shared:
    """Send a value to each executor once."""
    if is_connect(session):
        return _InThePlan(value)
    _broadcasts.get([]).append(shared := session.sparkContext.broadcast(value))
    return shared


@contextmanager
def sharing() -> Iterator[None]:
    """What is shared in here is destroyed at the end, with its temporary file."""
    made: list[Shared] = []
    token = _broadcasts.set(made)
    try:
        yield
    finally:
        _broadcasts.reset(token)
        for shared in made:
            with suppress(Py4JError, OSError):  # it has been destroyed already, or Spark has died
                shared.destroy()


def to_arrow(frame: DataFrame) -> pa.Table:
    if _release(frame.sparkSession) >= (4, 0):
        return frame.toArrow()
    schema = to_arrow_schema(frame.schema)

    def pack(batches: Iterable[pa.RecordBatch]) -> Batches:
        for batch in batches:
            yield pa.record_batch({"cell": [batch.cast(schema).serialize().to_pybytes()]})

    cells = frame.mapInArrow(pack, "cell binary").collect()
    return pa.Table.from_batches([_unpacked(cell, schema) for (cell,) in cells], schema)


def from_arrow(session: SparkSession, table: pa.Table) -> DataFrame:
    if _release(session) >= (4, 0):
        return session.createDataFrame(table)
    schema = to_arrow_schema(spark_schema := from_arrow_schema(table.schema))
    batches = table.cast(schema).to_batches(_ROWS_PER_CELL)
    cells = session.createDataFrame([[b.serialize().to_pybytes()] for b in batches], "cell binary")

    def unpack(batches: Iterable[pa.RecordBatch]) -> Batches:
        return (_unpacked(cell, schema) for batch in batches for cell in batch[0].to_pylist())

    return cells.mapInArrow(unpack, spark_schema)


def _unpacked(cell: bytes, schema: pa.Schema) -> pa.RecordBatch:
    return pa.ipc.read_record_batch(pa.py_buffer(cell), schema)


def per_group(
    rows: DataFrame,
    keys: Sequence[str],
    work: Callable[[str, Batches], Batches],
    schema: str,
    tasks: int | None = None,
) -> DataFrame:
    """`groupBy`, with each group as a stream. `work` is also given the value of the first key."""

    def one_group(key: tuple[pa.Scalar, ...], batches: Batches) -> Batches:
        return work(key[0].as_py(), batches)

    def sorted_groups(batches: Iterable[pa.RecordBatch]) -> Batches:
        for key, runs in groupby(_runs(batches, keys), itemgetter(0)):
            yield from work(key[0], map(itemgetter(1), runs))

    placed = rows.repartition(tasks, *keys) if tasks else rows.repartition(*keys)
    if _release(rows.sparkSession) >= (4, 1):
        return placed.groupBy(*keys).applyInArrow(one_group, schema)
    return placed.sortWithinPartitions(*keys).mapInArrow(sorted_groups, schema)


def _runs(batches: Iterable[pa.RecordBatch], keys: Sequence[str]) -> Iterator[tuple[Any, Any]]:
    for batch in batches:
        start = 0
        for key, run in groupby(zip(*(batch[name].to_pylist() for name in keys), strict=True)):
            yield key, batch[start : (start := start + len(list(run)))]


def text_function(
    session: SparkSession, work: Callable[[list[str | None]], pa.Array], result: DataType
) -> Callable[[Column], Column]:
    """A function of columns, which `work` computes a batch at a time."""
    import pandas as pd

    def with_arrow(texts: pa.Array) -> pa.Array:
        return work(texts.to_pylist())

    def with_pandas(texts: pd.Series) -> pd.Series:
        return pd.Series(with_arrow(pa.array(texts, pa.string())).to_pylist(), dtype=object)

    functions: Any = F
    if _release(session) >= (4, 1):
        return functions.arrow_udf(with_arrow, result)
    return functions.pandas_udf(with_pandas, result)


def setting_names(session: SparkSession) -> list[str]:
    if _release(session) >= (4, 0):
        return list(session.conf.getAll)
    return [row.key for row in session.sql("SET").collect()]
