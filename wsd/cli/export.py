"""`wsd export`: rows, shares or documents."""

import sys
from argparse import Namespace

from wsd.cli import output
from wsd.cli.inputs import Inputs
from wsd.cli.output import STANDARD_OUTPUT
from wsd.cli.table_file import write_table
from wsd.core.errors import InputError, ShardsWaitingError
from wsd.core.wording import counted
from wsd.readers.corpus.listing import Corpus, resolved
from wsd.store import tables
from wsd.store.queries import Selection
from wsd.store.store import Store
from wsd.system.files import file_system, qualify, shown
from wsd.workflow.export import label_rows, selection_of, share_rows, write_documents


def export(arguments: Namespace, inputs: Inputs) -> None:
    if sum(bool(one) for one in (arguments.corpus, arguments.by, arguments.surest)) > 1:
        raise InputError("--corpus, --by and --surest are three kinds of export. Give one.")
    if not arguments.corpus and (arguments.inline or arguments.expand or inputs.corpus.given):
        raise InputError("--inline, --expand and the options for reading files go with --corpus.")
    if arguments.inline and arguments.expand:
        raise InputError("--inline and --expand are two ways to mark a text. Give one.")
    store = Store(arguments.store)
    folders = tuple(f"{store.path_of(table)}/" for table in tables.ALL)
    if f"{qualify(arguments.output)}/".startswith(folders):
        raise InputError(f"--output {arguments.output} is in a table of the store. Name another.")
    selection = selection_of(store, arguments.targets, arguments.senses, arguments.min_confidence)
    if arguments.corpus:
        _export_documents(arguments, store, selection, inputs.corpus)
        return
    if arguments.by:
        rows = share_rows(store, selection, arguments.by)
    else:
        rows = label_rows(store, selection, arguments.surest)
    count = write_table(arguments.output, rows)
    print(f"Wrote {counted(count, 'row')} to {output.named(arguments.output)}.", file=sys.stderr)


def _export_documents(
    arguments: Namespace, store: Store, selection: Selection, corpus: Corpus
) -> None:
    from wsd.spark.marking import BROKEN, REFUSED, UNREADABLE, WRITTEN

    folder = qualify(arguments.output)
    if arguments.output in STANDARD_OUTPUT or any(file_system(folder).list(folder)):
        raise InputError(f"--output {arguments.output}: name a new or empty folder.")
    if f"{folder}/".startswith(f"{resolved(arguments.corpus)}/"):
        raise InputError(
            f"--output {arguments.output} is inside the corpus, so the next run would read it. "
            "Name a folder elsewhere."
        )
    counts, examples, unmarked = write_documents(
        store, selection, corpus, folder, inline=arguments.inline, expand=arguments.expand
    )
    print(f"Wrote {counted(counts[WRITTEN], 'document')} to {shown(folder)}.", file=sys.stderr)
    if unmarked:
        print(f"No mark for {counted(unmarked, 'label')} inside a compound.", file=sys.stderr)
    problems = {
        REFUSED: "! Refused {}, changed or new since the labels were made, such as {}. "
        "Run `wsd label`, and export again.",
        UNREADABLE: "! Could not read all of {}, such as {}",
        BROKEN: "! Could not read {}, such as {}.",
    }
    for outcome, noun in zip(problems, ("document", "shard", "record"), strict=True):
        if counts[outcome]:
            what = counted(counts[outcome], noun), examples[outcome]
            print(problems[outcome].format(*what), file=sys.stderr)
    too_broken = counts[BROKEN] > corpus.max_rejects * counts.total()
    if counts[REFUSED] or counts[UNREADABLE] or too_broken:
        raise ShardsWaitingError("The export is incomplete.")
