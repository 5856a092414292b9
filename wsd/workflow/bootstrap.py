"""The main job: learn from seeds, and label the corpus."""

from collections.abc import Mapping, Sequence
from contextlib import closing

from pyspark.sql import DataFrame

from wsd.config import Config, Target
from wsd.learning.bootstrap import bootstrap
from wsd.learning.corrections import Corrections
from wsd.model import TargetModel
from wsd.shards import Shard
from wsd.spark.count import SparkEvidence
from wsd.spark.extract import MAX_REJECTS
from wsd.text.analysis import Analysis
from wsd.text.forms import with_forms
from wsd.workflow.run import Run


def bootstrap_store(
    run: Run,
    config: Config,
    shards: Sequence[Shard],
    analysis: Analysis,
    *,
    preset: str | None = None,
    max_rejects: float = MAX_REJECTS,
) -> dict[str, TargetModel]:
    """Learn from these shards and from all that the store already holds of the targets."""
    targets = [with_forms(target, config.language) for target in config.targets]
    intake = run.read(shards, [(target, analysis) for target in targets], max_rejects)
    occurrences = intake.occurrences([target.name for target in targets])
    with run.timed("learn"):
        return learn(occurrences, intake.rows, targets, analysis, preset, run.catalog.corrections)


def learn(
    occurrences: DataFrame,
    rows: int,
    targets: Sequence[Target],
    analysis: Analysis,
    preset: str | None,
    corrections: Mapping[str, Corrections] | None = None,
) -> dict[str, TargetModel]:
    with closing(SparkEvidence(occurrences, rows)) as evidence:
        return bootstrap(evidence, targets, analysis, preset, corrections)
