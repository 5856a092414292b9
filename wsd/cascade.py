"""Rules decide where they are sure. Only the rest goes to the encoder."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.encoder.vectors import VECTOR, Encoder, as_matrix, require_extra, with_vectors
from wsd.model import WITH_ENCODER, TargetModel
from wsd.rules.decision_list import Decisions, softmax, tempered
from wsd.rules.discourse import Discourse
from wsd.rules.matrix import Features
from wsd.text.occurrences import places_of


class Opinion(NamedTuple):
    """What one model says of its target's occurrences."""

    model: TargetModel
    occurrences: pa.Table
    features: Features
    decisions: Decisions
    whole: Mapping[str, Discourse] = {}  # per list, if the rows are a part of one long document


def with_second_opinions(opinions: Sequence[Opinion]) -> list[Opinion]:
    """Targets that share an encoder share its batches, since each may have few unsure rows."""
    revised = list(opinions)
    by_encoder: dict[Encoder, dict[int, np.ndarray]] = defaultdict(dict)
    for index, (model, _, _, decisions, _) in enumerate(opinions):
        if model.head:
            unsure = decisions.probabilities.max(axis=1) < model.head.sure
            by_encoder[model.head.encoder][index] = unsure
    for encoder, unsure_rows in by_encoder.items():
        require_extra(encoder.name)  # even if the rules happen to be sure of all these rows
        rows = pa.concat_tables(opinions[index].occurrences for index in unsure_rows)
        rows = with_vectors(rows, encoder, np.concatenate(list(unsure_rows.values())))
        for index, unsure in unsure_rows.items():
            own, rows = rows[: len(unsure)], rows[len(unsure) :]
            revised[index] = _revised(opinions[index]._replace(occurrences=own), unsure)
    return revised


def _revised(opinion: Opinion, unsure: np.ndarray) -> Opinion:
    model, occurrences, features, (probabilities, answered, rules), whole = opinion
    if model.head is None or not unsure.any():
        return opinion
    vectors = as_matrix(occurrences[VECTOR].filter(unsure))
    places = places_of(occurrences) if model.uses_document else None
    matcher = model.lists[WITH_ENCODER].matcher(features.names)
    scores, _ = matcher.scores(features.values, places, whole.get(WITH_ENCODER))
    scores = scores[unsure] + model.head.scores(vectors)
    probabilities = probabilities.copy()
    probabilities[unsure] = tempered(softmax(scores), model.tempering)
    reasons = model.head.reasons(vectors, scores.argmax(axis=1))
    rules = pc.replace_with_mask(rules, pa.array(unsure), reasons)
    return opinion._replace(decisions=Decisions(probabilities, answered, rules))
