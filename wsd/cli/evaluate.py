"""Score a store's models on labelled examples, or cross-validate training on them."""

from typing import TYPE_CHECKING, Any

from wsd.cli import options, output
from wsd.cli.predict import predictions
from wsd.cli.train import add_training, load_encoder, load_inventory, training_analysis
from wsd.errors import InputError

if TYPE_CHECKING:
    from wsd.evaluation.scores import Answer
    from wsd.inventory import Inventory
    from wsd.records import Example

_HEADER = "target examples precision recall 95% coverage macro-F1 commonest".split()
_FOR_TRAINING = ("config", "preset", "analysis", "encoder")


def add_arguments(parser: options.Parser) -> None:
    options.add_inputs(parser, examples=True)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--store", metavar="DIR", help="the folder of Delta tables")
    source.add_argument("--folds", type=int, metavar="K", help="cross-validate, without a store")
    parser.add_argument("--confusion", action="store_true", help="for every target, however many")
    add_training(parser)
    options.add_json(parser)


def run(arguments: options.Arguments) -> None:
    from wsd.evaluation.scores import score

    examples = options.load_examples(arguments, labelled=True)
    inventory = load_inventory(arguments)
    if arguments.store:
        answers = _stored(examples, arguments)
    else:
        answers = _cross_validated(examples, inventory, arguments)
    scores = score(answers, inventory.parents)
    if arguments.json:
        output.print_json(scores)
    else:
        _print_scores(scores, arguments.confusion or len(scores["targets"]) <= 5)


def _stored(examples: "list[Example]", arguments: options.Arguments) -> "list[Answer]":
    from wsd.evaluation.answers import answers_of
    from wsd.store.models import load_models
    from wsd.store.tables import Store

    for name in _FOR_TRAINING:
        if getattr(arguments, name):
            raise InputError(f"--{name} goes with --folds: a store's models are already trained.")
    models = load_models(Store(arguments.store))
    return answers_of(examples, predictions(examples, models), models)


def _cross_validated(
    examples: "list[Example]", inventory: "Inventory", arguments: options.Arguments
) -> "list[Answer]":
    from wsd.encoder.vectors import with_vectors
    from wsd.evaluation.answers import cross_validate
    from wsd.learning.targets import training_targets
    from wsd.learning.train import train_target
    from wsd.text.analysis import analyse
    from wsd.text.occurrences import example_table

    config = options.load_config(arguments, needs_seeds=False)
    targets = training_targets(examples, config, inventory)
    analysis = training_analysis(arguments, config)
    encoder = load_encoder(arguments, analysis)
    table = analyse(example_table(examples), analysis)
    return cross_validate(
        with_vectors(table, encoder) if encoder else table,
        arguments.folds,
        lambda rows, name: train_target(
            rows,
            targets[name],
            analysis,
            preset=arguments.preset,
            inventory=inventory,
            encoder=encoder,
        ),
    )


def _print_scores(scores: dict[str, Any], with_confusion: bool) -> None:
    rows = [*scores["targets"].items(), ("all", scores)]
    output.print_table(_HEADER, [_row(name, own) for name, own in rows])
    print("\n95%: the confidence interval of recall. Commonest: the most frequent sense's recall.")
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


def _row(name: str, scores: dict[str, Any]) -> list[object]:
    def percents(*keys: str) -> list[str]:
        return [f"{100 * scores[key]:.1f}" for key in keys]

    interval = "-".join(f"{100 * end:.1f}" for end in scores["recall_interval"])
    rest = percents("coverage", "macro_f1", "most_frequent_sense")
    return [name, scores["examples"], *percents("precision", "recall"), interval, *rest]
