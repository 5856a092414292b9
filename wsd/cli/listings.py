"""The commands that list what a store holds."""

import json
from argparse import Namespace
from dataclasses import asdict

import numpy as np

from wsd.cli import output
from wsd.cli.inputs import Inputs
from wsd.model.decision_list import FIRST, margins
from wsd.model.target_model import TargetModel
from wsd.store.models import active_versions, load_models, trained_versions
from wsd.store.runs import read_runs
from wsd.store.store import Store
from wsd.store.versions import Versions


def models(arguments: Namespace, inputs: Inputs) -> None:
    versions = trained_versions(Store(arguments.store))
    versions = [one for one in versions if one.target in (arguments.targets or [one.target])]
    if arguments.json:
        nested = ("definition", "libraries")
        output.print_json(
            [
                asdict(one) | {key: json.loads(getattr(one, key)) for key in nested}
                for one in versions
            ]
        )
        return
    rows = [
        (
            one.target,
            one.model_version,
            "active" * one.active,
            f"{one.created_at:%Y-%m-%d %H:%M}",
            one.method,
            one.outline.analysis.depth,
            one.rules,
        )
        for one in versions
    ]
    output.print_table(
        ("target", "version", "", "created (UTC)", "method", "analysis", "rules"), rows
    )


def runs(arguments: Namespace, inputs: Inputs) -> None:
    store = Store(arguments.store)
    trained_versions(store)  # refuses a missing store, and a newer format
    runs = read_runs(store)
    if arguments.json:
        output.print_json([one.to_json() for one in runs])
        return
    rows = []
    for one in runs:
        flags = [f"{target.target}: {flag}" for target in one.targets for flag in target.flags]
        counts = round(one.seconds), one.shards_read, one.documents, one.rejects, one.labels
        rows.append((f"{one.started_at:%Y-%m-%d %H:%M:%S}", one.command, *counts, "; ".join(flags)))
    header = "started (UTC)", *"command seconds shards documents rejects labels flags".split()
    output.print_table(header, rows)


def show(arguments: Namespace, inputs: Inputs) -> None:
    store = Store(arguments.store)
    if arguments.version is None:
        versions = active_versions(store, arguments.targets)
    else:
        versions = Versions(store).numbered(arguments.version, arguments.targets)
    for model in load_models(store, versions).values():
        print(f"{model.target.name}  version {model.version}, from {model.method}")
        for note in model.notes:
            print(f"! {note}")
        for name in model.lists:
            _print_list(model, name, arguments.rules)
        print()


def _print_list(model: TargetModel, name: str, limit: int) -> None:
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
