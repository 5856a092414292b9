"""Accuracy and speed with an encoder: python -m benchmarks.encoder DATA [SECTION...]"""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pyarrow as pa
import torch

from benchmarks.supervised_data import (
    SETS,
    Data,
    accuracy,
    few_examples,
    run_sections,
    show_row,
    trained,
)
from wsd.encoder.network import Network
from wsd.encoder.vectors import VECTOR, Encoder, encode, with_vectors
from wsd.evaluation.judging import cross_validate, judge_table
from wsd.evaluation.scores import Judged, score
from wsd.learn.examples.with_encoder import without_encoder
from wsd.model.labelling import label_occurrences
from wsd.model.target_model import TargetModel
from wsd.text.occurrences import by_target

MINILM, BERT = "sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-uncased"
_TIMED, _TIMED_TARGETS = 400, 40  # occurrences, and the most targets that they are of


def encoded(data: Data, name: str, part: str, encoder: Encoder) -> pa.Table:
    key = f"{name}.{part}.{Path(encoder.name).name}"
    return data.cached(key, lambda: with_vectors(data.table(name, part), encoder))


def encoding_all(model: TargetModel) -> TargetModel:
    return replace(model, head=replace(model.head, sure=2))


def headline(data: Data, name: str, sets: tuple[str, ...] = SETS) -> None:
    encoder = Encoder.named(name)
    show_row(
        "Data",
        "Cascade",
        "Encoding all",
        "Encoded, %",
        "Calibration error",
        "Per second, with parsing",
        "Already parsed",
    )
    for set_name in sets:
        train, test = (encoded(data, set_name, part, encoder) for part in ("train", "test"))
        models = {
            target: trained(rows, target, encoder=encoder) for target, rows in by_target(train)
        }
        runs = models, {target: encoding_all(model) for target, model in models.items()}
        cascade, everything = (_answers(test, run) for run in runs)
        rules = label_occurrences(test, models, marked=True)["rule"].to_pylist()
        share = 100 * sum(rule.startswith("by the encoder") for rule in rules) / len(rules)
        scores = accuracy(set_name, cascade), accuracy(set_name, everything), share
        speeds = _speeds(test, runs) if set_name in SETS[2:] else ["", ""]
        show_row(set_name, *scores, f"{score(cascade)['calibration_error']:.3f}", *speeds)


def _speeds(test: pa.Table, runs: Sequence[dict[str, TargetModel]]) -> list[str]:
    """Occurrences per CPU second of the cascade and of encoding all: with parsing, and without."""
    test = pa.concat_tables([rows for _, rows in by_target(test)][:_TIMED_TARGETS])
    stored = test.sort_by("text_hash")[:_TIMED].drop_columns(VECTOR)
    at = stored.schema.get_field_index("analysis")
    raw = stored.set_column(at, "analysis", pa.nulls(len(stored), pa.string()))
    label_occurrences(raw[:5], runs[1], marked=True)  # loads the pipeline

    def seconds(rows: pa.Table, models: dict[str, TargetModel]) -> float:
        start = time.process_time()
        label_occurrences(rows, models, marked=True)
        return time.process_time() - start

    times = [[seconds(rows, models) for models in runs] for rows in (raw, stored)]
    return [f"{len(raw) / a:.0f} / {len(raw) / b:.0f} = {b / a:.1f}×" for a, b in times]


def choices(data: Data) -> None:
    """MiniLM, encoding all: four-fold cross-validation on every sixth word of senseval2."""
    train = pa.concat_tables([rows for _, rows in by_target(data.table("senseval2", "train"))][::6])
    encoder = Encoder.named(MINILM)
    variants = {
        "As shipped": {},
        "Float weights": {"int8": False},
        "All layers": {"depth": 1},
        "32 pieces a side": {"reach": 32},
        "8 pieces a side": {"reach": 8},
    }
    show_row(f"{len(train)} examples", "Accuracy", "Encoded per second")
    for name, settings in variants.items():
        network, start = Network(MINILM, **settings), time.process_time()
        table = train.append_column(VECTOR, encode(train, network))
        speed = round(len(train) / (time.process_time() - start))
        answers = cross_validate(
            table, 4, lambda *inputs: encoding_all(trained(*inputs, encoder=encoder))
        )
        show_row(name, accuracy("senseval2", answers), speed)


def teaching(data: Data) -> None:
    """MiniLM on coarsewsd with 10 examples per sense, and the other training texts unlabelled."""
    encoder = Encoder.named(MINILM)
    train, test = (encoded(data, "coarsewsd", part, encoder) for part in ("train", "test"))
    few = dict(by_target(few_examples(train, 10)))
    taught = {name: trained(rows, name, encoder=encoder) for name, rows in few.items()}
    runs = {
        "Rules, bootstrapped": {name: trained(rows, name) for name, rows in few.items()},
        "Rules, taught by the encoder": {n: without_encoder(one) for n, one in taught.items()},
        "Cascade": taught,
    }
    for name, models in runs.items():
        show_row(name, accuracy("coarsewsd", _answers(test, models)))


def _answers(test: pa.Table, models: dict[str, TargetModel]) -> list[Judged]:
    return [one for name, rows in by_target(test) for one in judge_table(rows, models[name])]


if __name__ == "__main__":
    torch.set_num_threads(1)
    sections = {"minilm": partial(headline, name=MINILM), "bert": partial(headline, name=BERT)}
    run_sections(sections | {one.__name__: one for one in (choices, teaching)}, __doc__)
