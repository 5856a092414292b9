"""Cut a stream of occurrences into blocks that fit in memory, however long a document is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from tempfile import TemporaryFile
from typing import IO

import numpy as np
import pyarrow as pa

from wsd.core.config import Target
from wsd.text.occurrences import DOCUMENT_KEY, by_target, document_numbers, places_of, select_forms

_SPAN = ["word", "found_in", "start_char", "end_char"]


class LongDocument:
    """One target's occurrences in a document that fills a block or more. They wait in a file."""

    def __init__(self, file: IO[bytes], rows: int) -> None:
        self._file, self._rows = file, rows
        self._extents: list[tuple[int, int]] = []
        self._spans: list[pa.Table] = []
        self._kept = np.zeros(0, bool)
        self.target = ""

    def append(self, occurrences: pa.Table) -> None:
        self.target = occurrences["target"][0].as_py()
        start = self._file.tell()
        with pa.ipc.new_stream(self._file, occurrences.schema) as writer:
            writer.write_table(occurrences)
        self._extents.append((start, self._file.tell() - start))
        # A copy, since a column of a batch may keep the whole batch in memory.
        self._spans.append(occurrences.select(_SPAN).take(np.arange(len(occurrences))))

    def select_forms(self, target: Target | None) -> np.ndarray:
        """Keep the rows that have the target's forms, or all rows. Returns their places."""
        spans = pa.concat_tables(self._spans)
        self._kept = np.zeros(len(spans), bool)
        spans = spans.append_column("row", pa.array(np.arange(len(spans))))
        spans = select_forms(spans, target) if target else spans
        self._kept[spans["row"].to_numpy()] = True
        return places_of(spans) if len(spans) else np.zeros(0, np.int64)

    def parts(self) -> Iterator[pa.Table]:
        """The rows that `select_forms` kept, a block at a time. Each call reads them again."""
        held: list[pa.Table] = []
        first = 0
        for start, length in self._extents:
            self._file.seek(start)
            rows = pa.ipc.open_stream(self._file.read(length)).read_all()
            kept = self._kept[first : first + len(rows)]
            first += len(rows)
            if held and sum(map(len, held)) + kept.sum() > self._rows:
                yield pa.concat_tables(held)
                held = []
            if kept.any():
                held.append(rows if kept.all() else rows.filter(kept))
        if held:
            yield pa.concat_tables(held)


def blocks(batches: Iterable[pa.RecordBatch], rows: int) -> Iterator[pa.Table | LongDocument]:
    """Tables of whole documents, with about so many rows; and the documents that fill one.

    A `LongDocument` must be read before the next block is asked for.
    """
    stream = (batch[at : at + rows] for batch in batches for at in range(0, len(batch), rows))
    held: list[pa.RecordBatch] = []
    for batch in stream:
        held.append(batch)
        while sum(map(len, held)) >= rows:
            table = pa.Table.from_batches(held)
            numbers = document_numbers(table)
            if last := int(np.searchsorted(numbers, numbers[-1])):
                held = table[last:].to_batches()
                yield table[:last]
            else:
                with TemporaryFile() as file:
                    documents, held = _set_aside(held, stream, file, rows)
                    yield from documents
    if sum(map(len, held)):
        yield pa.Table.from_batches(held)


def _set_aside(
    held: list[pa.RecordBatch], stream: Iterator[pa.RecordBatch], file: IO[bytes], rows: int
) -> tuple[Iterable[LongDocument], list[pa.RecordBatch]]:
    """Write the held document to the file, up to its end. Also returns the rows read beyond it."""
    documents: dict[str, LongDocument] = defaultdict(lambda: LongDocument(file, rows))
    key = [name for name in DOCUMENT_KEY if name in held[0].schema.names]
    first = pa.Table.from_batches(held).select(key)[:1]
    for batch in chain(held, stream):
        table = pa.table(batch)
        numbers = document_numbers(pa.concat_tables([first, table.select(key)]))[1:]
        end = int(np.searchsorted(numbers, 1))
        for name, own in by_target(table[:end]) if end else ():
            documents[name].append(own)
        if end < len(table):
            return documents.values(), table[end:].to_batches()
    return documents.values(), []
