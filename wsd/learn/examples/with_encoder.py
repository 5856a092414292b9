"""Fit an encoder's vectors: together with the rules from examples, or beside those from seeds."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from wsd.encoder.head import Head, directions
from wsd.encoder.vectors import VECTOR, Encoder, as_matrix, with_vectors
from wsd.features.matrix import Features, fixed_point
from wsd.learn.examples.labelled import Labelled
from wsd.learn.examples.regression import Regression
from wsd.learn.examples.ridge import fit_ridge
from wsd.learn.examples.rounds import GUESS_TRUST
from wsd.model.decision_list import DecisionList, softmax
from wsd.model.labelling import decide
from wsd.model.target_model import TOP, WITH_ENCODER, TargetModel
from wsd.text.occurrences import DOCUMENT_KEY, select_forms

# For labels from seeds, of which many are wrong.
_SCALES, _NOISE, _SHARPNESS = (12.0, 8.0), 300.0, 10.0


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


def with_encoder(model: TargetModel, occurrences: pa.Table, encoder: Encoder) -> TargetModel:
    """Teach the encoder a bootstrapped model's labels. It then votes where the rules are unsure."""
    order = [(name, "ascending") for name in (*DOCUMENT_KEY, "start_char", "end_char")]
    occurrences = select_forms(occurrences.sort_by(order), model.target)
    if not len(occurrences):
        return model
    chosen = decide(occurrences, model).probabilities.argmax(axis=1)
    vectors = as_matrix(with_vectors(occurrences, encoder)[VECTOR])
    centre = vectors.mean(axis=0)
    blocks = [half * by for half, by in zip(directions(vectors, centre), _SCALES, strict=True)]
    fit = fit_ridge(blocks, np.eye(len(model.senses))[chosen], np.full(len(chosen), _NOISE))
    weights = np.vstack(
        [by * block.T @ fit.duals for block, by in zip(blocks, _SCALES, strict=True)]
    )
    rules = model.lists[TOP]
    rules = replace(rules, prior=fixed_point(rules.prior + _SHARPNESS * fit.offsets))
    return replace(
        model,
        origin=model.origin._replace(encoder=encoder.name),
        lists=model.lists | {WITH_ENCODER: rules},
        head=Head.of(encoder, centre, _SHARPNESS * weights),
    )


def without_encoder(model: TargetModel) -> TargetModel:
    """Only the plain list, which the encoder has helped to teach."""
    lists = {name: one for name, one in model.lists.items() if name != WITH_ENCODER}
    return replace(model, lists=lists, head=None)
