"""Drop old models, compact the tables, and delete files that have been unused for seven days."""

from wsd.cli import options
from wsd.errors import InputError
from wsd.wording import counted


def add_arguments(parser: options.Parser) -> None:
    options.add_store(parser)
    parser.add_argument(
        "--keep-versions",
        type=int,
        default=10,
        metavar="N",
        help="per target, keep the N newest models and the N last active (default: %(default)s)",
    )


def run(arguments: options.Arguments) -> None:
    if arguments.keep_versions < 1:
        raise InputError(f"--keep-versions {arguments.keep_versions}: keep at least 1.")

    from wsd.workflow.upkeep import maintain

    with options.trained_run(arguments) as run:
        dropped = maintain(run, arguments.keep_versions)
    models = f", and dropped {counted(len(dropped), 'old model')}" * bool(dropped)
    print(f"Compacted {run.store} in {run.record.seconds:.0f} s{models}.")
