"""What the 20 corrections that `wsd review` asks for gain over 20 random ones, on CoarseWSD.

    python -m benchmarks.corrections DATA [--split train]

Each word is bootstrapped from its seeds on the training text. The training labels play the analyst.
Scores are on the test split, or on the training examples that were not corrected.
"""

import argparse
import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from wsd.api.fitting import checked_config
from wsd.core.config import Target
from wsd.learn.seeds.evidence import TableEvidence
from wsd.learn.seeds.loop import bootstrap
from wsd.learn.seeds.pooled import PooledLearner
from wsd.model.labelling import label_occurrences, window_keys
from wsd.model.target_model import TargetModel
from wsd.readers.examples.reader import read_examples
from wsd.readers.files.small_files import read_files
from wsd.readers.options import ReadOptions
from wsd.store.samples import least_certain
from wsd.text.analysis import Analysis, analyse
from wsd.text.forms import with_forms
from wsd.text.occurrences import by_target, example_table

CORRECTIONS = 20
DRAWS = 10


def examples_by_target(path: Path) -> dict[str, pa.Table]:
    examples = read_examples(read_files(str(path), "examples"), ReadOptions(), labelled=True)
    return dict(by_target(analyse(example_table(examples), Analysis())))


def corrected_model(target: Target, training: pa.Table, checked: pa.Table) -> TargetModel:
    answers = dict(zip(window_keys(checked), gold(checked), strict=True))
    evidence = TableEvidence(training.drop_columns("senses"))
    return bootstrap(evidence, [target], Analysis(), PooledLearner, {target.name: answers})[
        target.name
    ]


def gold(examples: pa.Table) -> list[str]:
    return [senses[0] for senses in examples["senses"].to_pylist()]


def scores(model: TargetModel, examples: pa.Table) -> tuple[float, float]:
    """Accuracy and macro-F1. A corrected window would be right for free, and is left out."""
    examples = examples.filter([key not in model.corrections for key in window_keys(examples)])
    labels = label_occurrences(examples, {model.target.name: model}, marked=True)
    said, right = np.array(labels["sense"].to_pylist()), np.array(gold(labels))
    f1 = [
        2 * ((said == sense) & (right == sense)).sum() / ((said == sense).sum() + count)
        for sense, count in zip(*np.unique(right, return_counts=True), strict=True)
    ]
    return 100 * (said == right).mean(), 100 * np.mean(f1)


def measure(target: Target, training: pa.Table, scored: pa.Table) -> np.ndarray:
    """Rows: no corrections, the least certain, and each random draw."""
    first = corrected_model(target, training, training[:0])
    labels = label_occurrences(training, {target.name: first}, marked=True)
    choices = [least_certain(labels, CORRECTIONS)]
    for seed in range(DRAWS):
        rows = np.random.default_rng(seed).choice(len(labels), CORRECTIONS, replace=False)
        choices.append(labels.take(rows))
    models = [first, *(corrected_model(target, training, checked) for checked in choices)]
    return np.array([scores(model, scored) for model in models])


def print_row(name: str, figures: np.ndarray) -> None:
    columns: Sequence[np.ndarray] = figures[0], figures[2:].mean(axis=0), figures[1]
    print(f"{name:8}" + "".join(f"{accuracy:10.1f} / {f1:4.1f}" for accuracy, f1 in columns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with coarsewsd")
    parser.add_argument("--split", choices=("train", "test"), default="test")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    folder = arguments.data / "coarsewsd"
    training = examples_by_target(folder / "train.jsonl.gz")
    scored = examples_by_target(folder / f"{arguments.split}.jsonl.gz")
    print(f"Accuracy / macro-F1\n{'':8}{'none':>17}{'random':>17}{'least certain':>17}")
    words = []
    for target in checked_config(folder / "seeds.yaml", needs_seeds=True).targets:
        words.append(measure(with_forms(target, "en"), training[target.name], scored[target.name]))
        print_row(target.name, words[-1])
    mean = np.mean(words, axis=0)
    print_row("mean", mean)
    print(f"The {DRAWS} random draws range from {mean[2:, 0].min():.1f} to {mean[2:, 0].max():.1f}")


if __name__ == "__main__":
    main()
