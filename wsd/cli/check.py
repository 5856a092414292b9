"""Count each seed's hits and conflicts, or each form's, before a long run."""

from wsd.cli import options, output
from wsd.errors import InputError
from wsd.wording import counted


def add_arguments(parser: options.Parser) -> None:
    parser.add_argument("--config", required=True, metavar="FILE", help="targets, senses and seeds")
    options.add_inputs(parser, corpus=True)
    options.add_method(parser)
    options.add_json(parser)


def run(arguments: options.Arguments) -> None:
    from wsd.shards import fit_to_corpus

    config = options.load_config(arguments, needs_seeds=True)
    shards = options.load_corpus(arguments)
    analysis = fit_to_corpus(options.analysis_of(arguments, config, "surface"), shards)
    options.start_spark_early()

    from wsd.learning.confusion import is_confusion_set
    from wsd.workflow.explore import check_seeds

    targets = check_seeds(config, shards, analysis, arguments.preset, arguments.max_rejects)
    if arguments.json:
        output.print_json(
            [one._asdict() | {"seeds": [seed._asdict() for seed in one.seeds]} for one in targets]
        )
    else:
        for target, one in zip(config.targets, targets, strict=True):
            share = one.seeded / max(one.occurrences, 1)
            found = f"{one.target}: {counted(one.occurrences, 'occurrence')}, {share:.0%}"
            if is_confusion_set(target):
                print(f"{found} with a sense's form")
                output.print_table(("sense", "form", "hits"), [form[:3] for form in one.seeds])
            else:
                print(f"{found} with a seed")
                rows = [(*seed[:-1], seed.rival or "") for seed in one.seeds]
                output.print_table(("sense", "seed", "hits", "conflicts", "mostly with"), rows)
            print("".join(f"! {note}\n" for note in one.notes))
    if not any(one.can_learn for one in targets):
        raise InputError("No target could be learned from these seeds and forms.")
