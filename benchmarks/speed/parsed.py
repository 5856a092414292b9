"""Labelling Wikipedia with `parsed` models of CoarseWSD's words and of the homographs."""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from benchmarks.speed.session import labelling, on_unseen_text
from benchmarks.speed.timing import report
from benchmarks.speed.warm import warm_baselines
from benchmarks.supervised_data import Data, accuracy, trained
from wsd.evaluation.judging import judge_table
from wsd.model.stages import first_stage, second_stage
from wsd.model.target_model import TargetModel
from wsd.text.occurrences import by_target

# The homographs are ten times as frequent, and the baseline would take an hour for them all.
_SHARDS = {"coarsewsd": "part-0[01]*", "homographs": "part-00[0-3]*"}


def run(data: Path) -> None:
    sets = Data(data, Path("build/benchmarks"))
    corpora = {name: data / "enwiki" / pattern for name, pattern in _SHARDS.items()}
    models = {
        name: {word: _model(rows, word) for word, rows in by_target(sets.table(name, "train"))}
        for name in corpora
    }
    baselines = {}
    for name, corpus in corpora.items():  # first, while this process has no JVM
        forms = [form for model in models[name].values() for form in model.target.forms]
        baselines[name] = warm_baselines(name, corpus, forms, data)
    for name, corpus in corpora.items():
        never, always = (
            {word: stage(model) for word, model in models[name].items()}
            for stage in (first_stage, second_stage)
        )
        for how, own in (("where unsure", models[name]), ("always", always), ("never", never)):
            tests = by_target(sets.table(name, "test"))
            answers = [one for word, rows in tests for one in judge_table(rows, own[word])]
            title = f"{name}: parsing {how}, with an accuracy of {accuracy(name, answers):.2f}"
            report(title, on_unseen_text(labelling(corpus, own), 2), **baselines[name])


def _model(examples: pa.Table, name: str) -> TargetModel:
    model = trained(examples, name)
    forms = tuple(sorted({word.lower() for word in examples["word"].to_pylist()}))
    return replace(model, target=replace(model.target, forms=forms))
