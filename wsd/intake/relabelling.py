"""A run's new labels: of what it has read, and of the stored occurrences that it redoes."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from pyspark.sql import Window
from pyspark.sql import functions as F

from wsd.core.config import OTHER
from wsd.encoder.vectors import VECTOR_COLUMNS
from wsd.intake.carried import column_name
from wsd.intake.intake import Intake
from wsd.model.defined import DEFINED_PATTERN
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
from wsd.text.forms import count_forms

_UNLISTED_SHOWN = 3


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

    def summaries(self) -> list[TargetSummary]:
        senses: dict[str, dict[str | None, tuple[int, float]]] = defaultdict(dict)
        words: dict[str, Counter[str]] = defaultdict(Counter)
        document = "target", "source", "doc_id"
        tallies = self._labels.groupBy(*document, "sense", "word").count()
        vote = F.col("count") / F.sum("count").over(Window.partitionBy(*document))
        groups = tallies.withColumn("vote", vote).groupBy("target", "sense", "word")
        with progress("Labelling"):
            for target, sense, word, labels, votes in groups.sum("count", "vote").collect():
                earlier = senses[target].get(sense, (0, 0.0))
                senses[target][sense] = earlier[0] + labels, earlier[1] + votes
                words[target][word] += labels
        unlisted = self._unlisted_long_forms()
        return [
            replace(
                TargetSummary.of(name, model.version, senses[name]),
                forms=count_forms(words[name], model.target),
                unlisted=unlisted[name],
            )
            for name, model in sorted(self._models.items())
            if name in senses
        ]

    def _unlisted_long_forms(self) -> dict[str, dict[str, int]]:
        """The commonest of each acronym, with their labels."""
        found: dict[str, dict[str, int]] = defaultdict(dict)
        if any(model.target.acronym for model in self._models.values()):
            long_form = F.regexp_extract("rule", DEFINED_PATTERN, 1).alias("long_form")
            others = self._labels.where(F.col("sense") == OTHER).select("target", long_form)
            counts = others.where("long_form != ''").groupBy("target", "long_form").count()
            order = Window.partitionBy("target").orderBy(F.desc("count"), "long_form")
            ranked = counts.withColumn("rank", F.row_number().over(order))
            for row in ranked.where(f"rank <= {_UNLISTED_SHOWN}").sort("rank").collect():
                found[row["target"]][row["long_form"]] = row["count"]
        return found

    def writes(self, outdated: str) -> list[Write]:
        columns = {column_name(name): carried_values()[name] for name in self._carried}
        labels = self._labels.withColumns(columns).drop("carried", *VECTOR_COLUMNS.names)
        return [Write(tables.LABELS, labels, outdated), *vectors.new_vectors(self._labels)]
