"""A store's labels for other programs: as rows, as shares, or in their documents."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, zip_longest
from typing import TYPE_CHECKING

import pyarrow as pa

from wsd.core.config import OTHER
from wsd.core.errors import InputError
from wsd.core.wording import counted, list_some
from wsd.evaluation.shares import Sizes, shares
from wsd.intake.carried import column_name
from wsd.intake.inheritance import with_inherited_options
from wsd.readers.corpus.listing import Corpus
from wsd.spark import sql
from wsd.store import queries, tables
from wsd.store.ledger import read_ledger
from wsd.store.models import active_versions
from wsd.store.queries import Selection, unlike
from wsd.store.store import Store
from wsd.text.forms import forms_of
from wsd.text.inline import with_inline_senses, with_long_forms
from wsd.text.sentences import sentence_around

if TYPE_CHECKING:
    from wsd.spark.marking import Marking

_ROWS_PER_BATCH = 65_536
_ROWS_PER_PASS, _MOST_PASSES = 500_000, 20  # each pass scans the tables
_TALLIES_PER_WINDOW = 10  # by the memory that they take
_TEXT, _COUNT, _RATE = pa.string(), pa.int64(), pa.float64()
_SHARES = pa.schema(
    {
        **dict.fromkeys(["target", "value", "sense"], _TEXT),
        "labels": _COUNT,
        **dict.fromkeys(["share", "low", "high"], _RATE),
        "documents": _COUNT,
    }
)


def selection_of(
    store: Store, targets: Sequence[str], senses: Sequence[str], min_confidence: float
) -> Selection:
    versions = active_versions(store, targets)
    known = sorted({OTHER, *(sense for one in versions for sense in one.outline.all_senses)})
    if unknown := [sense for sense in senses if sense not in known]:
        raise InputError(f"--sense {unknown[0]}: no such sense. Use one of {list_some(known)}.")
    if not (store.exists(tables.LABELS) and store.exists(tables.OCCURRENCES)):
        raise InputError(f"{store} has no label to export. Run `wsd label` on a corpus first.")
    return Selection([one.target for one in versions], senses, min_confidence)


def label_rows(store: Store, selection: Selection, surest: int | None) -> pa.RecordBatchReader:
    """In the order of the corpus; or the surest so many of each sense, each from another text."""
    carried = _carried(store)
    fields = [*tables.LABELS.schema, *((unlike(["sentence"], name), _TEXT) for name in carried)]
    schema = pa.schema([*fields, ("sentence", _TEXT)])
    columns, finish = [*tables.LABELS.schema.names, *carried], partial(_with_sentences, schema)
    parts = {sql.EVERYTHING: _size(store)} if surest else _passes(store)
    texts = [queries.labels_with_windows(selection, columns, surest, shards) for shards in parts]
    batches = store.query(texts, max(parts.values()), schema, finish)
    return pa.RecordBatchReader.from_batches(schema, batches)


def _passes(store: Store) -> dict[str, int]:
    """Ranges of shards in order, with their occurrences. A few passes are quicker than Spark."""
    sizes, first = {"": 0}, ""
    for source, shard in sorted(read_ledger(store).items()):
        if sizes[first] and sizes[first] + shard.occurrences > _ROWS_PER_PASS:
            first = source
        sizes[first] = sizes.get(first, 0) + shard.occurrences
    if len(sizes) > _MOST_PASSES or not all(map(store.queries_here, sizes.values())):
        return {sql.EVERYTHING: sum(sizes.values())}
    return {
        sql.in_range("source", *ends): sizes[ends[0]] for ends in zip_longest(sizes, [*sizes][1:])
    }


def _with_sentences(schema: pa.Schema, rows: pa.RecordBatch) -> pa.RecordBatch:
    *columns, before, word, after = rows.columns
    windows = zip(before.to_pylist(), word.to_pylist(), after.to_pylist(), strict=True)
    sentences = [None if window[0] is None else sentence_around(*window) for window in windows]
    return pa.record_batch([*columns, pa.array(sentences, _TEXT)], names=schema.names).cast(schema)


def share_rows(store: Store, selection: Selection, by: str) -> pa.RecordBatchReader:
    """`by` is a carried column, as in `genre`, and may name a period, as in `date:month`."""
    name, _, period = by.rpartition(":")
    name, period = (name, period) if name and period in queries.PERIODS else (by, "")
    if (column := column_name(name)) not in (carried := _carried(store)):
        raise InputError(
            f"--by {by}: the labels carry {list_some(carried) or 'no column'}. Name one of those, "
            "with :year, :month or :day for dates, or add it with `wsd label --carry`."
        )
    counts = dict.fromkeys(["labels", *Sizes._fields], _COUNT)
    tallied = pa.schema({"target": _TEXT, "value": _TEXT, "sense": _TEXT, **counts})
    query = queries.tallies_by(selection, column, period)
    size = _size(store) // _TALLIES_PER_WINDOW
    tallies = store.query([query], size, tallied, lambda rows: rows.cast(tallied))
    schema = _SHARES.set(1, pa.field(unlike({*_SHARES.names} - {"value"}, column), _TEXT))

    def batches() -> Iterator[pa.RecordBatch]:
        rows = shares(row for batch in tallies for row in batch.to_pylist())
        rows = (row for row in rows if row["sense"] in (selection.senses or [row["sense"]]))
        while part := list(islice(rows, _ROWS_PER_BATCH)):
            yield pa.RecordBatch.from_pylist(part, _SHARES).rename_columns(schema.names)

    return pa.RecordBatchReader.from_batches(schema, batches())


def write_documents(
    store: Store, selection: Selection, corpus: Corpus, folder: str, *, inline: bool, expand: bool
) -> "Marking":
    """Each shard is read as the store's runs read it, and forgotten documents stay out."""
    from wsd.spark.marking import write_marked
    from wsd.spark.progress import progress
    from wsd.store.delta import require_delta

    shards = [one.shard for one in with_inherited_options(corpus, read_ledger(store))]
    corpus.report_skipped(shards)
    versions = active_versions(store, selection.targets)
    # A document that only has forms to learn from, such as a long form, has no label.
    forms = {one.target: forms_of(replace(one.outline.target, senses=())) for one in versions}
    acronyms = {one.target for one in versions if one.outline.target.acronym}
    if expand and not acronyms:
        raise InputError(f"--expand: none of {list_some(selection.targets)} is an acronym.")
    mark = partial(with_long_forms, acronyms) if expand else with_inline_senses if inline else None
    taken = "source", "doc_id", "text", "spans"
    names = {
        name: unlike(taken, column_name(name)) for one in shards for name in one.options.carried
    }
    require_delta()
    with progress(f"Exporting {counted(len(shards), 'shard')}"):
        spans = store.on_spark.frame_of(queries.spans_by_text(selection))
        return write_marked(shards, forms, spans, names, folder, mark)


def _carried(store: Store) -> list[str]:
    return [name for name in store.columns(tables.LABELS) if name not in tables.LABELS.schema.names]


def _size(store: Store) -> int:
    return sum(shard.occurrences for shard in read_ledger(store).values())
