"""Compact the tables, and delete files that have been unused for seven days."""

from wsd.cli import options


def add_arguments(parser: options.Parser) -> None:
    options.add_store(parser)


def run(arguments: options.Arguments) -> None:
    from wsd.workflow.upkeep import maintain

    with options.trained_run(arguments) as run:
        maintain(run)
    print(f"Compacted {run.store} in {run.record.seconds:.0f} s.")
