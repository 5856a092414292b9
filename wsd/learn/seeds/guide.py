"""A first list, which says of any occurrence what is believed of those like it in a sample."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from wsd.features.matrix import fixed_point
from wsd.learn.seeds.calibration import Anchor
from wsd.learn.seeds.contexts import Contexts
from wsd.learn.seeds.reading import CloseReading, Study
from wsd.learn.seeds.similarity import likeness, seed_directions
from wsd.learn.seeds.student import Adjustment, Student
from wsd.model.discourse import Discourse

# Before any evidence, a sense has its seeds, the words like them, and their direction.
SEED_WEIGHT = 4.0
_LEAST_SEED_LIKENESS = 0.5
_SEED_DIRECTION = 4.0
_SHARPENING = 1.5
_WITHOUT_TOPIC = 0.15


class Guide(NamedTuple):
    weights: np.ndarray  # these three are as in an `Adjustment`
    directions: np.ndarray
    prior: np.ndarray
    anchor: Anchor


def fit_guide(reading: CloseReading, beliefs: np.ndarray) -> Guide:
    study, sample, contexts = reading.study, reading.sample, reading.contexts
    # Each row comes again without its topic, so that its form and neighbours must speak alone.
    bare = contexts.values.copy()
    bare.data[np.isin(bare.indices, contexts.kinds.words)] = 0
    bare.eliminate_zeros()
    values = sparse.vstack([contexts.values, bare], "csr")
    wanted = np.tile(sharpened(beliefs), (2, 1))
    counted = np.concatenate([contexts.weights, _WITHOUT_TOPIC * contexts.weights])
    student = Student(contexts, study.senses, values)
    start = _from_seeds(study, contexts, student.centre)
    given, pull = values @ start.weights + start.prior, np.zeros(wanted.shape)
    for _ in range(2):
        change = student.fit(given + pull, wanted, counted)
        weights, directions, prior = (one + more for one, more in zip(start, change, strict=True))
        if study.one_sense_per_document:  # labelling adds this, so the rules need not
            evidence = [sample.values @ weights]
            pull[: len(beliefs)] = Discourse.of(sample.places, study.senses, evidence).pull(
                sample.places
            )
    anchor = Anchor.of(sample, contexts.weights, beliefs)
    return Guide(fixed_point(weights), fixed_point(directions), fixed_point(prior), anchor)


def sharpened(beliefs: np.ndarray) -> np.ndarray:
    return beliefs**_SHARPENING / (beliefs**_SHARPENING).sum(axis=1, keepdims=True)


def _from_seeds(study: Study, contexts: Contexts, centre: np.ndarray) -> Adjustment:
    words, seeded = contexts.kinds.words, slice(len(study.seeds))
    like = _LEAST_SEED_LIKENESS * study.sampler.signs.seeds[:, : study.senses].toarray()
    like[words, seeded] = np.maximum(like[words, seeded], likeness(contexts.vectors, study.seeds))
    directions = np.zeros((contexts.vectors.shape[1], study.senses), np.float32)
    directions[:, seeded] = _SEED_DIRECTION * seed_directions(study.seeds)
    weights = SEED_WEIGHT * like
    weights[words] += contexts.vectors @ directions
    return Adjustment(weights, directions, -centre @ directions)
