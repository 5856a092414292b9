"""Picking rules to show to people."""

from collections.abc import Iterable

import numpy as np

from wsd.rules.decision_list import DecisionList, margins


def best_rules(lists: Iterable[DecisionList], sense: int, count: int) -> list[str]:
    """The sense's rules that are both strong and often met."""
    merits: dict[str, float] = {}
    for one in lists:
        merit = margins(one.weights) * np.log1p(one.counts[:, sense])
        own = np.flatnonzero(one.weights.argmax(axis=1) == sense)
        for row in own[np.argsort(-merit[own], kind="stable")[:count]]:
            merits.setdefault(one.rules[row].as_py(), merit[row])
    return sorted(merits, key=lambda rule: -merits[rule])[:count]
