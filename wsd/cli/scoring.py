"""The commands that label marked examples."""

import json
import sys
from argparse import Namespace
from typing import Any

from wsd.cli import output
from wsd.cli.inputs import Inputs
from wsd.core.errors import InputError
from wsd.core.wording import counted
from wsd.evaluation.scores import score
from wsd.readers.examples.senseval import answer_line
from wsd.store.models import load_models
from wsd.store.store import Store
from wsd.workflow import scoring

_HEADER = "target examples precision recall 95% coverage macro-F1 commonest".split()
_SENSE_HEADER = "target sense examples precision 95% recall 95% F1".split()
_SAID = "sense", "confidence", "rule"
_FOR_TRAINING = ("config", "preset", "analysis", "encoder")


def predict(arguments: Namespace, inputs: Inputs) -> None:
    output.check_output(arguments.output, arguments.examples)
    labels = scoring.predictions(inputs.examples, load_models(Store(arguments.store)))
    pairs = zip(inputs.examples, labels, strict=True)
    if arguments.senseval:
        lines = [answer_line(example, label.sense) for example, label in pairs if label.sense]
    else:
        rows = (
            {"id": one.id} | {key: getattr(label, key) for key in _SAID} for one, label in pairs
        )
        lines = [json.dumps(row, ensure_ascii=False) for row in rows]
    output.write_output(arguments.output, "".join(f"{line}\n" for line in lines))
    where = output.named(arguments.output)
    print(f"Wrote {counted(len(lines), 'prediction')} to {where}.", file=sys.stderr)


def evaluate(arguments: Namespace, inputs: Inputs) -> None:
    if not arguments.store:
        if inputs.sheets:
            raise InputError("A sheet is scored against the store that it came from. Give --store.")
        judged = scoring.judge_by_folds(inputs.material(), inputs.method(), arguments.folds)
    elif name := next((one for one in _FOR_TRAINING if getattr(arguments, one)), None):
        raise InputError(f"--{name} goes with --folds: a store's models are already trained.")
    elif inputs.sheets:
        judged = scoring.judge_sheets(Store(arguments.store), inputs.sheets)
    else:
        judged = scoring.judge_store(Store(arguments.store), inputs.examples)
    scores = score(judged, inputs.inventory.parents)
    if arguments.json:
        output.print_json(scores)
    else:
        _print_scores(scores, arguments.confusion or len(scores["targets"]) <= 5)


def _print_scores(scores: dict[str, Any], with_confusion: bool) -> None:
    rows = [*scores["targets"].items(), ("all", scores)]
    output.print_table(_HEADER, [_row(name, own) for name, own in rows])
    print("\nThose take all senses together, so the common ones count most. Sense by sense:")
    senses = [
        _sense_row(name, sense, figures)
        for name, own in scores["targets"].items()
        for sense, figures in own["senses"].items()
    ]
    output.print_table(_SENSE_HEADER, senses)
    print("\n95%: the interval of the figure before. Commonest: the most frequent sense's recall.")
    print(f"Mean recall per target: {scores['mean_recall']:.1%}")
    if scores["calibration_error"] is not None:
        print(f"Expected calibration error: {scores['calibration_error']:.3f}")
    for grain, own in scores.get("grains", {}).items():
        print(f"At {grain} grain: precision {own['precision']:.1%}, recall {own['recall']:.1%}")
    for name, own in scores["targets"].items() if with_confusion else ():
        print()
        table = own["confusion"]
        given = sorted({sense for row in table.values() for sense in row})
        cells = [[right, *(row.get(one, 0) for one in given)] for right, row in table.items()]
        output.print_table([f"{name}: right \\ given", *given], cells)


def _sense_row(target: str, sense: str, scores: dict[str, Any]) -> list[object]:
    row = [target, sense, scores["examples"]]
    for rate, count in (("precision", "labels"), ("recall", "examples")):
        figures = f"{100 * scores[rate]:.1f}", _interval(scores[f"{rate}_interval"])
        row += figures if scores[count] else ("-", "")
    return [*row, f"{100 * scores['f1']:.1f}"]


def _interval(ends: tuple[float, float]) -> str:
    return "-".join(f"{100 * end:.1f}" for end in ends)


def _row(name: str, scores: dict[str, Any]) -> list[object]:
    def percents(*keys: str) -> list[str]:
        return [f"{100 * scores[key]:.1f}" for key in keys]

    interval = _interval(scores["recall_interval"])
    rest = percents("coverage", "macro_f1", "most_frequent_sense")
    return [name, scores["examples"], *percents("precision", "recall"), interval, *rest]
