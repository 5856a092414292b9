"""Merge two or more words into one, and measure how well their senses are told apart."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from wsd.cli import options, output
from wsd.errors import InputError

if TYPE_CHECKING:
    from wsd.evaluation.experiment import Experiment

_SWEEP = (1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0)


def add_arguments(parser: options.Parser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORD")
    parser.add_argument(
        "--seeds",
        nargs="+",
        required=True,
        metavar="SEED",
        help="one per word, or several as a,b,c",
    )
    options.add_inputs(parser, corpus=True)
    options.add_method(parser)
    parser.add_argument("--language", default="en", help="spaCy's code for it (default: en)")
    parser.add_argument(
        "--threshold",
        type=float,
        help="with --preset eker, a rule's least log-likelihood (default: 2)",
    )
    parser.add_argument(
        "--sweep", action="store_true", help="with --preset eker, thresholds 1 to 4"
    )
    options.add_json(parser)


def run(arguments: options.Arguments) -> None:
    from wsd.readers.configuration import parse_config

    words = [word.lower() for word in arguments.words]
    if len(set(words)) < max(len(words), 2) or len(arguments.seeds) != len(words):
        raise InputError("Give two or more different words, and as many --seeds as words.")
    if (arguments.sweep or arguments.threshold is not None) and arguments.preset != "eker":
        raise InputError("Only the thesis's lists have a threshold. Add --preset eker.")
    senses = {w: {"seeds": s.split(",")} for w, s in zip(words, arguments.seeds, strict=True)}
    document = {"language": arguments.language, "targets": {"_".join(words): {"senses": senses}}}
    config = parse_config(document, "wsd pseudoword", needs_seeds=True)
    shards = options.load_corpus(arguments)
    analysis = options.analysis_of(arguments, config, "surface")
    _ = analysis.key  # a missing pipeline shows before Spark starts
    options.start_spark_early()

    from wsd.evaluation.experiment import Experiment
    from wsd.evaluation.pseudowords import split_by_document
    from wsd.spark.sampling import pseudoword_occurrences

    occurrences = pseudoword_occurrences(shards, words, config.language, arguments.max_rejects)
    splits = split_by_document(occurrences, words)
    seeds = {sense.name: sense.seeds for sense in config.targets[0].senses}
    result = {
        "pseudoword": "_".join(words),
        "sizes": {k: len(v) for k, v in splits._asdict().items()},
    }
    result |= _measure(Experiment(splits, seeds, analysis, arguments.preset), arguments)
    if arguments.json:
        output.print_json(result)
    else:
        _print(result)


def _measure(experiment: "Experiment", arguments: options.Arguments) -> dict[str, Any]:
    threshold = () if arguments.threshold is None else (arguments.threshold,)
    result = asdict(experiment.bootstrapped(*threshold))
    result["iterations"] = [
        {name: accuracy._asdict() for name, accuracy in sets.items()}
        for sets in result["iterations"]
    ]
    result["supervised"] = experiment.supervised(*threshold).figures()
    if arguments.sweep:
        result["sweep"] = [
            {"threshold": one, "rules_unpruned": experiment.supervised(one, pruned=False).rules}
            | experiment.supervised(one).figures()
            for one in _SWEEP
        ]
    return result


def _print(result: dict[str, Any]) -> None:
    def pair(figures: dict[str, float]) -> str:
        return f"{figures['precision']:.1%} / {figures['recall']:.1%}"

    sizes = ", ".join(
        f"{size:,} {name.replace('_', '-')}" for name, size in result["sizes"].items()
    )
    print(f"{result['pseudoword']}: {sizes}. Figures are precision / recall.\n")
    rows = [(number, *map(pair, sets.values())) for number, sets in enumerate(result["iterations"])]
    output.print_table(("iteration", "training", "validation", "test"), rows)
    print()
    lists = {"bootstrapped": result, "supervised": result["supervised"]}
    lists |= {f"supervised, threshold {one['threshold']}": one for one in result.get("sweep", ())}
    output.print_table(
        ("list", "test", "rules"), [(n, pair(o), o["rules"]) for n, o in lists.items()]
    )
