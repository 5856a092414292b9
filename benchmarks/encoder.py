"""Accuracy and speed with an encoder: python -m benchmarks.encoder DATA [SECTION...]"""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import pyarrow as pa
import torch

from benchmarks.supervised_data import SETS, Data, accuracy, fit, run_sections, show_row
from wsd.encoder.network import Network
from wsd.encoder.vectors import VECTOR, Encoder, encode, with_vectors
from wsd.evaluation.answers import cross_validate, table_answers
from wsd.evaluation.scores import score
from wsd.labelling import label_occurrences
from wsd.model import TargetModel
from wsd.text.occurrences import by_target

MINILM, BERT = "sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-uncased"
_TIMED = 400  # occurrences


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
        "Per second",
        "Encoding all",
    )
    for set_name in sets:
        train, test = (encoded(data, set_name, part, encoder) for part in ("train", "test"))
        models = {target: fit(rows, target, encoder=encoder) for target, rows in by_target(train)}
        runs = models, {target: encoding_all(model) for target, model in models.items()}
        cascade, everything = (
            [one for target, rows in by_target(test) for one in table_answers(rows, run[target])]
            for run in runs
        )
        rules = label_occurrences(test, models, marked=True)["rule"].to_pylist()
        share = 100 * sum(rule.startswith("by the encoder") for rule in rules) / len(rules)
        scores = accuracy(set_name, cascade), accuracy(set_name, everything), share
        speeds = [_speed(test, run) for run in runs] if set_name in SETS[2:] else ["", ""]
        show_row(set_name, *scores, f"{score(cascade)['calibration_error']:.3f}", *speeds)


def _speed(test: pa.Table, models: dict[str, TargetModel]) -> int:
    """Occurrences per CPU second from raw windows, parsing included."""
    rows = test.sort_by("text_hash")[:_TIMED].drop_columns(VECTOR)
    at = rows.schema.get_field_index("analysis")
    rows = rows.set_column(at, "analysis", pa.nulls(len(rows), pa.string()))
    label_occurrences(rows[:5], models, marked=True)
    start = time.process_time()
    label_occurrences(rows, models, marked=True)
    return round(len(rows) / (time.process_time() - start))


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
            table, 4, lambda *inputs: encoding_all(fit(*inputs, encoder=encoder))
        )
        show_row(name, accuracy("senseval2", answers), speed)


if __name__ == "__main__":
    torch.set_num_threads(1)
    sections = {"minilm": partial(headline, name=MINILM), "bert": partial(headline, name=BERT)}
    run_sections(sections | {"choices": choices}, __doc__)
