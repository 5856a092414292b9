"""Hierarchies of decision lists, in which a rule may hand an occurrence over to another list."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.features import names
from wsd.features.matrix import Features
from wsd.model.decision_list import DecisionList, Decisions
from wsd.model.discourse import Discourse

THEN = " → "


def follow(
    lists: Mapping[str, DecisionList],
    name: str,
    features: Features,
    places: np.ndarray | None = None,
    whole: Discourse | None = None,
    *,
    over_runner_up: bool = False,
) -> Decisions:
    """Start in the named list. The last list decides, and the rule shows the whole way there."""
    current = lists[name]
    decisions = current.apply(features, places, whole, over_runner_up=over_runner_up)
    if current.next_lists is None:
        return decisions
    probabilities, answered, rules = decisions
    handed_to = current.next_lists.take(pc.index_in(rules, current.rules))
    for next_list in pc.unique(handed_to.drop_null()).to_pylist():
        handed = pc.equal(handed_to, next_list).fill_null(False)
        rows = np.flatnonzero(handed.to_numpy(zero_copy_only=False))
        below = follow(lists, next_list, Features(features.values[rows], features.names))
        probabilities[rows], answered[rows] = below.probabilities, below.answered
        steps: list[pa.Array] = [rules.take(rows), below.rules.fill_null(names.NO_RULE)]
        rules = pc.replace_with_mask(rules, handed, pc.binary_join_element_wise(*steps, THEN))
    return Decisions(probabilities, answered, rules)
