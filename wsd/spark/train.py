"""Fit each target's model on an executor."""

from collections.abc import Callable, Mapping
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame

from wsd import portable
from wsd.config import Target
from wsd.encoder.vectors import Encoder
from wsd.inventory import Inventory
from wsd.learning.train import train_target
from wsd.learning.with_encoder import with_encoder
from wsd.model import TargetModel
from wsd.spark.progress import progress
from wsd.spark.session import cores
from wsd.text.analysis import Analysis
from wsd.text.occurrences import example_table
from wsd.wording import counted

_TASKS_PER_CORE = 3  # targets differ in size


def train(
    occurrences: DataFrame,
    targets: Mapping[str, Target],
    analysis: Analysis,
    *,
    preset: str | None,
    inventory: Inventory,
    hide_form: bool = False,
    encoder: Encoder | None = None,
) -> dict[str, TargetModel]:
    """`occurrences` has the columns of an `example_table`."""
    learn = partial(
        train_target, analysis=analysis, preset=preset, hide_form=hide_form, encoder=encoder
    )
    shared = occurrences.sparkSession.sparkContext.broadcast((targets, inventory))

    def fit(name: str, rows: pa.Table) -> TargetModel:
        targets, inventory = shared.value
        return learn(rows, targets[name], inventory=inventory)

    with progress(f"Training {counted(len(targets), 'target')}"):
        models = _fit_each(occurrences, fit)
    # A target with no row never reaches an executor, but may have dictionary entries.
    for name in set(targets) - set(models):
        models[name] = learn(example_table([]), targets[name], inventory=inventory)
    return dict(sorted(models.items()))


def add_encoder(
    occurrences: DataFrame, models: Mapping[str, TargetModel], encoder: Encoder
) -> dict[str, TargetModel]:
    """Give bootstrapped models an encoder, from a sample of their occurrences."""
    shared = occurrences.sparkSession.sparkContext.broadcast(models)
    with progress("Teaching the encoder"):
        return _fit_each(
            occurrences, lambda name, rows: with_encoder(shared.value[name], rows, encoder)
        )


def _fit_each(
    occurrences: DataFrame, fit: Callable[[str, pa.Table], TargetModel]
) -> dict[str, TargetModel]:
    def run(key: tuple[pa.Scalar], rows: pa.Table) -> pa.Table:
        name = key[0].as_py()
        return pa.table({"model": [portable.to_bytes({name: fit(name, rows)})]})

    groups = occurrences.repartition(_TASKS_PER_CORE * cores(), "target").groupBy("target")
    models: dict[str, TargetModel] = {}
    for content in groups.applyInArrow(run, "model binary").toArrow()["model"]:
        models |= portable.from_bytes(content.as_py(), "An executor's model")
    return models
