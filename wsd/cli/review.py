"""Export the labels most worth checking, as a CSV file for a spreadsheet."""

import sys

from wsd.cli import options, output
from wsd.errors import InputError
from wsd.wording import counted


def add_arguments(parser: options.Parser) -> None:
    options.add_store(parser)
    parser.add_argument("--output", required=True, metavar="FILE", help="a new file, or -")
    parser.add_argument("--count", type=int, default=20, help="rows per target (default: 20)")
    options.add_targets(parser)


def run(arguments: options.Arguments) -> None:
    from wsd.readers.review_sheet import review_sheet
    from wsd.store.models import active_versions
    from wsd.store.samples import worth_checking
    from wsd.store.tables import Store

    if arguments.count < 1:
        raise InputError(f"--count {arguments.count}: ask for at least 1.")
    output.check_new(arguments.output)
    store = Store(arguments.store)
    targets = [version.target for version in active_versions(store, arguments.targets)]
    rows = worth_checking(store, targets, arguments.count)
    if not rows:
        raise InputError(f"{store} has no label to check. Run `wsd label` on a corpus first.")
    output.write_output(arguments.output, review_sheet(rows.to_pylist()))
    print(
        f"Wrote {counted(len(rows), 'label')} to {arguments.output}. Fill in the column `sense`, "
        "save it as CSV, and give it to `wsd correct`.",
        file=sys.stderr,
    )
