"""Compare two versions: their rules, and the labels that would flip."""

from wsd.cli import options, output
from wsd.errors import InputError

_RULES_SHOWN = 10


def add_arguments(parser: options.Parser) -> None:
    parser.add_argument("old", type=int, nargs="?", help="a version (default: the active one)")
    parser.add_argument("new", type=int, help="the version to compare with it")
    options.add_store(parser)
    options.add_targets(parser)
    options.add_json(parser)


def run(arguments: options.Arguments) -> None:
    from wsd.store.catalog import Catalog
    from wsd.store.tables import Store
    from wsd.workflow.compare import label_flips, rule_changes

    store = Store(arguments.store)
    catalog = Catalog(store)
    new = catalog.load(catalog.numbered(arguments.new, arguments.targets))
    olds = catalog.active.values() if arguments.old is None else catalog.numbered(arguments.old)
    old = catalog.load(one for one in olds if one.target in new)
    if not old:
        raise InputError("The two versions have no target in common. See `wsd models`.")
    flips = label_flips(store, old, new)
    changes = {name: rule_changes(old[name], new[name]) for name in old}
    if arguments.json:
        rules = {name: [change._asdict() for change in changes[name]] for name in old}
        output.print_json({"rules": rules, "flips": [flip._asdict() for flip in flips]})
        return
    for name in old:
        own = [flip for flip in flips if flip.target == name]
        print(
            f"{name}: version {old[name].version} to {new[name].version}; {len(changes[name]):,} "
            f"rules differ, {sum(flip.labels for flip in own):,} labels would flip"
        )
        for rule, *sides in changes[name][:_RULES_SHOWN]:
            before, after = (f"{side[0]} {side[1]:.1f}" if side else "no rule" for side in sides)
            print(f"  {rule}: {before} -> {after}")
        for flip in own:
            example = " ".join(flip.example.split())
            print(f"  {flip.labels:,} from {flip.old or 'none'} to {flip.new or 'none'}: {example}")
