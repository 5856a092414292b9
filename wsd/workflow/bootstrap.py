"""The main job: learn from seeds, and label the corpus."""

from wsd.config import Config
from wsd.encoder.vectors import Encoder
from wsd.learning.train import MAX_UNLABELLED
from wsd.listing import Corpus
from wsd.model import TargetModel
from wsd.readers.options import MAX_REJECTS
from wsd.spark.learn import learn
from wsd.spark.train import add_encoder
from wsd.store.vectors import corpus_sample, encoded
from wsd.text.analysis import Analysis
from wsd.text.forms import with_forms
from wsd.workflow.intake import Intake
from wsd.workflow.run import Run


def bootstrap_store(
    run: Run,
    config: Config,
    corpus: Corpus,
    analysis: Analysis,
    *,
    preset: str | None = None,
    encoder: Encoder | None = None,
    max_rejects: float = MAX_REJECTS,
) -> dict[str, TargetModel]:
    """Learn from the corpus and from all that the store already holds of the targets."""
    targets = [with_forms(target, config.language) for target in config.targets]
    intake = run.read(corpus, [(target, analysis) for target in targets], max_rejects)
    occurrences = intake.occurrences([target.name for target in targets])
    with run.timed("learn"):
        models = learn(occurrences, intake.rows, targets, analysis, preset, run.catalog.corrections)
        return teach_encoder(run, intake, models, encoder)


def teach_encoder(
    run: Run, intake: Intake, models: dict[str, TargetModel], encoder: Encoder | None
) -> dict[str, TargetModel]:
    # An encoder would read a confusion set's answer off its spelling.
    seeded = {n: one for n, one in models.items() if one.learned and not one.features.hide_form}
    if not (encoder and seeded):
        return models
    sample = corpus_sample(intake.occurrences(list(seeded)), MAX_UNLABELLED)
    with encoded(sample, seeded, run.store, encoder, run.writing) as sample:
        return models | add_encoder(sample, seeded, encoder)
