"""What an executor does with the records of a shard: find the targets, and report on the rest."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

import pyarrow as pa

from wsd.core.errors import InputError
from wsd.core.records import Document, PassedOver, Record, Reject
from wsd.readers.corpus.forgetting import has_forgotten_id, has_forgotten_text, text_mark
from wsd.readers.options import ReadOptions
from wsd.spark.frames import ROWS_PER_BLOCK
from wsd.spark.reports import Tally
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

# Beside its occurrences, the one pass over a shard gives rows without a target: one for each
# reject, and a report on each piece.
_REPORTS = pa.schema({"reject": pa.string(), "report": pa.string()})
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
            tally = Tally()
            if marks := self.forgotten.get(source):
                records = remembered(records, marks, self.options, tally.forgotten_texts)
            try:
                for record in records:
                    if isinstance(record, PassedOver):
                        tally.read += record.documents
                    elif isinstance(record, Reject):
                        reports.append(_reject_row(source, record, tally))
                    else:
                        try:
                            found = self.make_rows(source, record, finder, carry)
                        except InputError as error:
                            reject = Reject(record.position, str(error))
                            reports.append(_reject_row(source, reject, tally))
                            continue
                        tally.read += 1
                        if found:
                            tally.add_id(record.doc_id)
                            remaining = iter(found)
                            while block := list(islice(remaining, ROWS_PER_BLOCK)):
                                rows += block
                                tally.found += len(block)
                                if len(rows) >= ROWS_PER_BLOCK:
                                    yield from self._emptied(rows, reports)
                    if len(reports) >= ROWS_PER_BLOCK:
                        yield from self._emptied(rows, reports)
            except InputError as error:
                tally.error = error
            reports.append({"source": source, "report": tally.to_json()})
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
    records: Iterable[Record], marks: frozenset[str], options: ReadOptions, edited: set[int]
) -> Iterator[Record]:
    """The records, without those that `wsd forget` has removed. Their new texts go to `edited`."""
    for record in records:
        if isinstance(record, Document):
            text_hash = stable_hash(record.text)
            if has_forgotten_id(marks, record.own_ids, options):
                if record.text and text_mark(text_hash) not in marks:
                    edited.add(text_hash)
                continue
            if has_forgotten_text(marks, (record.doc_id, *record.own_ids), text_hash):
                continue
        elif isinstance(record, Reject) and has_forgotten_id(marks, [record.doc_id], options):
            continue
        yield record


def _reject_row(source: str, reject: Reject, tally: Tally) -> dict[str, Any]:
    reason = f'"{reject.doc_id}": {reject.reason}' if reject.doc_id else reject.reason
    tally.add_reject(reject.position, reason)
    return {"source": source, "position": reject.position, "reject": reason}
