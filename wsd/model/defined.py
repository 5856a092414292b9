"""What a document says outright of an acronym. That overrules the rules."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.core.config import OTHER
from wsd.model.decision_list import Decisions
from wsd.model.target_model import TargetModel
from wsd.text.acronyms import expansions
from wsd.text.long_forms import long_form_key, senses_by_key

DEFINED = 'defined in the document as "{}"'
PART_OF = 'part of "{}"'
DEFINED_PATTERN = "^" + re.escape(DEFINED).replace(r"\{\}", "(.*)") + "$"
# A definition can be misread, and two long forms can be one thing, however clear the context is.
MOST_CONFIDENCE = 0.99
# How much of the probability each takes. The rules share the rest.
_DEFINITION_SHARE = 0.99
_NAME_SHARE = 0.6  # "AC-130" has no AC in it, but "US-Soviet" has the US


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
    taken = shares[places]
    return Decisions(
        taken + decisions.probabilities * (1 - taken.sum(axis=1, keepdims=True)),
        decisions.answered,
        pc.coalesce(pa.array(rules, pa.string()).take(places), decisions.rules),
    )
