"""How many labels each sense has: in all, and for each value of each carried column."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.model.labelling import LABELS
from wsd.store import tables
from wsd.store.access import Fold
from wsd.store.store import Store
from wsd.text.occurrences import of_targets

TOTAL = ""  # in place of a column's name
OTHER = "(other)"
BLANK = "(blank)"
_KEYS = ["target", "sense", "column", "value"]
# Over all senses, `documents` adds up to their number, and `squares` to their squared sizes.
_MEASURES = {"labels": "sum", "documents": "sum", "squares": "sum", "largest": "max"}
# A document that may go on in another batch keeps rows of its own, and is measured at the end.
_GROUPS = [*_KEYS, "unfinished"]
_TALLIES = pa.schema(dict.fromkeys(_GROUPS, pa.string()) | dict.fromkeys(_MEASURES, pa.int64()))
_TIME_OF_DAY = r"^(\d{4}-\d\d-\d\d)[T ]\d\d:.*"
_LONGEST_VALUE = 60
_MAX_VALUES = 20_000  # per column: every day of fifty years


def tally_labels(store: Store, targets: Collection[str]) -> pa.Table:
    """Times count as their day. In a column with too many values, the rarest count as `OTHER`."""
    carried = [name for name in store.columns(tables.LABELS) if name not in LABELS.names]

    def prepare(rows: pa.Table) -> pa.Table:
        rows = of_targets(rows, targets)
        return _tallied(rows, carried) if len(rows) else _TALLIES.empty_table()

    columns = ["target", "sense", "source", "doc_id", *carried]
    tallies = store.fold(tables.LABELS, Fold(columns, _TALLIES, prepare, _shrink))
    pieces = tallies.filter(tallies["unfinished"].is_valid())
    documents = _joined(pieces, ["unfinished", "column"])
    pieces = _measured(pieces.select([*_GROUPS, "labels"]), documents)
    whole = tallies.filter(tallies["unfinished"].is_null())
    return _added_up(pa.concat_tables([whole, pieces.select(_TALLIES.names)]), _KEYS)


def _tallied(rows: pa.Table, carried: list[str]) -> pa.Table:
    """A document's labels of a target are adjacent, so a batch cuts only its first and last."""
    document = _joined(rows, [name for name in rows.column_names if name != "sense"])
    is_cut = pc.is_in(document, document.take([0, len(rows) - 1]))
    places = pa.table([document, rows["sense"], np.arange(len(rows))], ["document", "sense", "row"])
    groups = places.group_by(["document", "sense"], use_threads=False)
    counts = groups.aggregate([("row", "min"), ("row", "count")])
    firsts = counts["row_min"]
    rows, document = rows.take(firsts), counts["document"].combine_chunks()
    counts = pa.table(
        {
            "target": rows["target"],
            "sense": rows["sense"],
            "unfinished": pc.if_else(is_cut.take(firsts), document, None),
            "labels": counts["row_count"],
        }
    )
    counts = _measured(counts, document)
    values = {TOTAL: pa.repeat(TOTAL, len(rows))} | {name: _values(rows[name]) for name in carried}
    return pa.concat_tables(
        counts.append_column("column", pa.repeat(name, len(rows))).append_column("value", column)
        for name, column in values.items()
    )


def _joined(rows: pa.Table, columns: list[str]) -> pa.Array:
    parts = (rows[name].cast(pa.string()).combine_chunks() for name in columns)
    return pc.binary_join_element_wise(*parts, "\0", null_handling="replace")


def _values(column: pa.ChunkedArray) -> pa.ChunkedArray:
    days = pc.replace_substring_regex(column, _TIME_OF_DAY, r"\1")
    values = pc.utf8_trim_whitespace(pc.utf8_slice_codeunits(days, 0, _LONGEST_VALUE))
    return pc.if_else(pc.equal(values, ""), BLANK, values).fill_null(BLANK)


def _measured(counts: pa.Table, documents: pa.Array) -> pa.Table:
    """Add the other measures to counts per document and sense."""
    numbers, labels = documents.dictionary_encode().indices.to_numpy(), counts["labels"].to_numpy()
    sizes = np.bincount(numbers, labels).astype(np.int64)
    # A document counts under the first of its senses by name, whatever the order of its rows.
    order = pc.sort_indices(counts["sense"]).to_numpy()
    is_first = np.zeros(len(counts), np.int64)
    is_first[order[np.unique(numbers[order], return_index=True)[1]]] = 1
    counts = counts.append_column("documents", pa.array(is_first))
    counts = counts.append_column("squares", pa.array(labels * sizes[numbers]))
    return counts.append_column("largest", pa.array(sizes[numbers]))


def _shrink(tallies: pa.Table) -> pa.Table:
    tallies = _added_up(tallies, _GROUPS)
    totals = _added_up(tallies, ["column", "value"])
    for name in pc.unique(totals["column"]):
        own = totals.filter(pc.equal(totals["column"], name))
        if len(own) > _MAX_VALUES:
            order = [("labels", "descending"), ("value", "ascending")]
            common = own.sort_by(order)["value"][:_MAX_VALUES]
            rare = pc.and_not(pc.equal(tallies["column"], name), pc.is_in(tallies["value"], common))
            values = pc.if_else(rare, OTHER, tallies["value"])
            tallies = tallies.set_column(_GROUPS.index("value"), "value", values)
            tallies = _added_up(tallies, _GROUPS)
    return tallies


def _added_up(tallies: pa.Table, keys: list[str]) -> pa.Table:
    sums = tallies.group_by(keys, use_threads=False).aggregate(list(_MEASURES.items()))
    return sums.select([*keys, *map("_".join, _MEASURES.items())]).rename_columns(
        [*keys, *_MEASURES]
    )
