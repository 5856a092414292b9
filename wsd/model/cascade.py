"""Rules decide where they are sure. Only the rest goes to the encoder."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.encoder.vectors import VECTOR, Encoder, as_matrix, require_extra, with_vectors
from wsd.features.matrix import Features
from wsd.model.decision_list import Decisions, softmax, tempered
from wsd.model.discourse import Discourse
from wsd.model.target_model import WITH_ENCODER, TargetModel
from wsd.text.occurrences import places_of


class TargetBatch(NamedTuple):
    """One target's occurrences, with their model's decisions."""

    model: TargetModel
    occurrences: pa.Table
    features: Features
    decisions: Decisions
    whole: Mapping[str, Discourse] = {}  # per list, if the rows are a part of one long document


def revised_by_encoders(decided: Sequence[TargetBatch]) -> list[TargetBatch]:
    """Targets that share an encoder share its batches, since each may have few unsure rows."""
    revised = list(decided)
    by_encoder: dict[Encoder, dict[int, np.ndarray]] = defaultdict(dict)
    for index, (model, _, _, decisions, _) in enumerate(decided):
        if model.head:
            unsure = decisions.probabilities.max(axis=1) < model.head.sure
            by_encoder[model.head.encoder][index] = unsure
    for encoder, unsure_rows in by_encoder.items():
        require_extra(encoder.name)  # even if the rules happen to be sure of all these rows
        rows = pa.concat_tables(decided[index].occurrences for index in unsure_rows)
        rows = with_vectors(rows, encoder, np.concatenate(list(unsure_rows.values())))
        for index, unsure in unsure_rows.items():
            own, rows = rows[: len(unsure)], rows[len(unsure) :]
            revised[index] = _revised(decided[index]._replace(occurrences=own), unsure)
    return revised


def _revised(batch: TargetBatch, unsure: np.ndarray) -> TargetBatch:
    model, occurrences, features, (probabilities, answered, rules), whole = batch
    if model.head is None or not unsure.any():
        return batch
    vectors = as_matrix(occurrences[VECTOR].filter(unsure))
    places = places_of(occurrences) if model.uses_document else None
    matcher = model.lists[WITH_ENCODER].matcher(features.names)
    scores, _ = matcher.scores(features.values, places, whole.get(WITH_ENCODER))
    scores = scores[unsure] + model.head.scores(vectors)
    probabilities = probabilities.copy()
    probabilities[unsure] = tempered(softmax(scores), model.tempering)
    reasons = model.head.reasons(vectors, scores.argmax(axis=1))
    rules = pc.replace_with_mask(rules, pa.array(unsure), reasons)
    return batch._replace(decisions=Decisions(probabilities, answered, rules))
