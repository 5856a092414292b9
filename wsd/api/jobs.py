"""The scheduled jobs as functions, for a notebook or a task that has its own Spark session."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import Any

from pyspark.sql import SparkSession

from wsd.api.fitting import Seeds, Settings, checked_config, checked_examples, with_seeds
from wsd.api.model import Path
from wsd.core.errors import InputError
from wsd.core.records import Example
from wsd.evaluation.sheets import gate_gold
from wsd.learn.material import Material
from wsd.learn.method import Method
from wsd.readers.corpus.listing import Corpus
from wsd.readers.options import MAX_REJECTS, ReadOptions
from wsd.store.database import registered
from wsd.store.runs import RunRecord
from wsd.store.store import Store
from wsd.system.session import classic_session, using
from wsd.workflow import learning, upkeep


def bootstrap_store(
    spark: SparkSession,
    *,
    corpus: Path,
    store: Path,
    seeds: Seeds | None = None,
    config: Settings | None = None,
    analysis: str | None = None,
    preset: str | None = None,
    encoder: str | None = None,
    gate: Iterable[Example] | bool = False,
    promote: bool = True,
    database: str | None = None,
    **reading: Any,
) -> RunRecord:
    """As `wsd bootstrap`. `reading` takes its options for reading files, such as `carry`.

    The `gate` is gold examples, or True for the store's audits.
    """
    checked = checked_config(with_seeds(config, seeds), needs_seeds=True)
    what = Material.from_seeds(checked), Method.chosen(checked, True, analysis, preset, encoder)
    gold = [] if isinstance(gate, bool) else checked_examples(gate)
    with _job(spark, corpus, store, database, reading) as places:
        answers = gate_gold(places[0], []) if gate is True else []
        promotion = learning.Promotion(promote, gold, answers)
        return learning.bootstrap_store(*places, *what, promotion)[0]


def label_store(
    spark: SparkSession, *, corpus: Path, store: Path, database: str | None = None, **reading: Any
) -> RunRecord:
    """As `wsd label`. The record's `shards_waiting` counts the shards that could not be read."""
    with _job(spark, corpus, store, database, reading) as places:
        return upkeep.label_store(*places)


@contextmanager
def _job(
    spark: SparkSession, corpus: Path, store: Path, database: str | None, reading: dict[str, Any]
) -> Iterator[tuple[Store, Corpus]]:
    max_rejects = reading.pop("max_rejects", MAX_REJECTS)
    if not 0 <= max_rejects <= 1:
        raise InputError(f"max_rejects: {max_rejects} is not between 0 and 1.")
    given = _checked(reading)
    with using(spark):
        classic_session()
        opened = Store(os.fspath(store))
        listed = replace(Corpus.at(os.fspath(corpus), given, opened.path), max_rejects=max_rejects)
        with registered(opened, database):
            yield opened, listed


def _checked(reading: Mapping[str, Any]) -> dict[str, Any]:
    known = [one.name for one in fields(ReadOptions) if one.metadata["for"] in ("corpus", "both")]
    if unknown := [name for name in reading if name not in known]:
        raise InputError(f"{unknown[0]}: no such option. A corpus takes {', '.join(known)}.")
    return ReadOptions.given("corpus", reading)
