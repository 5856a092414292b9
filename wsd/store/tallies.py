"""How many labels each sense has: in all, and for each value of each carried column."""

from collections.abc import Collection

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
_TALLIES = pa.schema({**dict.fromkeys(_KEYS, pa.string()), "labels": pa.int64()})
_TIME_OF_DAY = r"^(\d{4}-\d\d-\d\d)[T ]\d\d:.*"
_LONGEST_VALUE = 60
_MAX_VALUES = 20_000  # per column: every day of fifty years


def tally_labels(store: Store, targets: Collection[str]) -> pa.Table:
    """Times count as their day. In a column with too many values, the rarest count as `OTHER`."""
    carried = [name for name in store.columns(tables.LABELS) if name not in LABELS.names]

    def prepare(rows: pa.Table) -> pa.Table:
        rows = of_targets(rows, targets)
        values = {TOTAL: pa.repeat(TOTAL, len(rows))}
        for name in carried:
            days = pc.replace_substring_regex(rows[name], _TIME_OF_DAY, r"\1")
            values[name] = pc.utf8_slice_codeunits(days, 0, _LONGEST_VALUE).fill_null(BLANK)
        labels, ones = (rows["target"], rows["sense"]), pa.repeat(1, len(rows))
        return pa.concat_tables(
            pa.table([*labels, pa.repeat(name, len(rows)), column, ones], schema=_TALLIES)
            for name, column in values.items()
        )

    return store.fold(
        tables.LABELS, Fold(["target", "sense", *carried], _TALLIES, prepare, _shrink)
    )


def _shrink(tallies: pa.Table) -> pa.Table:
    tallies = _added_up(tallies, _KEYS)
    totals = _added_up(tallies, ["column", "value"])
    for name in pc.unique(totals["column"]):
        own = totals.filter(pc.equal(totals["column"], name))
        if len(own) > _MAX_VALUES:
            order = [("labels", "descending"), ("value", "ascending")]
            common = own.sort_by(order)["value"][:_MAX_VALUES]
            rare = pc.and_not(pc.equal(tallies["column"], name), pc.is_in(tallies["value"], common))
            values = pc.if_else(rare, OTHER, tallies["value"])
            tallies = _added_up(tallies.set_column(_KEYS.index("value"), "value", values), _KEYS)
    return tallies


def _added_up(tallies: pa.Table, keys: list[str]) -> pa.Table:
    sums = tallies.group_by(keys, use_threads=False).aggregate([("labels", "sum")])
    return sums.select([*keys, "labels_sum"]).rename_columns([*keys, "labels"])
