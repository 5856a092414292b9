"""Remove shards, documents or targets from every table that holds them."""

from collections.abc import Collection
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from wsd.cli import options
from wsd.errors import InputError
from wsd.files import from_uri, qualify
from wsd.wording import counted

if TYPE_CHECKING:
    from wsd.shards import Shard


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
        shards = _named(run.ledger.values(), arguments.shard)
        if arguments.doc_id:
            upkeep.forget_documents(run, shards, arguments.doc_id)
        else:
            upkeep.forget_shards(run, shards)
    what = counted(len(arguments.doc_id or shards), "document" if arguments.doc_id else "shard")
    print(f"Removed {what}. Rules quote a few words, and stay in the models that have them.")
    for warning in run.record.warnings:
        print(f"! {warning}")


def _named(shards: "Collection[Shard]", pattern: str | None) -> "list[Shard]":
    named = list(shards)
    if pattern:
        path = qualify(pattern)
        folders = f"{path}/", f"{from_uri(pattern)}/"
        named = [one for one in shards if f"{one.path}/".startswith(folders)]
        named = named or [one for one in shards if _matches(one.path, path)]
    if not named:
        raise InputError(f"The store has no shard {pattern or 'at all'}. Nothing was removed.")
    return named


def _matches(path: str, pattern: str) -> bool:
    """As in a shell, a wildcard stays within one folder."""
    parts, wanted = path.split("/"), pattern.split("/")
    return len(parts) >= len(wanted) and all(map(fnmatchcase, parts, wanted))
