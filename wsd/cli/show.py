"""Print models as Table I of Yarowsky (2000) does: each list's rules, with their senses' counts."""

from typing import TYPE_CHECKING

from wsd.cli import options, output
from wsd.errors import InputError

if TYPE_CHECKING:
    from wsd.model import TargetModel


def add_arguments(parser: options.Parser) -> None:
    options.add_store(parser)
    options.add_targets(parser)
    parser.add_argument("--version", type=int, metavar="N", help="default: the active ones")
    parser.add_argument("--rules", type=int, default=20, metavar="N", help="per list; 0 for all")


def run(arguments: options.Arguments) -> None:
    from wsd.store.catalog import Catalog
    from wsd.store.models import active_versions, load_models
    from wsd.store.tables import Store

    if arguments.rules < 0:
        raise InputError(f"--rules {arguments.rules}: give a number of rules, or 0 for all.")
    store = Store(arguments.store)
    if arguments.version is None:
        versions = active_versions(store, arguments.targets)
    else:
        versions = Catalog(store).numbered(arguments.version, arguments.targets)
    for model in load_models(store, versions).values():
        print(f"{model.target.name}  version {model.version}, from {model.method}")
        for note in model.notes:
            print(f"! {note}")
        for name in model.lists:
            _print_list(model, name, arguments.rules)
        print()


def _print_list(model: "TargetModel", name: str, limit: int) -> None:
    import numpy as np

    from wsd.rules.decision_list import FIRST, margins

    one = model.lists[name]
    order, how = np.arange(len(one.rules)), "the first that matches decides"
    if one.decide != FIRST:
        # Order means nothing in a pooled list, so those that matter most come first.
        order = np.argsort(-margins(one.weights) * np.sqrt(one.counts.sum(axis=1)), kind="stable")
        how = "those that match add up"
    shown = one.keep(order[: limit or None])
    seen = np.flatnonzero(shown.counts.any(axis=0))
    handed_to = shown.next_lists.to_pylist() if shown.next_lists else [None] * len(shown.rules)
    columns = shown.rules.to_pylist(), handed_to, shown.weights.argmax(1), margins(shown.weights)
    rows = [
        [rule, f"→ [{next_list}]" if next_list else model.senses[sense], f"{strength:.2f}", *counts]
        for rule, next_list, sense, strength, counts in zip(
            *columns, shown.counts[:, seen].astype(int).tolist(), strict=True
        )
    ]
    if one.prior is not None:
        rows.append(["(no rule)", model.senses[one.prior.argmax()], "", *[""] * len(seen)])
    print(f"\n[{name}]  {len(shown.rules):,} of {len(one.rules):,} rules; {how}")
    output.print_table(["rule", "sense", "LogL", *(model.senses[i] for i in seen)], rows)
