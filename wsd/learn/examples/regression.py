"""The default from examples: one pooled list whose weights are fitted together."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from wsd.features import names
from wsd.features import syntax as syntax
from wsd.features.matrix import positions_in
from wsd.features.rich import GIVEN_AS, LEMMA, OFFSETS, PART_OF_SPEECH
from wsd.features.types import Trait, Types
from wsd.features.word_classes import frequent_lemmas
from wsd.learn.examples.dictionary import with_order_as_prior
from wsd.learn.examples.labelled import ExampleLearner, Labelled
from wsd.learn.examples.ridge import MAX_EXACT, TEMPERING, choose_emphasis, fit_ridge, sharpness
from wsd.model.decision_list import DecisionList
from wsd.model.target_model import TOP
from wsd.text.vectors import unit, word_vectors

# How freely each type of rule may take weight: the product of the factors of its traits.
# These numbers come from leave-one-out search on four data sets together (docs/methods.md).
_FREEDOM = {
    Trait.TOPIC: 10.0,
    Trait.DEPENDENT_ROLE: 7.0,
    Trait.OWN: 3.0,
    **dict.fromkeys((Trait.COLLOCATION, Trait.NEXT_CONTENT_WORD), 2.0),
    **dict.fromkeys((Trait.IDIOM, Trait.LISTED_CLASS), 6.0),
    **dict.fromkeys((Trait.TWO_AWAY, Trait.TAG_PAIR), 0.35),
    **dict.fromkeys((Trait.WIDE, Trait.TAG), 0.6),
    Trait.HINT: 0.0,  # see `_hint_rules`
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
# Where senses differ by topic more than by grammar, words nearby may grow by up to these factors.
_TOPIC_GROWTH, _TOPIC_VECTOR_GROWTH = 1.7, 3.2
_ENCODER_SCALES, _ENCODER_GROWTHS = (11.0, 5.0), (1.2, 2.2)
_NOISE = 5.0
MAX_RULES = 40_000
MAX_UNSEEN_RULES = 3000
_HINT_WEIGHT = 3.5
_HINT_SMOOTHING = 0.02


class RegressionLearner(ExampleLearner):
    tempering, thins_above, may_skip_parses = TEMPERING, MAX_EXACT, True
    _emphasis: float | None = None  # chosen once: guesses would only confirm their own

    def learn(self, examples: Labelled) -> dict[str, DecisionList]:
        regression = Regression(examples, self._emphasis)
        self._emphasis = regression.emphasis
        rules = regression.decision_list(self.language)
        return {TOP: with_order_as_prior(rules, self.dictionary_order, self.senses)}


class Place(NamedTuple):
    """The rules that put some word in one place, such as just before the target."""

    template: str
    columns: np.ndarray
    vectors: np.ndarray  # of the columns' words


class Regression:
    """A fit over the rules' values and their words' vectors."""

    def __init__(
        self, examples: Labelled, emphasis: float | None = None, encoded: Sequence[np.ndarray] = ()
    ) -> None:
        """`emphasis` is on the topic, from 0 to 1; by default the examples choose it.

        `encoded` are an encoder's directions, for the target and for its window.
        """
        self._examples = examples
        self._types = Types.of(examples.rules)
        values = examples.values.astype(np.float32)
        self._places = [
            Place(template, columns, _vectors(self._types.subjects.take(columns), template))
            for template in _VECTOR_FREEDOM
            if len(columns := self._types.where(template))
        ]
        scales = np.sqrt(self._types.factors(_FREEDOM))
        topical = np.zeros(len(scales))
        topical[self._types.where(names.NEARBY)] = 1
        # Each block of inputs is the values times a map, which also turns weights back into rules.
        maps = [sparse.diags_array(scales * part, dtype="f4") for part in (1 - topical, topical)]
        blocks = [values @ one for one in maps]
        blocks += [values[:, place.columns] @ place.vectors for place in self._places]
        growths = [1, _TOPIC_GROWTH]
        growths += [_TOPIC_VECTOR_GROWTH ** (one.template == names.NEARBY) for one in self._places]
        blocks += [half * scale for half, scale in zip(encoded, _ENCODER_SCALES, strict=False)]
        growths += _ENCODER_GROWTHS[: len(encoded)]

        shares, noise = examples.shares(), _NOISE / examples.trust
        if emphasis is None:
            emphasis = choose_emphasis(blocks, growths, shares, noise)
        self.emphasis = emphasis
        blocks = [block * by**emphasis for block, by in zip(blocks, growths, strict=True)]
        fit = fit_ridge(blocks, shares, noise)
        judged = examples.trust[fit.held_out] == 1
        factor = sharpness(fit.scores[judged], examples.labels[fit.held_out[judged]])
        self._prior = fit.offsets * factor
        local, topic, *dense = (
            block.T @ (fit.duals * factor * by**emphasis).astype(np.float32)
            for block, by in zip(blocks, growths, strict=True)
        )
        self._weights = maps[0] @ local + maps[1] @ topic
        self._directions, of_encoder = dense[: len(self._places)], dense[len(self._places) :]
        self.encoder_weights = [
            half * scale for half, scale in zip(of_encoder, _ENCODER_SCALES, strict=False)
        ]

    def decision_list(self, language: str) -> DecisionList:
        """Fold what the vectors learned into plain rules, for common unseen words too."""
        weights = self._weights.copy()
        for place, direction in zip(self._places, self._directions, strict=True):
            weights[place.columns] += place.vectors @ direction
        counts = self._examples.counts()
        applied = self._examples.values.power(2).sum(axis=0)
        kept = _most_useful(_spread(weights.T) * applied, MAX_RULES)
        unseen, unseen_weights = self._unseen_rules(language)
        hints, hint_weights = _hint_rules(self._types, counts)

        rules = pa.concat_arrays([self._examples.rules.take(kept), unseen, hints])
        weights = np.vstack([weights[kept], unseen_weights, hint_weights])
        counts = np.vstack([counts[kept], np.zeros((len(rules) - len(kept), counts.shape[1]))])
        return DecisionList.ranked(rules, weights, counts, self._prior)

    def _unseen_rules(self, language: str) -> tuple[pa.Array, np.ndarray]:
        """Those that would change most: by their weight, and how often they should apply."""
        rules, usefulness = [pa.array([], pa.string())], [np.empty(0)]
        weights = [np.empty((len(self._prior), 0), np.float32)]
        for place, direction in zip(self._places, self._directions, strict=True):
            spelled, vectors = _frequent_rules(place.template, language)
            rules.append(spelled)
            weights.append(direction.T @ vectors.T)
            is_new = positions_in(spelled, self._examples.rules.take(place.columns)) < 0
            filled = (self._examples.values[:, place.columns].data ** 2).sum()
            by_zipf = 1 / (np.arange(len(spelled)) + 100)
            usefulness.append(_spread(weights[-1]) * filled * by_zipf * is_new)
        kept = _most_useful(np.concatenate(usefulness), MAX_UNSEEN_RULES)
        return pa.concat_arrays(rules).take(kept), np.hstack(weights)[:, kept].T


def _vectors(words: pa.Array, template: str) -> np.ndarray:
    """A vector's length says how topical its word is, which only matters for words nearby."""
    vectors = word_vectors(words.to_pylist()).dense()
    if template != names.NEARBY:
        vectors = unit(vectors)
    return vectors * _VECTOR_FREEDOM[template] ** 0.5


