"""Fit each target's model on an executor."""

from collections.abc import Mapping
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame

from wsd.config import Target
from wsd.encoder.vectors import Encoder
from wsd.inventory import Inventory
from wsd.learning.train import train_target
from wsd.model import TargetModel
from wsd.spark.frames import spark_schema
from wsd.spark.progress import progress
from wsd.spark.session import cores
from wsd.store.models import definition_of, model_from, rule_table
from wsd.text.analysis import Analysis
from wsd.text.occurrences import example_table

_FITTED = pa.schema({"definition": pa.string(), "rules": pa.binary()})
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

    def fit(key: tuple[pa.Scalar], rows: pa.Table) -> pa.Table:
        targets, inventory = shared.value
        target = targets[key[0].as_py()]
        model = learn(rows, target, inventory=inventory)
        return pa.table([[definition_of(model)], [_packed(rule_table([model]))]], schema=_FITTED)

    groups = occurrences.repartition(_TASKS_PER_CORE * cores(), "target").groupBy("target")
    with progress(f"Training {len(targets):,} targets"):
        fitted = groups.applyInArrow(fit, spark_schema(_FITTED)).toArrow()
    models = {}
    for definition, rules in zip(*fitted.columns, strict=True):
        model = model_from(definition.as_py(), pa.ipc.open_stream(rules.as_buffer()).read_all())
        models[model.target.name] = model
    # A target with no row never reaches an executor, but may have dictionary entries.
    for name in set(targets) - set(models):
        models[name] = learn(example_table([]), targets[name], inventory=inventory)
    return dict(sorted(models.items()))


def _packed(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="lz4")
    with pa.ipc.new_stream(sink, table.schema, options=options) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()
