"""Label marked examples with a store's models, or with models trained on the other folds."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pyarrow as pa

from wsd.core.errors import InputError
from wsd.core.machine import under_spark_submit
from wsd.core.records import Example, Label
from wsd.core.wording import counted, list_some
from wsd.encoder.vectors import with_vectors
from wsd.evaluation.judging import cross_validate, judge_labels
from wsd.evaluation.scores import Judged
from wsd.evaluation.sheets import judge_answered, sheet_answers, sheet_gold
from wsd.learn.fit import fit
from wsd.learn.material import Material
from wsd.learn.method import Method
from wsd.learn.source import TableSource
from wsd.model.prediction import predict
from wsd.model.target_model import TargetModel
from wsd.store.models import load_models
from wsd.store.store import Store
from wsd.text.analysis import analyse

logger = logging.getLogger(__name__)

_WORTH_STARTING_SPARK = 30_000  # examples


def predictions(examples: Sequence[Example], models: Mapping[str, TargetModel]) -> list[Label]:
    """In this process, unless there is a cluster or enough work to pay for starting Spark."""
    if not any(example.target in models for example in examples):
        raise InputError(
            f'The store has no model for "{examples[0].target}" or any other target of the '
            f"examples. It has: {list_some(sorted(models))}."
        )
    if len(examples) < _WORTH_STARTING_SPARK and not under_spark_submit():
        return predict(examples, models)

    from wsd.spark.label import label_marked

    return predict(examples, models, label_marked)


def judge_store(store: Store, examples: Sequence[Example]) -> list[Judged]:
    models = load_models(store)
    return judge_labels(examples, predictions(examples, models), models)


def judge_sheets(store: Store, files: Sequence[tuple[str, bytes]]) -> list[Judged]:
    answers = sheet_answers(store, files)
    gold = sheet_gold(store, answers)
    judged = [one for _, one in judge_answered(store, gold, load_models(store))]
    if not judged:
        raise InputError("The documents of the sheet's rows have all changed. Draw a new sheet.")
    if changed := len(gold) - len(judged):
        logger.warning(
            "! Left out, since their documents have changed: %s.", counted(changed, "row")
        )
    logger.warning(
        "! These figures describe the sheet's rows, which are harder than most. For figures about "
        "the corpus, use `wsd audit`."
    )
    return judged


def judge_by_folds(material: Material, method: Method, folds: int) -> list[Judged]:
    def train(rows: pa.Table, name: str) -> TargetModel:
        own = replace(material, targets={name: material.targets[name]}, examples=rows)
        return fit(TableSource(), own, method)[name]

    # These slow steps are taken once for all folds.
    examples = analyse(material.examples, method.for_tags(None).analysis)
    examples = with_vectors(examples, method.encoder) if method.encoder else examples
    return cross_validate(examples, folds, train)
