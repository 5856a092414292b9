"""Every table of a store. docs/tables.md says what the columns mean."""

from typing import NamedTuple

import pyarrow as pa

from wsd.model import labelling, stored
from wsd.text import occurrences

_TEXT, _COUNT, _TIME = pa.string(), pa.int64(), pa.timestamp("us", "UTC")
_NUMBERS = pa.map_(_TEXT, pa.float64())
_OF_A_DOCUMENT = "source", "doc_id", "target"


class TableSpec(NamedTuple):
    name: str
    schema: pa.Schema
    keys: tuple[str, ...] = ()  # whose rows they are; `forget` deletes by these
    prose: str | None = None  # a column of messages, which name shards and put ids in double quotes
    is_merged: bool = True  # whether `maintain` merges its files


def _schema(**types: pa.DataType) -> pa.Schema:
    return pa.schema(types)


_CARRIED = occurrences.OCCURRENCES.get_field_index("carried")
OCCURRENCES = TableSpec(
    "occurrences",
    occurrences.OCCURRENCES.set(_CARRIED, pa.field("carried", pa.map_(_TEXT, _TEXT))),
    _OF_A_DOCUMENT,
)
LABELS = TableSpec("labels", labelling.LABELS, _OF_A_DOCUMENT)  # and the carried columns
VECTORS = TableSpec(  # only in a store that has used an encoder
    "vectors",
    _schema(source=_TEXT, doc_id=_TEXT, target=_TEXT, window=pa.binary(), vector=pa.binary()),
    _OF_A_DOCUMENT,
)
# Each version's rules keep files of their own, so that loading one opens no other's.
RULES = TableSpec("rules", stored.RULES, ("target",), is_merged=False)
MODELS = TableSpec(
    "models",
    _schema(
        target=_TEXT,
        model_version=_COUNT,
        active=pa.bool_(),
        promotion=_COUNT,
        created_at=_TIME,
        method=_TEXT,
        rules=_COUNT,
        digest=_TEXT,
        definition=_TEXT,
        libraries=_TEXT,
        store_format=_COUNT,
    ),
    ("target",),
)
SHARDS = TableSpec(
    "shards",
    _schema(
        source=_TEXT,
        format=_TEXT,
        options=_TEXT,
        size=_COUNT,
        stamp=_TEXT,
        occurrences=_COUNT,
        forgotten=pa.list_(_TEXT),
        search_id=_COUNT,
        # Only on the first row with its id: a thousand targets' forms are too much to repeat.
        searches=_TEXT,
        corpus=_TEXT,
        added=_COUNT,
        gone=pa.bool_(),
    ),
)
REJECTS = TableSpec(
    "rejects", _schema(source=_TEXT, position=_COUNT, reason=_TEXT), ("source",), "reason"
)
_TARGET_SUMMARY = _schema(
    target=_TEXT,
    model_version=_COUNT,
    labels=_COUNT,
    coverage=pa.float64(),
    shares=_NUMBERS,
    flags=pa.list_(_TEXT),
    documents=_COUNT,
    votes=_NUMBERS,
    forms=pa.map_(_TEXT, _COUNT),
)
RUNS = TableSpec(
    "runs",
    _schema(
        run_id=_TEXT,
        command=_TEXT,
        started_at=_TIME,
        seconds=pa.float64(),
        timings=_NUMBERS,
        **dict.fromkeys("shards_read shards_unchanged documents rejects labels".split(), _COUNT),
        targets=pa.list_(pa.struct(_TARGET_SUMMARY)),
        warnings=pa.list_(_TEXT),
        **dict.fromkeys("shards_waiting shards_moved shards_gone".split(), _COUNT),
    ),
    prose="warnings",
)
# It knows a document by its text's hash, which holds wherever the document moves.
AUDITS = TableSpec(
    "audits",
    _schema(
        target=_TEXT,
        audit=_TEXT,
        drawn_at=_TIME,
        key=_TEXT,
        window_key=_TEXT,
        **dict.fromkeys("place text_hash start_char end_char model_version".split(), _COUNT),
        sense=_TEXT,
        confidence=pa.float64(),
        least_confidence=pa.float64(),
        stratum_labels=_COUNT,
        choices=pa.list_(_TEXT),
        answer=_TEXT,
    ),
    ("target",),
)
ALL = OCCURRENCES, LABELS, RULES, MODELS, SHARDS, REJECTS, RUNS, VECTORS, AUDITS
