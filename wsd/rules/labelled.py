"""Examples as every supervised learner takes them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from wsd.rules.counting import count_labels


class Labelled(NamedTuple):
    rules: pa.Array  # the vocabulary
    values: sparse.csr_array  # example × rule
    labels: np.ndarray  # example × sense: 1 for each right sense
    trust: np.ndarray  # per example: 1 for the user's own, less for a dictionary's or a guess

    def take(self, rows: np.ndarray) -> "Labelled":
        return Labelled(self.rules, self.values[rows], self.labels[rows], self.trust[rows])

    def shares(self) -> np.ndarray:
        """The labels, with each example's one vote divided among its senses."""
        return self.labels / self.labels.sum(axis=1, keepdims=True)

    def counts(self) -> np.ndarray:
        """Rule × sense, as it is shown beside a rule."""
        return count_labels(self.values, self.labels)
