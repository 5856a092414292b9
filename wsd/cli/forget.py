"""Remove shards or documents from every table that holds their text."""

from fnmatch import fnmatchcase

from wsd.cli import options
from wsd.errors import InputError
from wsd.files import from_uri, qualify
from wsd.wording import counted


def add_arguments(parser: options.Parser) -> None:
    options.add_store(parser)
    parser.add_argument("--shard", metavar="PATH", help="a file, folder or glob; it need not exist")
    parser.add_argument("--doc-id", nargs="+", default=[], help="only these documents of one shard")


def run(arguments: options.Arguments) -> None:
    if not (arguments.shard or arguments.doc_id):
        raise InputError("Name what to remove, with --shard, --doc-id or both.")

    from wsd.workflow.upkeep import forget

    with options.trained_run(arguments) as run:
        shards = list(run.ledger.values())
        if arguments.shard:
            paths = {qualify(arguments.shard), from_uri(arguments.shard)}
            named = [
                one for one in shards if any(f"{one.path}/".startswith(f"{p}/") for p in paths)
            ]
            shards = named or [
                one for one in shards if _matches(one.path, qualify(arguments.shard))
            ]
        if not shards:
            raise InputError(
                f"{arguments.shard}: the store has no such shard. Nothing was removed."
            )
        forget(run, shards, arguments.doc_id)
    what = (
        counted(len(arguments.doc_id), "document")
        if arguments.doc_id
        else counted(len(shards), "shard")
    )
    print(f"Removed {what}. Rules that were learned from them stay until you retrain.")


def _matches(path: str, pattern: str) -> bool:
    """As in a shell, a wildcard stays within one folder."""
    parts, wanted = path.split("/"), pattern.split("/")
    return len(parts) >= len(wanted) and all(map(fnmatchcase, parts, wanted))
