"""Label marked examples, and write a JSON line for each."""

import json
import sys
from typing import TYPE_CHECKING

from wsd.cli import options, output
from wsd.errors import InputError
from wsd.files import under_spark_submit
from wsd.wording import counted, list_some

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from wsd.model import TargetModel
    from wsd.prediction import Prediction
    from wsd.records import Example

_WORTH_STARTING_SPARK = 30_000  # examples


def add_arguments(parser: options.Parser) -> None:
    options.add_inputs(parser, examples=True)
    options.add_store(parser)
    parser.add_argument("--output", required=True, metavar="FILE", help="or - for standard output")
    parser.add_argument("--senseval", action="store_true", help="write a Senseval answer file")


def run(arguments: options.Arguments) -> None:
    from wsd.readers.senseval import answer_line
    from wsd.store.models import load_models
    from wsd.store.tables import Store

    output.check_output(arguments.output, arguments.examples)
    examples = options.load_examples(arguments, labelled=False)
    pairs = zip(examples, predictions(examples, load_models(Store(arguments.store))), strict=True)
    if arguments.senseval:
        lines = [answer_line(example, one.sense) for example, one in pairs if one.sense]
    else:
        lines = [json.dumps({"id": e.id, **one._asdict()}, ensure_ascii=False) for e, one in pairs]
    output.write_output(arguments.output, "".join(f"{line}\n" for line in lines))
    print(f"Wrote {counted(len(lines), 'prediction')} to {arguments.output}.", file=sys.stderr)


def predictions(
    examples: "Sequence[Example]", models: "Mapping[str, TargetModel]"
) -> "list[Prediction]":
    """In this process, unless there is a cluster or enough work to pay for starting Spark."""
    from wsd.prediction import predict

    if not any(example.target in models for example in examples):
        raise InputError(
            f'The store has no model for "{examples[0].target}" or any other target of the '
            f"examples. It has: {list_some(sorted(models))}."
        )
    if len(examples) < _WORTH_STARTING_SPARK and not under_spark_submit():
        return predict(examples, models)

    from wsd.spark.label import label_marked

    return predict(examples, models, label_marked)
