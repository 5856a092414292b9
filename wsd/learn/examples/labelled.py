"""Examples as every supervised learner takes them, and what such a learner is."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from wsd.core.inventory import SenseEntry
from wsd.features.extractor import RICH
from wsd.learn.seeds.counting import count_labels
from wsd.model.decision_list import DecisionList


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


@dataclass
class ExampleLearner(ABC):
    """Learns one target's lists. It may be asked again, with guesses among the examples."""

    senses: Sequence[str]
    parents: Mapping[str, str]  # the senses' hierarchy
    language: str
    dictionary_order: Sequence[SenseEntry]  # if nothing else tells which sense is common

    name: ClassVar[str] = ""
    features: ClassVar[str] = RICH  # their kind
    tempering: ClassVar[float] = 1.0
    may_skip_parses: ClassVar[bool] = False  # a published method parses everything
    # With more examples than this, a feature that only one of them has is left out.
    thins_above: ClassVar[float] = math.inf

    @abstractmethod
    def learn(self, examples: Labelled) -> dict[str, DecisionList]: ...
