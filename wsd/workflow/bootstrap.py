"""The main job: learn from seeds, and label the corpus."""

from collections.abc import Sequence

from wsd.config import Config
from wsd.model import TargetModel
from wsd.shards import Shard
from wsd.spark.extract import MAX_REJECTS
from wsd.spark.learn import learn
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
