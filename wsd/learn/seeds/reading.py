"""A close reading of one target's sample: from its features and seeds to beliefs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from wsd.learn.seeds.beliefs import beliefs_of
from wsd.learn.seeds.clues import Clues, seed_clues
from wsd.learn.seeds.contexts import Contexts
from wsd.learn.seeds.sample import Sample, Sampler


class Study(NamedTuple):
    """All that a worker needs to know of a target, to read its sample."""

    rules: pa.Array  # the vocabulary
    sampler: Sampler
    seeds: Sequence[Sequence[str]]  # the words of each sense that has seeds
    senses: int  # how many the model has
    language: str
    all_senses_named: bool
    one_sense_per_document: bool


class CloseReading:
    def __init__(self, study: Study, sample: Sample, encoded: np.ndarray | None = None) -> None:
        """`encoded` has an encoder's vector for each row."""
        self.study, self.sample = study, sample
        is_mark = study.sampler.signs.ruled_out.sum(axis=1) > 0
        values = sparse.csr_array(sample.values * ~is_mark)
        values.eliminate_zeros()
        seeded = sample.has_seed & sample.allowed
        self.contexts = Contexts(study.rules, values, sample.places, seeded, encoded)

    def clues(self) -> Clues:
        return seed_clues(self.sample, self.contexts, self.study.seeds)

    def beliefs(self) -> np.ndarray:
        """Occurrence × the model's senses."""
        beliefs = beliefs_of(self.sample, self.contexts, self.clues(), self.study.language)
        if self.study.all_senses_named:
            named = beliefs[:, :-1] + 1e-12
            return named / named.sum(axis=1, keepdims=True)
        # If `other` has seeds, it has two columns.
        return np.add.reduceat(beliefs, np.arange(self.study.senses), axis=1)
