"""Senses that nobody named: python -m benchmarks.unnamed DATA [SECTION...]"""

import logging
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import pyarrow as pa

from benchmarks.trials import (
    ALL_NAMED,
    LEFT_OUT,
    ONE_NAMED,
    Trial,
    coarsewsd,
    conditions,
    trial_of,
)
from wsd.core.config import OTHER
from wsd.encoder.vectors import Encoder, with_vectors
from wsd.evaluation.scores import Judged, calibration_error
from wsd.learn.fit import fit
from wsd.learn.material import Material
from wsd.learn.method import Method
from wsd.learn.source import TableSource
from wsd.model.labelling import label_occurrences
from wsd.model.target_model import TargetModel

BERT = "google-bert/bert-base-uncased"
_SURE = 0.9


def learned(trial: Trial, method: Method) -> TargetModel:
    return fit(TableSource(trial.training), Material({"t": trial.target}), method)["t"]


def judged(trial: Trial, model: TargetModel) -> list[Judged]:
    labels = label_occurrences(trial.test, {"t": model}, marked=True)
    columns = (labels[name].to_pylist() for name in ("right", "sense", "confidence"))
    return [Judged("t", [right], *label) for right, *label in zip(*columns, strict=True)]


def test_trials(data: Path, prepare: Callable[[pa.Table], pa.Table]) -> Iterator[Trial]:
    for name, (seeds, training) in coarsewsd(data, "train").items():
        parts = prepare(training), prepare(coarsewsd(data, "test")[name][1])
        for condition, named in conditions(seeds):
            yield trial_of(name, condition, "en", named, *parts)
            if condition == ALL_NAMED:
                one_seed = (
                    {sense: own[at : at + 1] for sense, own in seeds.items()} for at in range(3)
                )
                for kind, own in [("closed", seeds), *(("one seed", one) for one in one_seed)]:
                    trial = trial_of(name, kind, "en", own, *parts)
                    yield trial._replace(target=replace(trial.target, all_senses_named=True))


def accuracy(labels: list[Judged]) -> float:
    return fmean(one.is_right for one in labels)


def f1(labels: list[Judged]) -> float:
    given = [one for one in labels if one.sense not in (OTHER, None)]
    wanted = sum(OTHER not in one.right for one in labels)
    return 2 * sum(one.is_right for one in given) / (len(given) + wanted)


def _sure(labels: list[Judged]) -> list[Judged]:
    return [one for one in labels if one.sense != OTHER and (one.confidence or 0) >= _SURE]


def _sure_share(labels: list[Judged]) -> float:
    named = [one for one in labels if OTHER not in one.right]
    return len(_sure(named)) / len(named)


def show(trials: Iterable[Trial], method: Method) -> None:
    by_condition = defaultdict(list)
    for trial in trials:
        by_condition[trial.condition].append(judged(trial, learned(trial, method)))
    left_out = by_condition[LEFT_OUT]
    rows = {
        "All named, accuracy": map(accuracy, by_condition[ALL_NAMED]),
        "One left out, accuracy": map(accuracy, left_out),
        "One named, F1": map(f1, by_condition[ONE_NAMED]),
        "One left out, right among the sure": map(accuracy, filter(None, map(_sure, left_out))),
        "One left out, share that is sure": map(_sure_share, left_out),
        "With `all_senses_named`, accuracy": map(accuracy, by_condition["closed"]),
        "The same from one seed per sense": map(accuracy, by_condition["one seed"]),
    }
    for name, values in rows.items():
        print(f"| {name} | {100 * fmean(values):.1f} |")
    for condition, runs in by_condition.items():
        pooled = calibration_error([one for labels in runs for one in labels])
        each = fmean(filter(None, map(calibration_error, runs)))
        print(f"| Calibration error, {condition} | {pooled:.3f} | per trial {each:.3f} |")


def rules(data: Path) -> None:
    show(test_trials(data, lambda rows: rows), Method())


def bert(data: Path) -> None:
    """Needs the encoder extra."""
    encoder = Encoder.named(BERT)
    show(test_trials(data, lambda rows: with_vectors(rows, encoder)), Method(encoder=encoder))


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    sections = {one.__name__: one for one in (rules, bert)}
    for name in sys.argv[2:] or ["rules"]:
        print(f"\n{name}")
        sections[name](Path(sys.argv[1]))
