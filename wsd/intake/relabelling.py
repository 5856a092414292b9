"""A run's new labels: of what it has read, and of the stored occurrences that it redoes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import functions as F

from wsd.encoder.vectors import VECTOR_COLUMNS
from wsd.intake.carried import column_name
from wsd.intake.intake import Intake
from wsd.model.labelling import LABELS
from wsd.model.tallying import TALLY_COLUMNS, TALLY_KEY, label_for_tallies
from wsd.model.target_model import Models
from wsd.spark import sql
from wsd.spark.frames import (
    MANY_TARGETS,
    ROWS_PER_BLOCK,
    by_document,
    cached,
    carried_values,
    in_order,
    release,
    union,
    without_needless_windows,
)
from wsd.spark.label import label
from wsd.spark.progress import progress
from wsd.store import tables, vectors
from wsd.store.delta import Write
from wsd.store.runs import TargetSummary
from wsd.store.store import Store
from wsd.text.forms import count_forms
from wsd.text.occurrences import of_targets

_UNLISTED_SHOWN = 3

Tally = Sequence[Any]  # the `TALLY_KEY`, and the labels and votes that have it


class LabelsOnSpark:
    """Cached, so that counting them and writing them labels only once."""

    def __init__(self, store: Store, intake: Intake, redone: str, models: Models) -> None:
        """`redone` is a predicate for the stored occurrences that are labelled again."""
        self._carried = intake.carried
        fresh, stored = intake.fresh, intake.stored(redone)
        if not any(model.needs_windows for model in models.values()):
            analyses = [model.analysis for model in models.values()]
            fresh = [without_needless_windows(frame, analyses) for frame in fresh]
            stored = [without_needless_windows(frame, analyses) for frame in stored]
        if len(models) > MANY_TARGETS:  # labelling a few rows of each at a time is slow
            fresh = [in_order(frame) for frame in fresh]
        frames = fresh + [by_document(frame, intake.rows, len(models)) for frame in stored]
        occurrences = union(frame.where(sql.is_in("target", models)) for frame in frames)
        if encoders := {name: one.head.encoder for name, one in models.items() if one.head}:
            occurrences = vectors.with_stored_vectors(occurrences, store, encoders)
            occurrences = by_document(occurrences, intake.rows)
        self._labels = cached(label(occurrences, models))

    def close(self) -> None:
        release(self._labels)

    def tallies(self) -> Iterable[Tally]:
        with progress("Labelling"):
            return self._labels.groupBy(*TALLY_KEY).agg(F.count("*"), F.sum("vote")).collect()

    def writes(self, outdated: str) -> list[Write]:
        columns = {column_name(name): carried_values()[name] for name in self._carried}
        labels = self._labels.drop(*TALLY_COLUMNS.names, *VECTOR_COLUMNS.names)
        labels = labels.withColumns(columns).drop("carried")
        return [Write(tables.LABELS, labels, outdated), *vectors.new_vectors(self._labels)]


class LabelsHere:
    """For stored occurrences that are so few that Spark would take longer to start."""

    def __init__(self, intake: Intake, occurrences: pa.Table, models: Models) -> None:
        self._carried = intake.carried
        batches = of_targets(occurrences, models).to_batches()
        columns = [*LABELS, tables.OCCURRENCES.schema.field("carried"), *TALLY_COLUMNS]
        schema = pa.schema(columns)
        with progress("Labelling"):
            parts = label_for_tallies(batches, models, ROWS_PER_BLOCK)
            selected = (part.select(schema.names) for part in parts)
            self._labels = pa.concat_tables([schema.empty_table(), *selected])

    def tallies(self) -> Iterable[Tally]:
        sums = self._labels.group_by(TALLY_KEY).aggregate([("vote", "count"), ("vote", "sum")])
        return [list(row.values()) for row in sums.to_pylist()]

    def writes(self, outdated: str) -> list[Write]:
        labels = self._labels.select(LABELS.names)
        for name in self._carried:
            values = pc.map_lookup(self._labels["carried"], pa.scalar(name), "first")
            labels = labels.append_column(column_name(name), values)
        return [Write(tables.LABELS, labels, outdated)]


def summaries(tallies: Iterable[Tally], models: Models) -> list[TargetSummary]:
    senses: dict[str, dict[str | None, tuple[int, float]]] = defaultdict(dict)
    words: dict[str, Counter[str]] = defaultdict(Counter)
    unlisted: dict[str, Counter[str]] = defaultdict(Counter)
    # In order, so that forms and long forms that are equally common are listed alike each time.
    for target, sense, word, long_form, labels, votes in sorted(tallies, key=_spelling):
        earlier = senses[target].get(sense, (0, 0.0))
        senses[target][sense] = earlier[0] + labels, earlier[1] + votes
        words[target][word] += labels
        if long_form:
            unlisted[target][long_form] += labels
    return [
        replace(
            TargetSummary.of(name, model.version, senses[name]),
            forms=count_forms(words[name], model.target),
            unlisted=dict(unlisted[name].most_common(_UNLISTED_SHOWN)),
        )
        for name, model in sorted(models.items())
        if name in senses
    ]


def _spelling(tally: Tally) -> tuple[str, str]:
    return tally[3] or "", tally[2]
