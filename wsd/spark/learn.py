"""Learn from a corpus alone: from seeds, or from the spellings of a confusion set."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace

import pyarrow as pa
from pyspark.sql import DataFrame

from wsd import sql
from wsd.config import Target
from wsd.inventory import Inventory
from wsd.learning.bootstrap import bootstrap
from wsd.learning.confusion import checked, form_hits, is_confusion_set, labelled_by_form
from wsd.learning.corrections import Corrections
from wsd.learning.seed_hits import TargetHits
from wsd.model import TargetModel
from wsd.spark.count import SparkEvidence
from wsd.spark.sampling import first_by_hash
from wsd.spark.train import train
from wsd.text.analysis import Analysis
from wsd.text.occurrences import by_target

MAX_SPELLED_OUT = 20_000  # occurrences per target


def learn(
    occurrences: DataFrame,
    rows: int,
    targets: Sequence[Target],
    analysis: Analysis,
    preset: str | None,
    corrections: Mapping[str, Corrections] | None = None,
) -> dict[str, TargetModel]:
    models: dict[str, TargetModel] = {}
    if seeded := [target for target in targets if not is_confusion_set(target)]:
        with closing(SparkEvidence(occurrences, rows)) as evidence:
            models |= bootstrap(evidence, seeded, analysis, preset, corrections)
    if spelled := list(filter(is_confusion_set, targets)):
        for name, model in _from_spellings(occurrences, spelled, analysis, preset).items():
            models[name] = replace(
                checked(model), corrections=dict((corrections or {}).get(name, {}))
            )
    return models


def _from_spellings(
    occurrences: DataFrame, targets: Sequence[Target], analysis: Analysis, preset: str | None
) -> dict[str, TargetModel]:
    # A document uses both "their" and "there".
    by_name = {one.name: replace(one, one_sense_per_document=False) for one in targets}
    examples = _spelled_out(occurrences, by_name)
    return train(examples, by_name, analysis, preset=preset, inventory=Inventory(), hide_form=True)


def count_form_hits(occurrences: DataFrame, targets: Sequence[Target]) -> list[TargetHits]:
    """How often each form of some confusion sets occurs, and whether `learn` would learn them."""
    by_name = {target.name: target for target in targets}
    own = occurrences.where(sql.is_in("target", by_name))
    distinct = own.select("target", "word", "text_hash", "start_char").distinct()
    words: dict[str, dict[str, int]] = defaultdict(dict)
    for name, word, count in distinct.groupBy("target", "word").count().collect():
        words[name][word] = count
    sampled = defaultdict(set)
    for name, word in _spelled_out(own, by_name).select("target", "word").distinct().collect():
        sampled[name].add(word)
    return [form_hits(target, words[name], sampled[name]) for name, target in by_name.items()]


def _spelled_out(occurrences: DataFrame, by_name: Mapping[str, Target]) -> DataFrame:
    """A sample of the occurrences whose form tells their sense, with it in `senses`."""

    def add_senses(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for name, rows in by_target(pa.table(batch)):
                yield from labelled_by_form(rows, by_name[name]).to_batches()

    own = occurrences.where(sql.is_in("target", by_name))
    schema = own.selectExpr("*", "CAST(NULL AS array<string>) AS senses").schema
    return first_by_hash(own.mapInArrow(add_senses, schema), MAX_SPELLED_OUT)
