"""Fit an encoder's vectors together with the rules from examples."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from wsd.encoder.head import Head, directions
from wsd.encoder.vectors import VECTOR, Encoder, as_matrix, with_vectors
from wsd.features.matrix import Features
from wsd.learn.examples.labelled import Labelled
from wsd.learn.examples.regression import Regression
from wsd.learn.examples.rounds import GUESS_TRUST
from wsd.model.decision_list import DecisionList, softmax
from wsd.model.target_model import WITH_ENCODER, TargetModel


class JointFit:
    """Rules and vectors in one regression. `occurrences` are the examples, then the unlabelled."""

    def __init__(self, occurrences: pa.Table, encoder: Encoder, language: str) -> None:
        self._occurrences, self._encoder, self._language = occurrences, encoder, language
        self._vectors = as_matrix(with_vectors(occurrences, encoder)[VECTOR])
        self._centre = self._vectors.mean(axis=0)
        self._emphasis: float | None = None

    def fit(self, known: Labelled, rows: np.ndarray) -> tuple[DecisionList, Head]:
        vectors = self._vectors[rows]
        regression = Regression(known, self._emphasis, directions(vectors, self._centre))
        self._emphasis = regression.emphasis
        head = Head.of(self._encoder, self._centre, np.vstack(regression.encoder_weights))
        # No text of the corpus may go into a model, or `wsd forget` could not remove it.
        examples = known.labels * (known.trust > GUESS_TRUST)[:, None]
        head = head.showing(self._occurrences.take(rows), vectors, examples)
        return regression.decision_list(self._language), head

    def guess(self, known: Labelled, rows: np.ndarray, unlabelled: Features) -> np.ndarray:
        rules, head = self.fit(known, rows)
        scores, _ = rules.matcher(unlabelled.names).scores(unlabelled.values)
        return softmax(scores + head.scores(self._vectors[-len(scores) :]))


def without_encoder(model: TargetModel) -> TargetModel:
    """Only the plain list, which the encoder has helped to teach."""
    lists = {name: one for name, one in model.lists.items() if name != WITH_ENCODER}
    return replace(model, lists=lists, head=None)