@cache
def _frequent_rules(template: str, language: str) -> tuple[pa.Array, np.ndarray]:
    words = pa.array(frequent_lemmas(language), pa.string())
    return names.spell(template, words), _vectors(words, template)


def _spread(weights: np.ndarray) -> np.ndarray:
    """Of sense × rule weights."""
    return np.ptp(np.ascontiguousarray(weights), axis=0) ** 2


def _most_useful(usefulness: np.ndarray, limit: int) -> np.ndarray:
    floor = np.partition(usefulness, -limit)[-limit] if len(usefulness) > limit else 0
    useful = np.flatnonzero(usefulness >= max(floor, 1e-9))
    return useful[np.argsort(-usefulness[useful], kind="stable")[:limit]]


def _hint_rules(types: Types, counts: np.ndarray) -> tuple[pa.Array, np.ndarray]:
    """A given part of speech all but rules out the senses that were not seen with it.

    These are counted, not fitted: examples often lack the hint that later input has.
    """
    rows = types.where(PART_OF_SPEECH)
    shares = counts[rows] / np.maximum(counts[rows].max(axis=0, initial=0), 1)
    weights = _HINT_WEIGHT * np.log(shares + _HINT_SMOOTHING)
    return names.spell(GIVEN_AS, types.subjects.take(rows)), weights
