"""From shards to occurrences, on the executors."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from wsd.errors import InputError
from wsd.files import from_uri, shown
from wsd.readers.compression import DAMAGED
from wsd.readers.mistakes import Mistakes
from wsd.readers.options import MAX_REJECTS
from wsd.records import Document, PassedOver, Reject
from wsd.shards import Shard, forgotten_mark, text_mark
from wsd.spark.frames import ROWS_PER_BLOCK, by_document, cached, spark_schema, union
from wsd.spark.scans.choice import scans
from wsd.spark.scans.pieces import PieceReader
from wsd.spark.session import session_settings
from wsd.text.analysis import Analysis, analyse
from wsd.text.finder import Finder
from wsd.text.forms import Form
from wsd.text.occurrences import (
    OCCURRENCES,
    Row,
    by_target,
    document_rows,
    occurrence_table,
    stable_hash,
)

MAX_OCCURRENCES_PER_DOCUMENT = 500_000  # they are labelled together, in one worker's memory
_RECORDS_TO_JUDGE_A_SHARD = 20

# Beside its occurrences, the one pass over a shard reports on it, in rows without a target.
_REPORTS = pa.schema({"documents": pa.int64(), "reject": pa.string(), "failure": pa.string()})
_FOUND = pa.schema([*OCCURRENCES, *_REPORTS])

RowMaker = Callable[[str, Document, Finder, Sequence[str]], list[Row]]


class Extraction(NamedTuple):
    occurrences: DataFrame  # cached, with each document's rows together
    rejects: DataFrame
    documents: int
    rejected: int
    found: Counter[str]  # occurrences per source
    caches: list[DataFrame]

    def close(self) -> None:
        for frame in reversed(self.caches):
            frame.unpersist()


def find_rows(source: str, document: Document, finder: Finder, carry: Sequence[str]) -> list[Row]:
    hits = finder.find(document.text)
    if len(hits) > MAX_OCCURRENCES_PER_DOCUMENT:
        raise InputError(
            f"document {document.doc_id} has {len(hits):,} occurrences, above the limit of "
            f"{MAX_OCCURRENCES_PER_DOCUMENT:,}. Split it."
        )
    return document_rows(source, document, hits, carry) if hits else []


def extract(
    shards: Sequence[Shard],
    forms: Mapping[str, frozenset[Form]],
    analyses: Mapping[str, Analysis],
    *,
    max_rejects: float = MAX_REJECTS,
    added_since: dict[str, list[str]] | None = None,
    make_rows: RowMaker = find_rows,
) -> Extraction:
    """Read the shards once. Raises `InputError` if one is unreadable or too much is broken."""
    forgotten = {shard.source: frozenset(shard.forgotten) for shard in shards if shard.forgotten}
    surface = {name: Analysis(analysis.language) for name, analysis in analyses.items()}
    caches: list[DataFrame] = []
    reports: list[Any] = []
    try:
        for scan in scans(shards, added_since or {}):
            search = _Search(
                scan.pieces, forms, surface, scan.options.carried, forgotten, make_rows
            )
            with session_settings(scan.settings):
                caches.append(cached(scan.frame.mapInArrow(search.run, spark_schema(_FOUND))))
                reports += map(scan.reviewed, _report(caches[-1]).collect())
    except Exception as error:
        raise _explained(error) from None
    _check(reports, max_rejects)

    found: Counter[str] = Counter()
    for report in reports:
        found[report.source] += report.found
    everything = union(caches)
    occurrences = everything.where("target IS NOT NULL").select(*OCCURRENCES.names)
    if surface != analyses:
        # Parsing is slow enough to be worth spreading evenly, however the shards are cut.
        occurrences = cached(analysed(by_document(occurrences, found.total() * 10), analyses))
        caches.append(occurrences)
    rejects = everything.where("reject IS NOT NULL")
    rejects = rejects.select("source", "position", F.col("reject").alias("reason"))
    documents, rejected = (sum(report[key] for report in reports) for key in ("read", "rejected"))
    return Extraction(occurrences, rejects, documents, rejected, found, caches)


def analysed(occurrences: DataFrame, analyses: Mapping[str, Analysis]) -> DataFrame:
    """Redo missing or stale analyses from the stored windows."""

    def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            yield from _analyse(pa.table(batch), analyses).to_batches()

    return occurrences.mapInArrow(run, occurrences.schema)


def _analyse(occurrences: pa.Table, analyses: Mapping[str, Analysis]) -> pa.Table:
    distinct = set(analyses.values())
    if len(distinct) == 1 or not len(occurrences):
        return analyse(occurrences, distinct.pop())
    # The order is restored, because a document's rows must stay together.
    numbered = occurrences.append_column("row", pa.array(range(len(occurrences))))
    parts = (analyse(rows, analyses[name]) for name, rows in by_target(numbered))
    return pa.concat_tables(parts).sort_by("row").drop_columns("row")


class _Search(NamedTuple):
    pieces: PieceReader
    forms: Mapping[str, frozenset[Form]]
    analyses: Mapping[str, Analysis]
    carry: Sequence[str]
    forgotten: Mapping[str, frozenset[str]]
    make_rows: RowMaker

    def run(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        finder = Finder(self.forms)
        rows: list[Row] = []
        reports: list[dict[str, object]] = []
        for source, records in self.pieces(batches, finder.screen):
            documents, forgotten = 0, self.forgotten.get(source, frozenset())
            try:
                for record in records:
                    if isinstance(record, Reject):
                        position, reason, _ = record
                        reports.append({"source": source, "position": position, "reject": reason})
                    elif isinstance(record, PassedOver):
                        documents += record.documents
                    elif not (forgotten and _is_forgotten(record, forgotten)):
                        documents += 1
                        rows += self.make_rows(source, record, finder, self.carry)
                    if len(rows) + len(reports) >= ROWS_PER_BLOCK:
                        yield from self._batches(rows, reports)
                        rows, reports = [], []
            except InputError as error:
                reports.append({"source": source, "failure": str(error)})
            reports.append({"source": source, "documents": documents})
        yield from self._batches(rows, reports)

    def _batches(
        self, rows: list[Row], reports: list[dict[str, object]]
    ) -> Iterator[pa.RecordBatch]:
        for start in range(0, len(rows), ROWS_PER_BLOCK):
            table = _analyse(occurrence_table(rows[start : start + ROWS_PER_BLOCK]), self.analyses)
            blanks = [pa.nulls(len(table), type) for type in _REPORTS.types]
            yield from pa.table([*table.columns, *blanks], schema=_FOUND).to_batches()
        yield pa.RecordBatch.from_pylist(reports, _FOUND)


def _is_forgotten(document: Document, marks: frozenset[str]) -> bool:
    text_hash = stable_hash(document.text)
    own = forgotten_mark(document.doc_id, document.position, text_hash)
    return own in marks or text_mark(text_hash) in marks


def _report(found: DataFrame) -> DataFrame:
    return found.groupBy("source").agg(
        F.count("target").alias("found"),
        F.coalesce(F.sum("documents"), F.lit(0)).alias("read"),
        F.count("reject").alias("rejected"),
        F.min(F.when(F.isnotnull("reject"), F.struct("position", "reject"))).alias("first"),
        F.min("failure").alias("failure"),
    )


def _check(reports: Sequence[Any], max_rejects: float) -> None:
    records = sum(report.read + report.rejected for report in reports)
    too_many = sum(report.rejected for report in reports) > max_rejects * records
    mistakes = Mistakes()
    for report in sorted(reports, key=lambda report: report.source):
        own = report.read + report.rejected
        is_broken = own >= _RECORDS_TO_JUDGE_A_SHARD and report.rejected > max_rejects * own
        if report.failure:
            mistakes.add(shown(from_uri(report.source)), report.failure)
        elif report.rejected and (too_many or is_broken):
            mistakes.add(
                shown(from_uri(report.source)),
                f"{report.rejected:,} of {own:,} records are broken, and --max-rejects allows "
                f"{max_rejects:.0%}. The first, at position {report.first.position}: "
                f"{report.first.reject}",
            )
    mistakes.raise_if_any("the corpus")


def _explained(error: Exception) -> Exception:
    """Spark's failures to read a file, as the user's to fix."""
    message = str(error)
    unreadable = re.search(r"(?:FAILED_READ_FILE|READ_FILE_FOOTER).*?(\w+:/\S+?)\.?\s", message)
    if unreadable:
        return InputError(f"{shown(from_uri(unreadable[1]))}: {DAMAGED}")
    if "CANNOT_MERGE" in message or "COLUMN_ALREADY_EXISTS" in message:
        return InputError(
            "The Parquet shards disagree on a column's type or spelling. Label each kind in a run "
            "of its own. " + message.splitlines()[0]
        )
    return error
