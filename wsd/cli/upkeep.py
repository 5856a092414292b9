"""The commands that keep a store up, and learn nothing. Each starts Spark only if it must."""

from argparse import Namespace

from wsd.cli import output
from wsd.cli.inputs import Inputs
from wsd.cli.summary import print_summary
from wsd.core.errors import InputError
from wsd.core.wording import counted
from wsd.model.showing import rule_changes
from wsd.store.database import registered
from wsd.store.store import Store
from wsd.workflow import forgetting, upkeep

_CHANGES_SHOWN = 10


def label(arguments: Namespace, inputs: Inputs) -> None:
    with registered(store := Store(arguments.store), arguments.database):
        record = upkeep.label_store(store, inputs.corpus)
    print_summary(arguments, record)


def promote(arguments: Namespace, inputs: Inputs) -> None:
    store = Store(arguments.store)
    print_summary(arguments, upkeep.promote(store, arguments.version, arguments.targets))


def rollback(arguments: Namespace, inputs: Inputs) -> None:
    print_summary(arguments, upkeep.roll_back(Store(arguments.store), arguments.targets))


def maintain(arguments: Namespace, inputs: Inputs) -> None:
    record, dropped = upkeep.maintain(store := Store(arguments.store), arguments.keep_versions)
    models = f", and dropped {counted(len(dropped), 'old model')}" * bool(dropped)
    print(f"Compacted {store} in {record.seconds:.0f} s{models}.")


def forget(arguments: Namespace, inputs: Inputs) -> None:
    if bool(arguments.target) == bool(arguments.shard or arguments.doc_id):
        raise InputError("Name what to remove: --shard, --doc-id or both; or else --target.")
    store = Store(arguments.store)
    if arguments.target:
        forgetting.forget_targets(store, arguments.target)
        print(f"Removed {counted(len(arguments.target), 'target')}.")
        return
    if arguments.doc_id:
        count, notes = forgetting.forget_documents(store, arguments.shard, arguments.doc_id)
    else:
        count, notes = forgetting.forget_shards(store, arguments.shard)
    what = counted(count, "document" if arguments.doc_id else "shard")
    print(f"Removed {what}. Rules quote a few words, and stay in the models that have them.")
    for note in notes:
        print(f"! {note}")


def diff(arguments: Namespace, inputs: Inputs) -> None:
    store = Store(arguments.store)
    old, new, flips = upkeep.compare(store, arguments.old, arguments.new, arguments.targets)
    changes = {name: rule_changes(old[name], new[name]) for name in old}
    if arguments.json:
        rules = {name: [change._asdict() for change in changes[name]] for name in old}
        output.print_json({"rules": rules, "flips": [flip._asdict() for flip in flips]})
        return
    for name in old:
        own = [flip for flip in flips if flip.target == name]
        print(
            f"{name}: going from version {old[name].version} to {new[name].version} changes "
            f"{counted(len(changes[name]), 'rule')} and "
            f"{counted(sum(flip.labels for flip in own), 'label')}."
        )
        for rule, *sides in changes[name][:_CHANGES_SHOWN]:
            before, after = (f"{side[0]} {side[1]:.1f}" if side else "no rule" for side in sides)
            print(f"  {rule}: {before} -> {after}")
        for flip in own:
            example = " ".join(flip.example.split())
            print(f"  {flip.labels:,} from {flip.old or 'none'} to {flip.new or 'none'}: {example}")
