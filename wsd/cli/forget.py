"""Remove shards, documents or targets from every table that holds them."""

from wsd.cli import options
from wsd.errors import InputError
from wsd.wording import counted


def add_arguments(parser: options.Parser) -> None:
    options.add_store(parser)
    parser.add_argument("--shard", metavar="PATH", help="a file, folder or glob; it need not exist")
    parser.add_argument("--doc-id", nargs="+", default=[], help="only these documents of one shard")
    parser.add_argument(
        "--target", nargs="+", help="these targets, with all their models and labels"
    )


def run(arguments: options.Arguments) -> None:
    if bool(arguments.target) == bool(arguments.shard or arguments.doc_id):
        raise InputError("Name what to remove: --shard, --doc-id or both; or else --target.")

    from wsd.workflow import upkeep

    with options.trained_run(arguments) as run:
        if arguments.target:
            upkeep.forget_targets(run, arguments.target)
            print(f"Removed {counted(len(arguments.target), 'target')}.")
            return
        if arguments.doc_id:
            count, notes = upkeep.forget_documents(run, arguments.shard, arguments.doc_id)
        else:
            count, notes = upkeep.forget_shards(run, arguments.shard)
    what = counted(count, "document" if arguments.doc_id else "shard")
    print(f"Removed {what}. Rules quote a few words, and stay in the models that have them.")
    for note in notes:
        print(f"! {note}")
