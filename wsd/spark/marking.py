"""Read a corpus again, and write each document with its senses."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import starmap
from typing import Any, NamedTuple

import pyarrow as pa
from pyspark.sql import Column, DataFrame, Observation
from pyspark.sql import functions as F

from wsd.core.errors import InputError
from wsd.core.records import Document, Record, Reject
from wsd.readers.corpus.shards import Shard
from wsd.readers.options import ReadOptions
from wsd.spark.frames import cached, release, spark_schema
from wsd.spark.scans.choice import scans
from wsd.spark.scans.pieces import PieceReader
from wsd.spark.search import remembered
from wsd.system.executors import require_shared
from wsd.system.files import from_uri, shown
from wsd.system.session import session_settings
from wsd.text.finder import Finder
from wsd.text.forms import Form
from wsd.text.inline import Marker
from wsd.text.occurrences import stable_hash, with_columns

WRITTEN, REFUSED, BROKEN, UNREADABLE = _OUTCOMES = "written", "refused", "broken", "unreadable"
_CHARS_PER_BATCH = 2 << 20
_CHARS_PER_ROW = 100  # what a row costs beside its text
_READ = pa.schema(
    {
        **dict.fromkeys(["outcome", "where", "source", "doc_id", "text"], pa.string()),
        "carried": pa.list_(pa.string()),
        "text_hash": pa.int64(),
        "has_target": pa.bool_(),
    }
)


class Marking(NamedTuple):
    """What came of the records. An unreadable shard counts as one."""

    counts: Counter[str]  # per outcome
    examples: dict[str, str]  # of each outcome but `WRITTEN`
    unmarked: int  # the senses that no inline mark could show


def write_marked(
    shards: Sequence[Shard],
    forms: Mapping[str, frozenset[Form]],
    spans: DataFrame,
    names: Mapping[str, str],
    folder: str,
    mark: Marker | None,
) -> Marking:
    """As JSON Lines. `spans` are by `text_hash`, and `names` are those of the carried values."""
    require_shared(folder, "output folder")
    forgotten = {one.source: one.forgotten for one in shards if one.forgotten}
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    spans = cached(spans)
    try:
        spans.count()  # once Spark knows that they are few, it does not shuffle the corpus
        for scan in scans(shards, {}):
            reader = _Reader(scan.pieces, scan.options, forms, forgotten)
            rows = _joined(scan.frame.mapInArrow(reader.run, spark_schema(_READ)), spans)
            rows = (
                rows.mapInArrow(partial(_with_marks, mark), rows.drop("spans").schema)
                if mark
                else rows
            )
            own = scan.options.carried
            carried = (F.col("carried")[at].alias(names[one]) for at, one in enumerate(own))
            columns: list[Column | str] = ["source", "doc_id", *carried, "text"]
            columns += ["spans"] * (not mark)
            with session_settings(scan.settings):
                seen = _write(rows, columns, folder)
            counts.update({name: seen[name] or 0 for name in (*_OUTCOMES, "unmarked")})
            examples |= {one: seen[f"first {one}"] for one in _OUTCOMES[1:] if seen[one]}
    finally:
        release(spans)
    return Marking(counts, examples, counts.pop("unmarked", 0))


def _joined(records: DataFrame, spans: DataFrame) -> DataFrame:
    """A document that has a target is refused unless exactly its text has been labelled."""
    is_refused = F.col("has_target") & F.isnull("spans")
    return records.join(spans, "text_hash", "left").withColumns(
        {
            "outcome": F.when(is_refused, REFUSED).otherwise(F.col("outcome")),
            "spans": F.coalesce("spans", F.array()),
            "unmarked": F.lit(0).cast("long"),
        }
    )


def _with_marks(mark: Marker, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in filter(len, batches):
        pairs = zip(batch["text"].to_pylist(), batch["spans"].to_pylist(), strict=True)
        texts, unmarked = zip(*starmap(mark, pairs), strict=True)
        columns = {"text": pa.array(texts), "unmarked": pa.array(unmarked)}
        yield from with_columns(pa.table(batch).drop_columns("spans"), columns).to_batches()


def _write(rows: DataFrame, columns: Sequence[Column | str], folder: str) -> dict[str, Any]:
    """Write the documents, and count the outcomes in the same pass."""
    seen, outcome = Observation(), F.col("outcome")
    counts = (F.count_if(outcome == one).alias(one) for one in _OUTCOMES)
    firsts = (
        F.min(F.when(outcome == one, F.col("where"))).alias(f"first {one}") for one in _OUTCOMES[1:]
    )
    rows = rows.observe(seen, F.sum("unmarked").alias("unmarked"), *counts, *firsts)
    documents = rows.where(outcome == WRITTEN).select(*columns)
    documents.write.mode("append").json(folder, ignoreNullFields=False)
    return seen.get


class _Reader(NamedTuple):
    pieces: PieceReader
    options: ReadOptions
    forms: Mapping[str, frozenset[Form]]
    forgotten: Mapping[str, frozenset[str]]  # marks, by source

    def run(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        finder, rows, size = Finder(self.forms), [], 0
        for source, records in self.pieces(batches, None):
            if marks := self.forgotten.get(source):
                records = remembered(records, marks, self.options, set())
            for row in _rows(source, records, finder):
                rows.append(row)
                size += len(row["text"]) + _CHARS_PER_ROW
                if size > _CHARS_PER_BATCH:
                    yield pa.RecordBatch.from_pylist(rows, _READ)
                    rows, size = [], 0
        yield pa.RecordBatch.from_pylist(rows, _READ)


def _rows(source: str, records: Iterable[Record], finder: Finder) -> Iterator[dict[str, Any]]:
    path = shown(from_uri(source))
    try:
        for one in records:
            if isinstance(one, Document):
                yield {
                    "outcome": WRITTEN,
                    "where": f'"{one.doc_id}" in {path}',
                    "source": source,
                    "doc_id": one.doc_id,
                    "text": one.text,
                    "carried": one.carried,
                    "text_hash": stable_hash(one.text),
                    "has_target": bool(finder.find(one.text)),
                }
            elif isinstance(one, Reject):
                where = f"{path} at position {one.position}: {one.reason}"
                yield {"outcome": BROKEN, "where": where, "text": ""}
    except InputError as error:
        yield {"outcome": UNREADABLE, "where": f"{path}: {error}", "text": ""}
