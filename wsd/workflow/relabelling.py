"""A run's new labels: of what it has read, and of the stored occurrences that it redoes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from wsd import sql
from wsd.encoder.vectors import NEW_WINDOW, VECTOR_COLUMNS
from wsd.model import TargetModel
from wsd.spark.frames import (
    MANY_TARGETS,
    by_document,
    cached,
    carried_values,
    in_order,
    union,
    without_needless_windows,
)
from wsd.spark.label import label
from wsd.spark.progress import progress
from wsd.store import vectors
from wsd.store.runs import TargetSummary
from wsd.store.tables import Store
from wsd.workflow.carried import column_name
from wsd.workflow.intake import Intake


class NewLabels:
    """Cached, so that counting them and writing them labels only once."""

    def __init__(
        self,
        store: Store,
        intake: Intake,
        stored: Sequence[DataFrame],
        models: Mapping[str, TargetModel],
    ) -> None:
        self._store, self._models = store, models
        self._carried = sorted(
            {name for one in intake.ledger.values() for name in one.options.carried}
        )
        fresh = intake.fresh
        if not any(model.needs_windows for model in models.values()):
            analyses = [model.analysis for model in models.values()]
            fresh = [without_needless_windows(frame, analyses) for frame in fresh]
            stored = [without_needless_windows(frame, analyses) for frame in stored]
        if len(models) > MANY_TARGETS:  # in the shards' order, a block has too few of each target
            fresh = [in_order(frame) for frame in fresh]
        frames = fresh + [by_document(frame, intake.rows, len(models)) for frame in stored]
        occurrences = union(frame.where(sql.is_in("target", models)) for frame in frames)
        if encoders := {name: one.head.encoder for name, one in models.items() if one.head}:
            occurrences = vectors.with_stored_vectors(occurrences, store, encoders)
            occurrences = by_document(occurrences, intake.rows)
        self._labels = cached(label(occurrences, models))

    def close(self) -> None:
        self._labels.unpersist()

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

    def write(self, *, replace: str) -> None:
        if NEW_WINDOW in self._labels.columns:
            vectors.keep_new_vectors(self._labels, self._store)
        columns = {column_name(name): carried_values()[name] for name in self._carried}
        labels = self._labels.withColumns(columns).drop("carried", *VECTOR_COLUMNS.names)
        self._store.write("labels", labels, replace=replace)
