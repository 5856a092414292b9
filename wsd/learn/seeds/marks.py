"""How parts of speech steer a bootstrap.

While a model is learned, an occurrence has one more feature for each sense that its part of speech
rules out. The finished list leaves these marks out.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from scipy import sparse

from wsd.core.config import Target
from wsd.features.matrix import Features, positions_in
from wsd.features.parts_of_speech import has_pos, ruled_out
from wsd.text.analysis import Analysis

_RULED_OUT = "cannot be {}"


def all_marks(target: Target) -> list[str]:
    return [_RULED_OUT.format(sense.name) for sense in target.senses if sense.pos]


def with_marks(
    features: Features, occurrences: pa.Table, target: Target, analysis: Analysis
) -> Features:
    if not has_pos(target):
        return features
    rows: list[dict[str, float]] = [{} for _ in range(len(occurrences))]
    for row, sense in np.argwhere(ruled_out(occurrences, target, analysis).senses):
        rows[row][_RULED_OUT.format(target.senses[sense].name)] = 1
    return Features.joined([features, Features.from_rows(rows)]) if any(rows) else features


def mark_matrix(vocabulary: pa.Array, senses: Sequence[str | None]) -> sparse.csr_array:
    """Feature × sense."""
    rows = positions_in(pa.array(map(_RULED_OUT.format, senses), pa.string()), vocabulary)
    columns = np.flatnonzero(rows >= 0)
    entries = np.ones(len(columns)), (rows[columns], columns)
    return sparse.csr_array(entries, (len(vocabulary), len(senses)))
