"""A `parsed` model in two stages: rules that need no parse, and then all rules where it is unsure.

Parsing takes most of the time, and seldom changes a label that the words around it make clear.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from wsd.model.decision_list import Decisions
from wsd.model.target_model import TOP, UNPARSED, TargetModel

# Chosen by cross-validation on training sets. From here on, a parse adds next to no accuracy.
_SURE_ACROSS_PARTS_OF_SPEECH, _SURE_WITHIN_ONE = 0.95, 0.85
_LEAST_MENDED = 0.05  # of the errors that the commonest sense alone would make


def sure_enough(labels: np.ndarray, parts_of_speech: Sequence[str]) -> float:
    """The confidence that spares a parse. `labels` is example × sense.

    A parse helps most where the senses differ in their part of speech, as those of "record" do.
    """
    parts = np.array(parts_of_speech)
    right_alone = labels.sum(axis=0).max()
    right_by_part = sum(labels[parts == one].sum(axis=0).max() for one in set(parts_of_speech))
    differ = right_by_part - right_alone > _LEAST_MENDED * (len(labels) - right_alone)
    return _SURE_ACROSS_PARTS_OF_SPEECH if differ else _SURE_WITHIN_ONE


def in_stages(first: TargetModel, second: TargetModel, sure: float) -> TargetModel:
    lists = second.lists | {UNPARSED: first.lists[TOP]}
    return replace(second, analysis=replace(second.analysis, parses_below=sure), lists=lists)


def first_stage(model: TargetModel) -> TargetModel:
    """What every occurrence is shown to. A model with one stage is its own first."""
    if not model.analysis.parses_below:
        return model
    return replace(model, analysis=model.analysis.surface, lists={TOP: model.lists[UNPARSED]})


def second_stage(model: TargetModel) -> TargetModel:
    lists = {name: one for name, one in model.lists.items() if name != UNPARSED}
    return replace(model, analysis=replace(model.analysis, parses_below=0), lists=lists)


def is_unsure(model: TargetModel, occurrences: pa.Table, first: Decisions) -> np.ndarray:
    """Which occurrences go on to the second stage."""
    unsure = first.probabilities.max(axis=1) < model.analysis.parses_below
    if "pos" in occurrences.schema.names:  # what an example's hint means was learned from parses
        unsure |= occurrences["pos"].is_valid().to_numpy()
    return unsure
