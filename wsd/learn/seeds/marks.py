"""How corrections and parts of speech steer a bootstrap.

While a model is learned, an occurrence has one more feature for the sense that it was corrected to,
and for each that its part of speech rules out. The finished list leaves these marks out.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
from scipy import sparse

from wsd.core.config import Target
from wsd.features.matrix import Features, positions_in
from wsd.features.parts_of_speech import has_pos, ruled_out
from wsd.model.decision_list import DecisionList
from wsd.model.labelling import window_keys
from wsd.text.analysis import Analysis

Corrections = Mapping[str, str]  # the key of a window -> its sense
CORRECTED_TO, RULED_OUT = "corrected to {}", "cannot be {}"


def all_marks(target: Target, corrections: Corrections) -> list[str]:
    limited = (RULED_OUT.format(sense.name) for sense in target.senses if sense.pos)
    return [*map(CORRECTED_TO.format, set(corrections.values())), *limited]


def with_marks(
    features: Features,
    occurrences: pa.Table,
    target: Target,
    analysis: Analysis,
    corrections: Corrections,
) -> Features:
    if not (corrections or has_pos(target)):
        return features
    rows: list[dict[str, float]] = [{} for _ in range(len(occurrences))]
    if has_pos(target):
        for row, sense in np.argwhere(ruled_out(occurrences, target, analysis).senses):
            rows[row][RULED_OUT.format(target.senses[sense].name)] = 1
    for row, key in enumerate(window_keys(occurrences) if corrections else ()):
        if key in corrections:
            rows[row] = {CORRECTED_TO.format(corrections[key]): 1}
    return Features.joined([features, Features.from_rows(rows)]) if any(rows) else features


def mark_matrix(vocabulary: pa.Array, senses: Sequence[str], mark: str) -> sparse.csr_array | None:
    """Feature × sense; None if no occurrence has such a mark."""
    rows = positions_in(pa.array(map(mark.format, senses), pa.string()), vocabulary)
    columns = np.flatnonzero(rows >= 0)
    entries = np.ones(len(columns)), (rows[columns], columns)
    return sparse.csr_array(entries, (len(vocabulary), len(senses))) if len(columns) else None


def without_marks(rules: DecisionList, marks: Sequence[str]) -> DecisionList:
    return rules.keep(np.flatnonzero(positions_in(rules.rules, pa.array(marks, pa.string())) < 0))
