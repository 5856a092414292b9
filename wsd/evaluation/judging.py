"""Labels to score: those of stored models, or of models trained on the other folds."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pyarrow as pa

from wsd.core.errors import InputError
from wsd.core.records import Example, Label
from wsd.evaluation.scores import Judged
from wsd.model.labelling import label_occurrences
from wsd.model.target_model import TargetModel
from wsd.text.occurrences import by_target


def judge_labels(
    examples: Sequence[Example],
    labels: Sequence[Label],
    models: Mapping[str, TargetModel],
) -> list[Judged]:
    commonest = {name: most_frequent_sense(model) for name, model in models.items()}
    return [
        Judged(one.target, one.senses, said.sense, said.confidence, commonest.get(one.target))
        for one, said in zip(examples, labels, strict=True)
    ]


def most_frequent_sense(model: TargetModel) -> str | None:
    counts = model.training.get("labelled")
    return model.senses[np.argmax(counts)] if counts else None


def judge_table(examples: pa.Table, model: TargetModel) -> list[Judged]:
    """Of an `example_table` that has only this model's target."""
    name, baseline = model.target.name, most_frequent_sense(model)
    labels = label_occurrences(examples, {name: model}, marked=True)
    columns = (labels[column].to_pylist() for column in ("senses", "sense", "confidence"))
    return [Judged(name, *row)._replace(baseline=baseline) for row in zip(*columns, strict=True)]


def cross_validate(
    examples: pa.Table, folds: int, train: Callable[[pa.Table, str], TargetModel]
) -> list[Judged]:
    """`train` takes some of a target's rows and its name. A text's examples share their fold."""
    if folds < 2:
        raise InputError(f"--folds {folds}: cross-validation needs at least 2.")
    judged = []
    for name, rows in by_target(examples):
        fold_of = np.unique(rows["text_hash"].to_numpy(), return_inverse=True)[1] % folds
        for fold in np.unique(fold_of):
            model = train(rows.filter(fold_of != fold), name)
            judged += judge_table(rows.filter(fold_of == fold), model)
    return judged
