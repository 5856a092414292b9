"""What an executor does with the records of a shard: find the targets, and report on the rest."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

import pyarrow as pa

from wsd.core.errors import CutShortError, InputError
from wsd.core.records import Document, PassedOver, Record, Reject
from wsd.readers.corpus.forgetting import has_forgotten_id, has_forgotten_text, text_mark
from wsd.readers.options import ReadOptions
from wsd.spark.frames import ROWS_PER_BLOCK
from wsd.spark.scans.pieces import PieceReader
from wsd.text.analysis import Analysis, analyse
from wsd.text.finder import Finder
from wsd.text.forms import Form
from wsd.text.occurrences import (
    OCCURRENCES,
    OccurrenceRow,
    by_target,
    document_rows,
    occurrence_table,
    stable_hash,
)

MAX_OCCURRENCES_PER_DOCUMENT = 500_000  # they are labelled together, in one worker's memory

# Beside its occurrences, the one pass over a shard reports on it, in rows without a target.
_REPORTS = pa.schema(
    {
        "documents": pa.int64(),
        "with_hits": pa.int64(),
        "reject": pa.string(),
        "failure": pa.string(),
        "is_cut_short": pa.bool_(),
        "forgotten_text": pa.int64(),  # the hash of a forgotten document's new text
    }
)
FOUND = pa.schema([*OCCURRENCES, *_REPORTS])

RowMaker = Callable[[str, Document, Finder, Sequence[str]], Iterable[OccurrenceRow]]


def find_rows(
    source: str, document: Document, finder: Finder, carry: Sequence[str]
) -> Iterable[OccurrenceRow]:
    hits = finder.find(document.text)
    if len(hits) > MAX_OCCURRENCES_PER_DOCUMENT:
        raise InputError(
            f"the document has {len(hits):,} occurrences, above the limit of "
            f"{MAX_OCCURRENCES_PER_DOCUMENT:,}; split it"
        )
    if len(hits) <= ROWS_PER_BLOCK:
        return document_rows(source, document, hits, carry) if hits else ()
    blocks = (hits[start : start + ROWS_PER_BLOCK] for start in range(0, len(hits), ROWS_PER_BLOCK))
    return chain.from_iterable(document_rows(source, document, block, carry) for block in blocks)


def analyse_each(occurrences: pa.Table, analyses: Mapping[str, Analysis]) -> pa.Table:
    """Give each target's rows that target's analysis."""
    distinct = set(analyses.values())
    if len(distinct) == 1 or not len(occurrences):
        return analyse(occurrences, distinct.pop())
    # The order is restored, because a document's rows must stay together.
    numbered = occurrences.append_column("row", pa.array(range(len(occurrences))))
    parts = (analyse(rows, analyses[name]) for name, rows in by_target(numbered))
    return pa.concat_tables(parts).sort_by("row").drop_columns("row")


class ShardSearch(NamedTuple):
    pieces: PieceReader
    options: ReadOptions
    forms: Mapping[str, frozenset[Form]]
    analyses: Mapping[str, Analysis]
    forgotten: Mapping[str, frozenset[str]]  # marks, by source
    make_rows: RowMaker

    def run(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        finder, carry = Finder(self.forms), self.options.carried
        rows: list[OccurrenceRow] = []
        reports: list[dict[str, Any]] = []
        for source, records in self.pieces(batches, finder.screen):
            documents = with_hits = 0
            if marks := self.forgotten.get(source):
                records = remembered(source, records, marks, self.options, reports)
            try:
                for record in records:
                    if isinstance(record, PassedOver):
                        documents += record.documents
                    elif isinstance(record, Reject):
                        reports.append(_reject_row(source, record))
                    else:
                        try:
                            found = self.make_rows(source, record, finder, carry)
                        except InputError as error:
                            reports.append(_reject_row(source, Reject(record.position, str(error))))
                            continue
                        documents += 1
                        if found:
                            with_hits += 1
                            remaining = iter(found)
                            while block := list(islice(remaining, ROWS_PER_BLOCK)):
                                rows += block
                                if len(rows) >= ROWS_PER_BLOCK:
                                    yield from self._emptied(rows, reports)
                    if len(reports) >= ROWS_PER_BLOCK:
                        yield from self._emptied(rows, reports)
            except InputError as error:
                cut = isinstance(error, CutShortError)
                reports.append({"source": source, "failure": str(error), "is_cut_short": cut})
            reports.append({"source": source, "documents": documents, "with_hits": with_hits})
        yield from self._emptied(rows, reports)

    def _emptied(
        self, rows: list[OccurrenceRow], reports: list[dict[str, Any]]
    ) -> Iterator[pa.RecordBatch]:
        if rows:
            table = analyse_each(occurrence_table(rows), self.analyses)
            blanks = [pa.nulls(len(table), type) for type in _REPORTS.types]
            yield from pa.table([*table.columns, *blanks], schema=FOUND).to_batches(ROWS_PER_BLOCK)
        yield pa.RecordBatch.from_pylist(reports, FOUND)
        rows.clear()
        reports.clear()


def remembered(
    source: str,
    records: Iterable[Record],
    marks: frozenset[str],
    options: ReadOptions,
    reports: list[dict[str, Any]],
) -> Iterator[Record]:
    """The records, without those that `wsd forget` has removed."""
    for record in records:
        if isinstance(record, Document):
            text_hash = stable_hash(record.text)
            if has_forgotten_id(marks, record.own_ids, options):
                if record.text and text_mark(text_hash) not in marks:
                    reports.append({"source": source, "forgotten_text": text_hash})
                continue
            if has_forgotten_text(marks, (record.doc_id, *record.own_ids), text_hash):
                continue
        elif isinstance(record, Reject) and has_forgotten_id(marks, [record.doc_id], options):
            continue
        yield record


def _reject_row(source: str, reject: Reject) -> dict[str, Any]:
    reason = f'"{reject.doc_id}": {reject.reason}' if reject.doc_id else reject.reason
    return {"source": source, "position": reject.position, "reject": reason}
