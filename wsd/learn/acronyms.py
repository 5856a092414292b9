"""Learn an acronym's rules from the documents that define it, and from its long forms' own uses.

Each long form is weighed against ordinary text, and not against the other long forms. So `other`
needs no examples: it scores 0, and wins wherever no long form fits better than chance.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from wsd.core.config import OTHER, Target
from wsd.features import names
from wsd.features.acronyms import NUMBER_RULES
from wsd.features.extractor import OF_ACRONYMS, extract_features
from wsd.features.matrix import Features, fixed_point, positions_in, present
from wsd.learn.seed_rules import SeedReader
from wsd.learn.seeds.hits import SeedHits, TargetHits
from wsd.learn.seeds.seeded import common_rules
from wsd.learn.source import Draw
from wsd.model.decision_list import DecisionList
from wsd.model.target_model import DEFINITIONS, TOP, Origin, TargetModel
from wsd.text.acronyms import expansions
from wsd.text.analysis import Analysis
from wsd.text.long_forms import long_form_key, searched_spellings, senses_by_key
from wsd.text.occurrences import document_numbers, places_of
from wsd.text.vectors import ordinary_meaning, ordinary_rate, unit, word_vectors

_ROWS_PER_KIND = 1000  # of each sense's definitions and own uses, and of the undefined uses
_RULES_PER_SENSE = 500
# The numbers below were fitted once for all acronyms, so that a confidence is the chance of being
# right (docs/benchmarks-examples.md).
_LONG_FORM_TRUST = 0.5  # against a use of the acronym
_SURE, _GUESS_TRUST = 0.9, 0.5  # which undefined uses teach too, and how much
_UNSEEN_WORDS = 50  # added to a sense's text, so that one document makes no word certain
_COMMONER = 10  # a word speaks for a sense once it is so many times commoner there than usual
_COUNTED_WEIGHT = 0.33
_MEANING_WEIGHT = 2.6
_ANY_WORD = -0.38  # what a word says that has nothing to do with the sense
_NUMBER_RATE, _UNSEEN_USES = 0.05, 2  # a sense starts with so many uses at the usual rate
_NUMBER_WEIGHT = 0.8
_SPELLED_OUT_WEIGHT = 3.0
_SEED_WEIGHT = 3.0
_PRIOR, _PRIOR_PER_SPELLED_OUT, _PRIOR_PER_UNLISTED = -1.2, 0.7, -0.7


class _Teachers(NamedTuple):
    """What each row is."""

    senses: np.ndarray  # by number, with `other` last; -1 where the document does not say
    is_long_form: np.ndarray
    is_definition: np.ndarray
    is_in_name: np.ndarray

    @classmethod
    def of(cls, rows: pa.Table, target: Target) -> "_Teachers":
        senses = _senses(target)
        known = {key: senses.index(name) for key, name in senses_by_key(target).items()}
        distinct, places = expansions(rows)
        is_long_form = np.array(rows["expansion"].is_null(), bool)
        numbers = np.full(len(rows), -1)
        for row, (word, place) in enumerate(zip(rows["word"].to_pylist(), places, strict=True)):
            if is_long_form[row]:  # or a form that an earlier version searched for
                numbers[row] = known.get(long_form_key(word), -1)
            elif distinct[place].defined_as:
                numbers[row] = known.get(long_form_key(distinct[place].defined_as), len(senses) - 1)
        is_in_name = np.array([bool(one.part_of) for one in distinct], bool)[places]
        is_definition = np.array([one.is_definition for one in distinct], bool)[places]
        return cls(numbers, is_long_form, is_definition, is_in_name)


def _senses(target: Target) -> tuple[str, ...]:
    return *(sense.name for sense in target.named_senses), OTHER


def teaching_draw(targets: Mapping[str, Target]) -> Draw:
    """A common long form, or the undefined uses, must not crowd out a rare sense."""
    return Draw(list(targets), _ROWS_PER_KIND, partial(_kinds, targets), per_sense=True)


def _kinds(targets: Mapping[str, Target], name: str, rows: pa.Table) -> list[str | None]:
    return [
        None if is_in_name or (is_long_form and sense < 0) else f"{sense} {is_long_form}"
        for sense, is_long_form, _, is_in_name in zip(
            *_Teachers.of(rows, targets[name]), strict=True
        )
    ]


def learn_acronym(target: Target, analysis: Analysis, rows: pa.Table) -> TargetModel:
    """`rows` are those of `teaching_draw`, in any order. Even with none, definitions decide."""
    rows = rows.sort_by([(key, "ascending") for key in ("text_hash", "start_char", "end_char")])
    reader, senses = SeedReader(target, analysis.language, OF_ACRONYMS), _senses(target)
    with threadpool_limits(1):  # the number of threads can change a product's last bits
        learner = _Learner(target, analysis, reader, rows)
        rules = learner.rules(learner.labels)
        # Few documents define a well-known acronym, and on few topics. Sure labels widen them.
        rules = learner.rules(learner.labels + _GUESS_TRUST * learner.guesses(rules))
    lists = {TOP: rules} | reader.pinned_list(senses)
    training = {"occurrences": len(rows), "labelled": learner.labels.sum(axis=0).tolist()}
    model = TargetModel(target, analysis, reader.features, Origin(DEFINITIONS), senses, lists)
    return replace(model, training=training, notes=_notes(target, training["labelled"]))


class _Learner:
    def __init__(
        self, target: Target, analysis: Analysis, reader: SeedReader, rows: pa.Table
    ) -> None:
        self._reader, self._senses = reader, _senses(target)
        self._features = (
            extract_features(rows, analysis, reader.features) if rows else Features.from_rows([])
        )
        self._teachers, self._places = _Teachers.of(rows, target), places_of(rows)
        self._documents = document_numbers(rows)
        self._words = _Words.of(self._features.names, target, analysis.language)
        self._spelled_out = [
            [names.SPELLED_OUT.format(one) for one in sorted(searched_spellings(sense))]
            for sense in target.named_senses
        ]
        self.labels = self._teachers.senses[:, None] == np.arange(len(self._senses))

    def rules(self, labels: np.ndarray) -> DecisionList:
        shares = labels * self._trust()[:, None]
        weights = self._word_weights(shares) | self._number_weights(shares)
        for rule, sense, weight in self._given_weights():
            weights[rule] = weights.get(rule, 0) + weight * np.eye(len(self._senses))[sense]
        rules = pa.array(list(weights), pa.string())
        counts = present(self._features.over(rules)).T @ (labels > 0).astype(float)
        ranked = DecisionList.ranked(rules, np.array(list(weights.values())), counts, self._prior())
        return ranked.without(pa.array(self._reader.banned, pa.string()))

    def guesses(self, rules: DecisionList) -> np.ndarray:
        """Row × sense: the chances of the undefined uses that surely have a long form."""
        undefined = np.flatnonzero(self._teachers.senses < 0)
        chances = np.zeros(self.labels.shape)
        if len(undefined):
            own = self._features._replace(values=self._features.values[undefined])
            chances[undefined, :-1] = rules.apply(own, self._places[undefined]).probabilities[
                :, :-1
            ]
        return fixed_point(chances * (chances > _SURE))

    def _trust(self) -> np.ndarray:
        """How much each row counts. A document's uses count as the root of their number."""
        senses, is_long_form, *_ = self._teachers
        kinds = np.column_stack([self._documents, senses, is_long_form])
        _, groups, sizes = np.unique(kinds, axis=0, return_inverse=True, return_counts=True)
        return np.where(is_long_form, _LONG_FORM_TRUST, 1) / np.sqrt(sizes[groups.ravel()])

    def _word_weights(self, shares: np.ndarray) -> dict[str, np.ndarray]:
        """Of the most useful words. A word counts by its rate, and by its likeness to the rest."""
        rules, vectors, usual = self._words
        values = self._features.over(rules)
        counts = values.T @ shares
        rates = counts / (counts.sum(axis=0) + _UNSEEN_WORDS)
        counted = np.log1p(rates / (_COMMONER * usual[:, None]))
        likeness = vectors @ unit(counts.T.astype(np.float32) @ vectors).T
        weights = _COUNTED_WEIGHT * counted + _MEANING_WEIGHT * likeness + _ANY_WORD
        weights[:, ~counts.any(axis=0)] = weights[:, -1] = 0

        # How often a rule should apply: as in this sample, as in each sense, or as in any text.
        expected = values.sum(axis=0) / (values.sum() + 1) + rates.mean(axis=1) + usual
        usefulness = np.ptp(weights, axis=1) * expected
        kept = np.argsort(-usefulness, kind="stable")[: _RULES_PER_SENSE * len(self._spelled_out)]
        kept = kept[usefulness[kept] > 0]
        return dict(zip(rules.take(kept).to_pylist(), weights[kept], strict=True))

    def _number_weights(self, shares: np.ndarray) -> dict[str, np.ndarray]:
        """Only running uses tell of these. A definition has brackets for neighbours."""
        shares = shares * ~(self._teachers.is_long_form | self._teachers.is_definition)[:, None]
        counts = self._features.over(NUMBER_RULES).T @ shares
        rates = (counts + _UNSEEN_USES * _NUMBER_RATE) / (shares.sum(axis=0) + _UNSEEN_USES)
        weights = _NUMBER_WEIGHT * np.log(np.maximum(rates / _NUMBER_RATE, 1))
        weights[:, -1] = 0
        rules = zip(NUMBER_RULES.to_pylist(), weights, strict=True)
        return {rule: own for rule, own in rules if own.any()}

    def _given_weights(self) -> Iterator[tuple[str, int, float]]:
        for sense, rules in enumerate(self._spelled_out):
            yield from ((rule, sense, _SPELLED_OUT_WEIGHT) for rule in rules)
        for seed in self._reader.seeds:
            yield from ((rule, self._senses.index(seed.sense), _SEED_WEIGHT) for rule in seed.rules)

    def _prior(self) -> np.ndarray:
        """It is for undefined uses, so it goes by the documents that have a long form without
        defining it. Definitions of long forms that are not listed speak for `other`.
        """

        def log_documents(rows: np.ndarray) -> float:
            return np.log1p(len(np.unique(self._documents[rows])))

        has_it = (self._features.over(pa.array(own)).sum(axis=1) > 0 for own in self._spelled_out)
        named = np.array([log_documents(rows & (self._teachers.senses < 0)) for rows in has_it])
        unlisted = log_documents(self.labels[:, -1])
        return np.append(
            _PRIOR + _PRIOR_PER_SPELLED_OUT * named + _PRIOR_PER_UNLISTED * unlisted, 0
        )


