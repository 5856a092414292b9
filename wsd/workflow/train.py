"""Learn from examples, and label the corpus if there is one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from wsd.config import Target
from wsd.encoder.vectors import Encoder
from wsd.inventory import Inventory
from wsd.learning.train import MAX_UNLABELLED
from wsd.listing import Corpus
from wsd.model import TargetModel
from wsd.readers.options import MAX_REJECTS
from wsd.records import Example
from wsd.spark.corrected import corrected_examples
from wsd.spark.session import spark_session
from wsd.spark.train import train
from wsd.store.vectors import corpus_sample, encoded
from wsd.text.analysis import Analysis
from wsd.text.occurrences import example_table
from wsd.workflow.run import Run


def train_store(
    run: Run,
    examples: Sequence[Example],
    targets: Mapping[str, Target],
    corpus: Corpus,
    analysis: Analysis,
    *,
    preset: str | None = None,
    inventory: Inventory | None = None,
    encoder: Encoder | None = None,
    max_rejects: float = MAX_REJECTS,
) -> dict[str, TargetModel]:
    """With a corpus, the examples also seed a bootstrap over a sample of their occurrences."""
    # An inventory often covers more words than the examples, and must not undo their models.
    untouched = set(run.catalog.active) - {one.target for one in examples} if examples else set()
    targets = {name: target for name, target in targets.items() if name not in untouched}
    intake = run.read(corpus, [(target, analysis) for target in targets.values()], max_rejects)
    occurrences = spark_session().createDataFrame(example_table(examples))
    corrections = run.catalog.corrections
    if corrected := [name for name in targets if corrections.get(name)]:
        taught = corrected_examples(intake.occurrences(corrected), corrections)
        occurrences = occurrences.unionByName(taught, allowMissingColumns=True)
    if corpus.entries:
        unlabelled = corpus_sample(intake.occurrences(list(targets)), MAX_UNLABELLED)
        occurrences = occurrences.unionByName(unlabelled, allowMissingColumns=True)
    with (
        run.timed("learn"),
        encoded(occurrences, targets, run.store, encoder, run.writing) as occurrences,
    ):
        models = train(
            occurrences,
            targets,
            analysis,
            preset=preset,
            inventory=inventory or Inventory(),
            encoder=encoder,
        )
    return {
        name: replace(model, corrections=corrections.get(name, {}))
        for name, model in models.items()
    }
