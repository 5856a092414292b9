"""`wsd review`: the questions of `wsd teach`, as a sheet."""

import sys
from argparse import Namespace

from wsd.cli import output
from wsd.cli.inputs import Inputs
from wsd.core.errors import InputError
from wsd.core.wording import counted
from wsd.readers.examples.review_sheet import review_sheet
from wsd.store.store import Store
from wsd.workflow.teaching import worth_asking


def review(arguments: Namespace, inputs: Inputs) -> None:
    output.check_new(arguments.output)
    store = Store(arguments.store)
    if not (rows := worth_asking(store, arguments.targets, arguments.count)):
        raise InputError(f"{store} has no label to check. Run `wsd label` on a corpus first.")
    output.write_output(arguments.output, review_sheet(rows))
    print(
        f"Wrote {counted(len(rows), 'question')} to {output.named(arguments.output)}. "
        "Fill in the column `sense`, and give it to `wsd correct`.",
        file=sys.stderr,
    )