class _Words(NamedTuple):
    """The words that may get a rule: those in the sample, and common ones."""

    rules: pa.Array
    vectors: np.ndarray
    usual_rates: np.ndarray

    @classmethod
    def of(cls, features: pa.Array, target: Target, language: str) -> "_Words":
        # Whatever its sense, an acronym is often near itself.
        own = pa.array([names.NEARBY.format(one.lower()) for one in target.forms])
        seen = features.filter(names.nearby_words(features).is_valid())
        seen = seen.filter(positions_in(seen, own) < 0)
        common, common_vectors = common_rules(language)
        is_new = positions_in(common, pa.concat_arrays([seen, own])) < 0
        rules = pa.concat_arrays([seen, common.filter(is_new)])
        words = names.nearby_words(rules).to_pylist()
        vectors = np.vstack([word_vectors(words[: len(seen)]).dense(), common_vectors[is_new]])
        return cls(rules, vectors - ordinary_meaning(), np.array(list(map(ordinary_rate, words))))


def _notes(target: Target, labelled: list[int]) -> tuple[str, ...]:
    return tuple(
        f"{target.name}.senses.{sense.name}: the corpus never has this long form, so no rule is "
        "learned for it. Check its spelling, or give it `seeds`."
        for sense, count in zip(target.named_senses, labelled, strict=False)
        if not (count or sense.seeds or sense.definition or sense.pin)
    )


def long_form_hits(model: TargetModel, occurrences: int) -> TargetHits:
    """For `wsd check`: how many occurrences teach each long form."""
    named = zip(model.target.named_senses, model.training["labelled"], strict=False)
    hits = [SeedHits(sense.name, sense.name, count, 0, None) for sense, count in named]
    taught = sum(one.hits for one in hits)
    return TargetHits(model.target.name, occurrences, taught, True, hits, list(model.notes))
