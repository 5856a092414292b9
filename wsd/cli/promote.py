"""Make a stored version the active one, and relabel with it."""

from wsd.cli import options
from wsd.cli.summary import print_summary


def add_arguments(parser: options.Parser) -> None:
    parser.add_argument("version", type=int)
    options.add_store(parser)
    options.add_targets(parser)
    options.add_json(parser)


def run(arguments: options.Arguments) -> None:
    with options.trained_run(arguments) as run:
        run.catalog.promote(run.catalog.numbered(arguments.version, arguments.targets))
        print_summary(run.commit(), {}, arguments)
