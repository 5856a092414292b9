"""What a document says outright of an acronym. That overrules the rules."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.core.config import OTHER
from wsd.features.matrix import positions_in
from wsd.model.decision_list import Decisions
from wsd.model.target_model import PINNED, TargetModel
from wsd.text.acronyms import expansions
from wsd.text.long_forms import long_form_key, senses_by_key

DEFINED = 'defined in the document as "{}"'
PART_OF = 'part of "{}"'
DEFINED_PATTERN = "^" + re.escape(DEFINED).replace(r"\{\}", "(?P<long_form>.*)") + "$"
# A definition can be misread, and two long forms can be one thing, however clear the context is.
MOST_CONFIDENCE = 0.99
# How much of the probability each takes. The rules share the rest.
_DEFINITION_SHARE = 0.99
_NAME_SHARE = 0.6  # "AC-130" has no AC in it, but "US-Soviet" has the US
# Rules reach `other` by finding nothing known. A long form on a new topic looks the same.
_MOST_FOR_OTHER = 0.85


def with_definitions(occurrences: pa.Table, model: TargetModel, decisions: Decisions) -> Decisions:
    distinct, places = expansions(occurrences)
    # An answer may have added a sense that the configuration lacks.
    known = {long_form_key(one): one for one in model.senses} | senses_by_key(model.target)
    shares = np.zeros((len(distinct), len(model.senses)))
    rules: list[str | None] = [None] * len(distinct)
    for at, one in enumerate(distinct):
        if one.defined_as:
            sense = known.get(long_form_key(one.defined_as), OTHER)
            shares[at, model.senses.index(sense)] = _DEFINITION_SHARE
            rules[at] = DEFINED.format(one.defined_as)
        if one.part_of:
            shares[at] *= 1 - _NAME_SHARE
            shares[at, model.senses.index(OTHER)] += _NAME_SHARE
            rules[at] = PART_OF.format(one.part_of)
    taken, by_rules = shares[places], _with_other_doubted(model, decisions)
    return Decisions(
        taken + by_rules * (1 - taken.sum(axis=1, keepdims=True)),
        decisions.answered,
        pc.coalesce(pa.array(rules, pa.string()).take(places), decisions.rules),
    )


def _with_other_doubted(model: TargetModel, decisions: Decisions) -> np.ndarray:
    """What `other` has too much goes to the long forms, in their own proportions."""
    other = model.senses.index(OTHER)
    doubted = decisions.probabilities[:, other] > _MOST_FOR_OTHER
    if PINNED in model.lists:
        doubted &= positions_in(decisions.rules, model.lists[PINNED].rules) < 0
    rest = np.maximum(decisions.probabilities, np.finfo(float).tiny)
    rest[:, other] = 0
    rest = rest / rest.sum(axis=1, keepdims=True) * (1 - _MOST_FOR_OTHER)
    rest[:, other] = _MOST_FOR_OTHER
    return np.where(doubted[:, None], rest, decisions.probabilities)
