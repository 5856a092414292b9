"""Take back a file from `wsd review`. Its answers always win, and teach the model."""

import sys

from wsd.cli import options
from wsd.cli.summary import print_summary
from wsd.files import read_files
from wsd.wording import counted


def add_arguments(parser: options.Parser) -> None:
    parser.add_argument("file", metavar="FILE", help="the CSV file, with `sense` filled in")
    options.add_store(parser)
    options.add_json(parser)


def run(arguments: options.Arguments) -> None:
    from wsd.readers.review_sheet import read_corrections
    from wsd.store.models import active_versions
    from wsd.store.tables import Store

    senses = {}
    for model in (version.outline for version in active_versions(Store(arguments.store))):
        configured = (sense.name for sense in model.target.senses)
        senses[model.target.name] = sorted({*model.senses, *configured})
    corrections = read_corrections(read_files(arguments.file, "corrections"), senses)
    print(f"Read {counted(sum(map(len, corrections.values())), 'correction')}.", file=sys.stderr)

    from wsd.workflow.correct import correct_store

    with options.trained_run(arguments) as run:
        models = correct_store(run, corrections)
        run.adopt(models)
        print_summary(run.commit(), models, arguments)
