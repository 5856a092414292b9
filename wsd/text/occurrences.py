"""Tables of occurrences: cutting them from documents and examples, and walking through them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

from wsd.core.config import Target
from wsd.core.records import Document, Example
from wsd.text.finder import Hit
from wsd.text.forms import comparable
from wsd.text.supplied import supplied_analyses

WINDOW_CHARS = 300  # on each side
_LONGEST_WORD = 40

OCCURRENCES = pa.schema(
    {
        "source": pa.string(),
        "doc_id": pa.string(),
        "position": pa.int64(),
        "text_hash": pa.int64(),
        "start_char": pa.int32(),
        "end_char": pa.int32(),
        "target": pa.string(),
        "found_in": pa.string(),
        "expansion": pa.string(),
        "before": pa.string(),
        "word": pa.string(),
        "after": pa.string(),
        # As JSON: Spark takes longer to hand Python one map than all the other columns.
        "carried": pa.string(),
        "analysis": pa.string(),
        "tokens_before": pa.string(),
        "tokens_after": pa.string(),
        "parse": pa.string(),
    }
)
DOCUMENT_KEY = ("source", "position", "text_hash")
TEXT_ORDER = ("target", *DOCUMENT_KEY, "start_char", "end_char")
# A place is a document's number and an offset in it, as one integer. Rows are in order of place.
DOCUMENT_SHIFT = 32
_NO_OCCURRENCES = OCCURRENCES.empty_table()
_ROW = pa.struct(OCCURRENCES)
_NOT_ANALYSED = (None, None, None, None)

OccurrenceRow = tuple[Any, ...]  # the values of OCCURRENCES, in order


def stable_hash(text: str) -> int:
    return xxh3_64_intdigest(text.encode("utf-8", "surrogatepass")) - 2**63


def window(text: str, start: int, end: int) -> tuple[str, str, str]:
    """The text before, in and after a span, without the cut words at the window's edges."""
    left, right = max(start - WINDOW_CHARS, 0), end + WINDOW_CHARS
    if left:
        left = text.find(" ", left - 1, left + _LONGEST_WORD) + 1 or left
    if right < len(text) and (space := text.rfind(" ", right - _LONGEST_WORD, right + 1)) > 0:
        right = space
    return text[left:start], text[start:end], text[end:right]


def document_rows(
    source: str, document: Document, hits: Sequence[Hit], carry: Sequence[str] = ()
) -> list[OccurrenceRow]:
    text = document.text
    identity = (source, document.doc_id, document.position, stable_hash(text))
    carried = orjson.dumps(dict(zip(carry, document.carried, strict=True))) if carry else None
    analyses: Iterable[OccurrenceRow] = [_NOT_ANALYSED] * len(hits)
    if document.annotation:
        analyses = supplied_analyses(document.annotation, hits, WINDOW_CHARS)
    return [
        (*identity, *hit, *window(text, hit.start_char, hit.end_char), carried, *analysis)
        for hit, analysis in zip(hits, analyses, strict=True)
    ]


def occurrence_table(rows: Sequence[OccurrenceRow]) -> pa.Table:
    if not rows:
        return _NO_OCCURRENCES
    return pa.Table.from_batches([pa.RecordBatch.from_struct_array(pa.array(rows, _ROW))])


def example_table(examples: Sequence[Example]) -> pa.Table:
    """An occurrence per example, each a document of its own whose `position` is its index.

    The extra columns are `pos`, the hint, and `senses`.
    """
    rows = []
    for position, example in enumerate(examples):
        hit = Hit(example.start_char, example.end_char, example.target)
        rows += document_rows("", Document(position, example.id, example.text), [hit])
    hints = pa.array([example.pos for example in examples], pa.string())
    senses = pa.array([example.senses for example in examples], pa.list_(pa.string()))
    return occurrence_table(rows).append_column("pos", hints).append_column("senses", senses)


def with_columns(table: pa.Table, columns: Mapping[str, pa.Array]) -> pa.Table:
    """The table with some of its columns replaced."""
    for name, column in columns.items():
        table = table.set_column(table.schema.get_field_index(name), name, column)
    return table


def of_targets(rows: pa.Table, targets: Collection[str]) -> pa.Table:
    return rows.filter(pc.is_in(rows["target"], pa.array(list(targets), pa.string())))


def changes(table: pa.Table, columns: Iterable[str]) -> np.ndarray:
    """Whether each row differs from the one before it."""
    changed = np.arange(len(table)) == 0
    for name in columns if len(table) > 1 else ():
        changed[1:] |= pc.not_equal(table[name][1:], table[name][:-1]).to_numpy()
    return changed


def ranks_in_groups(table: pa.Table, keys: Sequence[str]) -> np.ndarray:
    """For each row, how many rows before it have the same keys."""
    groups = table.select(keys).to_pandas().groupby(list(keys), dropna=False, sort=False)
    return groups.cumcount().to_numpy()


def first_in_groups(table: pa.Table, keys: Sequence[str], count: int) -> pa.Table:
    return table.filter(pa.array(ranks_in_groups(table, keys) < count, pa.bool_()))


def document_numbers(occurrences: pa.Table) -> np.ndarray:
    """Number the documents from 0. A document's rows must be next to each other."""
    key = (name for name in DOCUMENT_KEY if name in occurrences.schema.names)
    return changes(occurrences, key).cumsum() - 1


def places_of(occurrences: pa.Table) -> np.ndarray:
    """Each occurrence's document and offset, on one number line."""
    return (document_numbers(occurrences) << DOCUMENT_SHIFT) + occurrences["start_char"].to_numpy()


def by_target(occurrences: pa.Table) -> Iterator[tuple[str, pa.Table]]:
    """Each target's rows, in the order that they had."""
    targets = pc.unique(occurrences["target"]).to_pylist()
    if len(targets) == 1:
        yield targets[0], occurrences
        return
    occurrences = occurrences.sort_by("target")
    bounds = [*np.flatnonzero(changes(occurrences, ["target"])).tolist(), len(occurrences)]
    for start, end in pairwise(bounds):
        yield occurrences["target"][start].as_py(), occurrences[start:end]


def select_forms(occurrences: pa.Table, target: Target) -> pa.Table:
    """Keep the rows that have one of the target's forms; of overlapping ones, the longest first."""
    if occurrences["found_in"].null_count < len(occurrences):
        is_own = pc.equal(occurrences["found_in"], target.language)
        occurrences = occurrences.filter(is_own.fill_null(True))
    forms = {comparable(form, target) for form in target.forms}
    words = pc.unique(occurrences["word"]).to_pylist()
    wanted = [word for word in words if comparable(word, target) in forms]
    if len(wanted) < len(words):
        occurrences = occurrences.filter(pc.is_in(occurrences["word"], pa.array(wanted, "string")))
    if len(occurrences) < 2:
        return occurrences
    starts = places_of(occurrences)
    ends = starts + pc.subtract(occurrences["end_char"], occurrences["start_char"]).to_numpy()
    if (starts[1:] >= ends[:-1]).all():
        return occurrences
    kept, free_from = [], 0
    for row in np.lexsort((-ends, starts)):
        if starts[row] >= free_from:
            kept.append(row)
            free_from = ends[row]
    return occurrences.take(kept)
