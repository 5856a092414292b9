"""Let an encoder read the sample too, and vote where the rules from seeds are unsure."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
from scipy import sparse
from threadpoolctl import threadpool_limits

from wsd.encoder.head import Head, directions
from wsd.encoder.vectors import VECTOR, Encoder, as_matrix, with_vectors
from wsd.features.matrix import fixed_point
from wsd.learn.seeds.evidence import TableEvidence
from wsd.learn.seeds.guide import sharpened
from wsd.learn.seeds.pooled import PooledLearner
from wsd.learn.seeds.reading import CloseReading
from wsd.learn.seeds.seeded import survey_seeds
from wsd.learn.seeds.student import regress
from wsd.model.target_model import TOP, WITH_ENCODER, TargetModel
from wsd.text.occurrences import DOCUMENT_KEY, select_forms

_SCALES = 6.0, 3.0  # of the target's vector and the window's
_PRIOR_SCALE = 3.0
_RULES_WEIGHT = 0.2
_SURE = 0.97


def with_encoder(model: TargetModel, occurrences: pa.Table, encoder: Encoder) -> TargetModel:
    """`occurrences` is a sample. If it lacks some sense's seeds, the rules stay alone."""
    order = [(name, "ascending") for name in (*DOCUMENT_KEY, "start_char", "end_char")]
    occurrences = select_forms(occurrences.sort_by(order), model.target)
    name, evidence = model.target.name, TableEvidence(occurrences)
    seeded = survey_seeds(evidence, [model.target], model.analysis, PooledLearner)[name]
    if seeded.check.senses != model.senses:
        return model
    vectors = as_matrix(with_vectors(occurrences, encoder)[VECTOR])
    centre, study = vectors.mean(axis=0), seeded.study()
    halves, sample = directions(vectors, centre), study.sampler.whole(evidence.blocks[name])
    rules = model.lists[TOP]
    rules = replace(rules, weights=fixed_point(_RULES_WEIGHT * rules.weights), prior=None)
    places = sample.places if model.uses_document else None
    given, _ = rules.matcher(study.rules).scores(sample.values, places)
    scales = np.append(np.repeat(_SCALES, len(centre) // 2), _PRIOR_SCALE).astype(np.float32)
    dense = np.hstack([*halves, np.ones((len(vectors), 1), np.float32)]) * scales
    with threadpool_limits(1):
        reading = CloseReading(study, sample, halves[0])
        wanted = sharpened(reading.beliefs()), reading.contexts.weights
        fitted, none = np.zeros((len(scales), study.senses)), sparse.csr_array((len(dense), 0))
        fitted = scales[:, None] * regress(none, dense, given, *wanted, fitted)
    return replace(
        model,
        origin=model.origin._replace(encoder=encoder.name),
        lists=model.lists | {WITH_ENCODER: replace(rules, prior=fixed_point(fitted[-1]))},
        head=replace(Head.of(encoder, centre, fitted[:-1]), sure=_SURE),
    )
