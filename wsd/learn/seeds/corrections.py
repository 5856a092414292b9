"""How the user's corrections teach a bootstrap.

A model keeps only the hash of each corrected window. While it is learned, the occurrences with
those hashes have one more feature, which fixes their label. The finished list leaves it out.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pyarrow as pa
from scipy import sparse

from wsd.features.matrix import Features, positions_in
from wsd.model.decision_list import DecisionList
from wsd.model.labelling import window_keys

Corrections = Mapping[str, str]  # the key of a window -> its sense


def marks(senses: Iterable[str]) -> list[str]:
    return [f"corrected to {sense}" for sense in senses]


def with_marks(features: Features, occurrences: pa.Table, corrections: Corrections) -> Features:
    if not corrections:
        return features
    senses = [corrections.get(key) for key in window_keys(occurrences)]
    if not any(senses):
        return features
    rows = (dict.fromkeys(marks([sense] if sense else []), 1.0) for sense in senses)
    return Features.joined([features, Features.from_rows(rows)])


def mark_matrix(vocabulary: pa.Array, senses: Sequence[str]) -> sparse.csr_array | None:
    """Feature × sense; None if no occurrence is corrected."""
    rows = positions_in(pa.array(marks(senses), pa.string()), vocabulary)
    columns = np.flatnonzero(rows >= 0)
    entries = np.ones(len(columns)), (rows[columns], columns)
    return sparse.csr_array(entries, (len(vocabulary), len(senses))) if len(columns) else None


def without_marks(rules: DecisionList, corrections: Corrections) -> DecisionList:
    marked = pa.array(marks(set(corrections.values())), pa.string())
    return rules.keep(np.flatnonzero(positions_in(rules.rules, marked) < 0))
