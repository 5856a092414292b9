"""The SQL behind `wsd export`. Spark and `deltalake` both run it, so it keeps to what both know."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from wsd.core.table_names import quoted
from wsd.spark import sql

PERIODS = {"year": 4, "month": 7, "day": 10}  # the length of an ISO date that is cut to each
_PLACE = "target, source, doc_id, start_char, end_char"


class Selection(NamedTuple):
    targets: Sequence[str]
    senses: Sequence[str] = ()  # none for all
    min_confidence: float = 0

    @property
    def of_targets(self) -> str:
        return sql.is_in("target", self.targets)

    @property
    def is_sure(self) -> str:
        least = f"confidence >= CAST('{self.min_confidence!r}' AS DOUBLE)"
        return least if self.min_confidence else sql.EVERYTHING

    @property
    def is_wanted(self) -> str:
        return f"{self.is_sure} AND {sql.is_in('sense', self.senses) if self.senses else 'true'}"


def labels_with_windows(
    selection: Selection, columns: Sequence[str], surest: int | None, shards: str
) -> str:
    """These columns of `labels`, and the window. `shards` is a predicate on `source`."""
    named = ", ".join(f"{quoted(name)} AS c{at}" for at, name in enumerate(columns))
    rows = f"""
        SELECT * FROM (
            SELECT {named}, {_PLACE}, word, sense, confidence FROM {{labels}}
            WHERE {selection.of_targets} AND {shards} AND {selection.is_wanted}
        ) l LEFT JOIN ({_windows("{occurrences}", f"{selection.of_targets} AND {shards}")}) o
        USING ({_PLACE})"""
    order = "source, position, doc_id, start_char, end_char, target"
    if surest:
        # Many labels are equally sure. The hash picks among those as if at random.
        order = "target, sense, confidence DESC, text_hash, source, doc_id, start_char"
        rows = f"SELECT * FROM ({rows}) r WHERE sense IS NOT NULL"
        rows = _first(rows, "target, sense, text_hash", order, 1, "in_text")
        rows = _first(rows, "target, sense", order, surest, "in_sense")
    wanted = ", ".join(f"c{at}" for at in range(len(columns)))
    return f"SELECT {wanted}, text_before, word, text_after FROM ({rows}) r ORDER BY {order}"


def _windows(occurrences: str, where: str) -> str:
    """One per place. Two texts with one id leave it unknown."""
    sides = (
        f"CASE WHEN min(text_hash) = max(text_hash) THEN first_value(`{side}`) END AS text_{side}"
        for side in ("before", "after")
    )
    return f"""
        SELECT {_PLACE}, min(position) AS position, min(text_hash) AS text_hash, {", ".join(sides)}
        FROM {occurrences} WHERE {where} GROUP BY {_PLACE}"""


def labels_in_context(columns: Sequence[str], labels: str, occurrences: str) -> str:
    """For Spark only: a view of the two tables, whose names are quoted."""
    taken = "text_before", "text_after"
    named = (f"l.{quoted(name)} AS {quoted(unlike(taken, name))}" for name in columns)
    return f"""
        SELECT {", ".join(named)}, o.text_before, o.text_after
        FROM {labels} l LEFT JOIN ({_windows(occurrences, sql.EVERYTHING)}) o USING ({_PLACE})"""


def unlike(taken: Collection[str], carried: str) -> str:
    """The name of a carried column, beside others."""
    return f"carried_{carried}" if carried in taken else carried


def _first(rows: str, group: str, order: str, count: int, rank: str) -> str:
    numbered = f"row_number() OVER (PARTITION BY {group} ORDER BY {order}) AS {rank}"
    return f"SELECT * FROM (SELECT *, {numbered} FROM ({rows}) r) r WHERE {rank} <= {count}"


def tallies_by(selection: Selection, column: str, period: str | None) -> str:
    """Per target, value and sense: the labels, and the `Sizes` of all the value's documents."""
    value = quoted(column)
    if period:
        date = "^dddd-dd-dd"[: PERIODS[period] + 1].replace("d", "[0-9]")
        cut = f"substr({value}, 1, {PERIODS[period]})"
        value = f"CASE WHEN regexp_like({value}, '{date}') THEN {cut} ELSE {value} END"
    return f"""
        WITH chosen AS (
            SELECT target, coalesce({value}, '') AS value, source, doc_id,
                CASE WHEN {selection.is_sure} THEN sense END AS sense
            FROM {{labels}} WHERE {selection.of_targets}
        )
        SELECT target, value, sense, labels, documents, total, squares, largest
        FROM (SELECT target, value, sense, count(*) AS labels FROM chosen GROUP BY 1, 2, 3) s
        JOIN (
            SELECT target, value, count(*) AS documents, sum(n) AS total,
                sum(n * n) AS squares, max(n) AS largest
            FROM (
                SELECT target, value, count(*) AS n FROM chosen
                GROUP BY target, value, source, doc_id
            ) d GROUP BY 1, 2
        ) t USING (target, value)
        ORDER BY target, value"""


def spans_by_text(selection: Selection) -> str:
    """For Spark only. A text's labels do not depend on its shard, so its hash finds them.

    Where two texts have one id and a word at the same place, a sense holds only if both have it.
    """
    return f"""
        SELECT text_hash, sort_array(collect_list(CASE WHEN {selection.is_wanted} THEN
            struct(start_char, end_char, target, word, sense, confidence) END)) AS spans
        FROM (
            SELECT text_hash, start_char, end_char, target, min(o.word) AS word,
                CASE WHEN count(sense) = count(*) AND min(sense) = max(sense) THEN min(sense) END
                    AS sense,
                min(confidence) AS confidence
            FROM {{labels}} l JOIN {{occurrences}} o USING ({_PLACE})
            WHERE {selection.of_targets} GROUP BY 1, 2, 3, 4
        ) GROUP BY text_hash"""
