"""Picking rules to show to people."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wsd.model.decision_list import DecisionList, margins
from wsd.model.stored import rule_table
from wsd.model.target_model import TargetModel


def best_rules(lists: Iterable[DecisionList], sense: int, count: int) -> list[str]:
    """The sense's rules that are both strong and often met."""
    merits: dict[str, float] = {}
    for one in lists:
        merit = margins(one.weights) * np.log1p(one.counts[:, sense])
        own = np.flatnonzero(one.weights.argmax(axis=1) == sense)
        for row in own[np.argsort(-merit[own], kind="stable")[:count]]:
            merits.setdefault(one.rules[row].as_py(), merit[row])
    return sorted(merits, key=lambda rule: -merits[rule])[:count]


class RuleChange(NamedTuple):
    rule: str
    old: tuple[str, float] | None  # its sense and log-likelihood
    new: tuple[str, float] | None


def rule_changes(old: TargetModel, new: TargetModel) -> list[RuleChange]:
    """The rules that came, went or changed sense, strongest first."""
    before, after = _rules(old), _rules(new)
    changes = [
        RuleChange(rule, before.get(rule), after.get(rule)) for rule in sorted({*before, *after})
    ]
    changed = [one for one in changes if not (one.old and one.new and one.old[0] == one.new[0])]
    return sorted(changed, key=lambda one: -sum(side[1] for side in (one.old, one.new) if side))


def _rules(model: TargetModel) -> dict[str, tuple[str, float]]:
    rows = rule_table([model]).select(["rule", "sense", "log_likelihood"]).to_pylist()
    return {row["rule"]: (row["sense"], row["log_likelihood"]) for row in reversed(rows)}
