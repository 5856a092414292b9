"""A run's new labels: of what it has read, and of the stored occurrences that it redoes."""

from collections import defaultdict
from collections.abc import Mapping

from pyspark.sql import Window
from pyspark.sql import functions as F

from wsd.encoder.vectors import VECTOR_COLUMNS
from wsd.intake.carried import column_name
from wsd.intake.intake import Intake
from wsd.model.target_model import TargetModel
from wsd.spark import sql
from wsd.spark.frames import (
    MANY_TARGETS,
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


class NewLabels:
    """Cached, so that counting them and writing them labels only once."""

    def __init__(
        self, store: Store, intake: Intake, redone: str, models: Mapping[str, TargetModel]
    ) -> None:
        """`redone` is a predicate for the stored occurrences that are labelled again."""
        self._models = models
        self._carried = sorted(
            {name for one in intake.ledger.values() for name in one.options.carried}
        )
        fresh, stored = intake.fresh, intake.stored(redone)
        if not any(model.needs_windows for model in models.values()):
            analyses = [model.analysis for model in models.values()]
            fresh = [without_needless_windows(frame, analyses) for frame in fresh]
            stored = [without_needless_windows(frame, analyses) for frame in stored]
        if (
            len(models) > MANY_TARGETS
        ):  # sorted by target, since labelling a few rows of each at a time is slow
            fresh = [in_order(frame) for frame in fresh]
        frames = fresh + [by_document(frame, intake.rows, len(models)) for frame in stored]
        occurrences = union(frame.where(sql.is_in("target", models)) for frame in frames)
        if encoders := {name: one.head.encoder for name, one in models.items() if one.head}:
            occurrences = vectors.with_stored_vectors(occurrences, store, encoders)
            occurrences = by_document(occurrences, intake.rows)
        self._labels = cached(label(occurrences, models))

    def close(self) -> None:
        release(self._labels)

    def summaries(self) -> list[TargetSummary]:
        counts: dict[str, dict[str | None, tuple[int, float]]] = defaultdict(dict)
        document = "target", "source", "doc_id"
        tallies = self._labels.groupBy(*document, "sense").count()
        vote = F.col("count") / F.sum("count").over(Window.partitionBy(*document))
        tallies = tallies.withColumn("vote", vote).groupBy("target", "sense").sum("count", "vote")
        with progress("Labelling"):
            for target, sense, labels, votes in tallies.collect():
                counts[target][sense] = labels, votes
        return [
            TargetSummary.of(name, self._models[name].version, counts[name])
            for name in sorted(counts)
        ]

    def writes(self, outdated: str) -> list[Write]:
        columns = {column_name(name): carried_values()[name] for name in self._carried}
        labels = self._labels.withColumns(columns).drop("carried", *VECTOR_COLUMNS.names)
        return [Write(tables.LABELS, labels, outdated), *vectors.new_vectors(self._labels)]
