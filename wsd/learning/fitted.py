"""The default from examples: one pooled list whose weights are fitted together."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from wsd.rules import names
from wsd.rules.decision_list import DecisionList
from wsd.rules.labelled import Labelled
from wsd.rules.matrix import positions_in
from wsd.rules.ridge import Block, Fit, fit_ridge, sharpness
from wsd.text import syntax_features as syntax
from wsd.text.rich_features import GIVEN_AS, LEMMA, OFFSETS, PART_OF_SPEECH
from wsd.text.vectors import word_vectors
from wsd.text.word_classes import frequent_lemmas

# How freely each type of rule may take weight: the product of the patterns that it matches.
# These numbers come from leave-one-out search on four data sets together (docs/training.md).
_FREEDOM = {
    r'^"{}" nearby': 10.0,
    r"^has a dependent": 7.0,
    r"^(written|inflected|preceded|is a|tagged|part of speech|in the role)": 3.0,
    r"^(has (object|modifier|particle|preposition)|object of|modifies|next content)": 2.0,
    r"^in the idiom|of the class": 6.0,
    r" two (before|after)|tags ": 0.35,
    r"vaguely|roughly|tag ": 0.6,
    r"^given as": 0.0,  # see `_hint_rules`
}
# In these places, a word also takes weight through its vector, which similar words share.
_VECTOR_FREEDOM = {
    names.NEARBY: 6.0,
    **{OFFSETS[offset].format(LEMMA): 4.0 for offset in (-1, 1)},
    **{
        relation.format(LEMMA): 15.0
        for relation in (syntax.OBJECT_OF, syntax.HAS_OBJECT, syntax.MODIFIES, syntax.HAS_MODIFIER)
    },
}
NOISE = 5.0
_SECOND_HAND_NOISE = 20.0
MAX_RULES = 40_000
MAX_UNSEEN_RULES = 10_000
_HINT_WEIGHT = 2.0
_HINT_SMOOTHING = 0.02


class Place(NamedTuple):
    """The rules that put some word in one place, such as just before the target."""

    template: str
    columns: np.ndarray
    vectors: np.ndarray  # of the columns' words
    inputs: np.ndarray  # example × dimension


class Regression:
    """A fit over the rules' values, their words' vectors, and any further inputs."""

    def __init__(self, examples: Labelled, more: Sequence[Block] = ()) -> None:
        self._examples = examples
        types, subjects = names.types_and_subjects(examples.rules)
        encoded = types.dictionary_encode()
        templates, type_of = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
        self._freedom = np.array(list(map(_freedom, templates)), np.float32)[type_of]
        values = examples.values.astype(np.float32)
        self._places = []
        for template in _VECTOR_FREEDOM:
            if template in templates:
                columns = np.flatnonzero(type_of == templates.index(template))
                vectors = _vectors(subjects.take(columns).to_pylist(), template)
                self._places.append(Place(template, columns, vectors, values[:, columns] @ vectors))
        scaled = values @ sparse.diags_array(np.sqrt(self._freedom))
        blocks = [scaled, *(place.inputs for place in self._places), *more]
        noise = np.where(examples.given, NOISE, _SECOND_HAND_NOISE)
        self.fit: Fit = fit_ridge(blocks, examples.labels, noise)
        judged = examples.given[self.fit.held_out]
        self._judged = self.fit.scores[judged], examples.labels[self.fit.held_out[judged]]
        self.sharpness = sharpness(*self._judged)

    def held_out_accuracy(self) -> float | None:
        scores, labels = self._judged
        right = labels[np.arange(len(labels)), scores.argmax(axis=1)]
        return round(float(right.mean()), 4) if len(right) else None

    def decision_list(self, language: str, banned: pa.Array) -> DecisionList:
        """Fold what the vectors learned into plain rules, for common unseen words too."""
        examples, duals = self._examples, self.fit.duals * self.sharpness
        weights = (examples.values.T @ duals) * self._freedom[:, None]
        directions = [(place.inputs.T @ duals).astype(np.float32) for place in self._places]
        for place, direction in zip(self._places, directions, strict=True):
            weights[place.columns] += place.vectors @ direction
        counts = examples.counts()
        kept = _largest(np.ptp(weights, axis=1) ** 2 * counts.sum(axis=1), MAX_RULES)
        unseen, unseen_weights = self._unseen_rules(directions, language)
        hints, hint_weights = _hint_rules(examples.rules, counts)

        rules = pa.concat_arrays([examples.rules.take(kept), unseen, hints])
        weights = np.vstack([weights[kept], unseen_weights, hint_weights])
        counts = np.vstack([counts[kept], np.zeros((len(rules) - len(kept), counts.shape[1]))])
        allowed = np.flatnonzero(positions_in(rules, banned) < 0)
        prior = self.fit.offsets * self.sharpness
        return DecisionList.ranked(rules.take(allowed), weights[allowed], counts[allowed], prior)

    def _unseen_rules(
        self, directions: Sequence[np.ndarray], language: str
    ) -> tuple[pa.Array, np.ndarray]:
        """Those that would change most: by their weight, and how often they should apply."""
        rules, weights, usefulness = [], [], []
        for place, direction in zip(self._places, directions, strict=True):
            spelled, vectors = _frequent_rules(place.template, language)
            rules.append(spelled)
            weights.append(vectors @ direction)
            is_new = positions_in(spelled, self._examples.rules.take(place.columns)) < 0
            filled = (self._examples.values[:, place.columns].data ** 2).sum()
            by_zipf = 1 / (np.arange(len(spelled)) + 100)
            usefulness.append(np.ptp(weights[-1], axis=1) ** 2 * filled * by_zipf * is_new)
        kept = _largest(np.concatenate(usefulness), MAX_UNSEEN_RULES)
        return pa.concat_arrays(rules).take(kept), np.vstack(weights)[kept]


@cache
def _freedom(template: str) -> float:
    return float(np.prod([by for pattern, by in _FREEDOM.items() if re.search(pattern, template)]))


def _vectors(words: Sequence[str], template: str) -> np.ndarray:
    """A vector's length says how topical its word is, which only matters for words nearby."""
    vectors = word_vectors(words).dense()
    if template != names.NEARBY:
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return vectors * _VECTOR_FREEDOM[template] ** 0.5


@cache
def _frequent_rules(template: str, language: str) -> tuple[pa.Array, np.ndarray]:
    words = frequent_lemmas(language)
    return names.spell(template, pa.array(words)), _vectors(words, template)


def _largest(usefulness: np.ndarray, limit: int) -> np.ndarray:
    order = np.argsort(-usefulness, kind="stable")[:limit]
    return order[usefulness[order] > 1e-9]


def _hint_rules(rules: pa.Array, counts: np.ndarray) -> tuple[pa.Array, np.ndarray]:
    """A given part of speech all but rules out the senses that were not seen with it.

    These are counted, not fitted: examples often lack the hint that later input has.
    """
    types, subjects = names.types_and_subjects(rules)
    rows = np.flatnonzero(positions_in(types, pa.array([PART_OF_SPEECH])) == 0)
    shares = counts[rows] / np.maximum(counts[rows].max(axis=0, initial=0), 1)
    weights = _HINT_WEIGHT * np.log(shares + _HINT_SMOOTHING)
    return names.spell(GIVEN_AS, subjects.take(rows)), weights
