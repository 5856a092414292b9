"""Undo the last promotion, and relabel with the models that were active before it."""

from wsd.cli import options
from wsd.cli.summary import print_summary


def add_arguments(parser: options.Parser) -> None:
    options.add_store(parser)
    options.add_targets(parser)
    options.add_json(parser)


def run(arguments: options.Arguments) -> None:
    with options.trained_run(arguments) as run:
        run.roll_back(arguments.targets)
        print_summary(run.commit(), {}, arguments)
