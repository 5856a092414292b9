"""What answers gain on CoarseWSD: python -m benchmarks.teaching DATA

The training labels play the analyst. Scores are on the test part.
"""

import logging
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import fmean

import numpy as np
import pyarrow as pa

from benchmarks.trials import ALL_NAMED, LEFT_OUT, ONE_NAMED, Trial
from benchmarks.unnamed import accuracy, f1, judged, learned, test_trials
from wsd.core.config import OTHER
from wsd.evaluation.scores import calibration_error
from wsd.learn.fit import fit
from wsd.learn.material import Material
from wsd.learn.method import Method
from wsd.learn.source import TableSource
from wsd.learn.teaching.answers import with_answers
from wsd.learn.teaching.lesson import Lesson
from wsd.learn.teaching.sitting import Sitting
from wsd.model.labelling import window_keys
from wsd.model.target_model import TargetModel

COUNTS = 10, 20, 40
_WRONG_EVERY = 10
_SHEET = 10  # rows


def curves(trial: Trial, random: np.random.Generator) -> Iterator[tuple[str, int, TargetModel]]:
    keys, source = window_keys(trial.training), TableSource(trial.training)
    right = dict(zip(keys, trial.training["right"].to_pylist(), strict=True))
    first = learned(trial, Method())

    def taught(model: TargetModel, answers: dict[str, str]) -> TargetModel:
        return with_answers(source, {"t": model}, {"t": answers})["t"]

    def asked(model: TargetModel, wrong: int | None = None) -> list[tuple[str, str]]:
        sitting = Sitting(Lesson(model, trial.training))
        for number in range(max(COUNTS)):
            key = sitting.lesson.keys[next(sitting.questions())]
            sitting.replies[key] = right[key]
            if number % _WRONG_EVERY == wrong:
                sitting.replies[key] = str(
                    random.choice(sorted({*model.senses, OTHER} - {right[key]}))
                )
        return list(sitting.answers.items())

    def trained(count: int) -> TargetModel:
        examples = trial.training.take(order[:count])
        senses = pa.array([[sense] for sense in examples["right"].to_pylist()])
        examples = examples.append_column("senses", senses)
        material = Material({"t": replace(trial.target, senses=())}, examples, uses_corpus=True)
        return fit(source, material, Method())["t"]

    order = random.permutation(len(keys))
    yield "Chosen questions", 0, first
    for name, answers in {
        "Chosen questions": asked(first),
        "One answer in ten wrong": asked(first, random.integers(_WRONG_EVERY)),
        "Random questions": [(keys[row], right[keys[row]]) for row in order],
    }.items():
        yield from ((name, count, taught(first, dict(answers[:count]))) for count in COUNTS)
    model = first
    for count in range(_SHEET, max(COUNTS) + 1, _SHEET):
        lesson = Lesson(model, trial.training)
        sheet = [lesson.keys[row] for row in islice(lesson.questions({}), _SHEET)]
        model = taught(model, {key: right[key] for key in sheet})
        if count in COUNTS:
            yield f"Sheets of {_SHEET}", count, model
    yield from (("`train` on random examples", count, trained(count)) for count in COUNTS)
    yield "`train` on all examples", 0, trained(len(keys))
    answers = asked(model := trained(10))
    for count in COUNTS:
        yield "`train` on 10, then chosen questions", count, taught(model, dict(answers[:count]))


def main(data: Path) -> None:
    random, labels = np.random.default_rng(0), defaultdict(lambda: defaultdict(list))
    for trial in test_trials(data, lambda rows: rows):
        if trial.condition in (ALL_NAMED, LEFT_OUT, ONE_NAMED):
            for name, count, model in curves(trial, random):
                labels[name, count][trial.condition].append(judged(trial, model))
    print("| | Answers | All named | One left out | One named | Calibration error |")
    for (name, count), runs in labels.items():
        scores = map(accuracy, runs[ALL_NAMED]), map(accuracy, runs[LEFT_OUT])
        cells = [f"{100 * fmean(one):.1f}" for one in (*scores, map(f1, runs[ONE_NAMED]))]
        error = max(calibration_error(sum(own, [])) for own in runs.values())
        print(f"| {name} | {count} | {' | '.join(cells)} | {error:.3f} |")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main(Path(sys.argv[1]))
