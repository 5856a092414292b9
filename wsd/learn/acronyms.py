"""Learn an acronym's rules from the documents that define it, and from its long forms' own uses.

Each long form is weighed against ordinary text, and not against the other long forms. So `other`
needs no examples: it scores 0, and wins wherever no long form fits better than chance.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from wsd.core.config import OTHER, Target
from wsd.features import names
from wsd.features.extractor import OF_ACRONYMS, extract_features
from wsd.features.matrix import Features, positions_in, present
from wsd.learn.seed_rules import SeedReader
from wsd.learn.seeds.hits import SeedHits, TargetHits
from wsd.learn.seeds.seeded import common_rules
from wsd.learn.source import Draw
from wsd.model.decision_list import DecisionList
from wsd.model.target_model import DEFINITIONS, TOP, Origin, TargetModel
from wsd.text.acronyms import expansions
from wsd.text.analysis import Analysis
from wsd.text.long_forms import long_form_key, searched_spellings, senses_by_key
from wsd.text.occurrences import document_numbers
from wsd.text.vectors import ordinary_meaning, ordinary_rate, unit, word_vectors

_ROWS_PER_KIND = 1000  # of each sense's definitions and own uses, and of the undefined uses
_RULES_PER_SENSE = 500
# The numbers below were fitted once for all acronyms, so that a confidence is the chance of being
# right (docs/acronyms.md).
_LONG_FORM_TRUST = 0.5  # against a use of the acronym
_UNSEEN_WORDS = 50  # added to a sense's text, so that one document makes no word certain
_COMMONER = 10  # a word speaks for a sense once it is so many times commoner there than usual
_COUNTED_WEIGHT = 0.36
_MEANING_WEIGHT = 2.9
_ANY_WORD = -0.42  # what a word says that has nothing to do with the sense
_SPELLED_OUT_WEIGHT = 1.6
_SEED_WEIGHT = 3.0
_PRIOR, _PRIOR_PER_SPELLED_OUT, _PRIOR_PER_UNLISTED = -1.0, 0.6, -0.95


class _Teachers(NamedTuple):
    """What each row is."""

    senses: np.ndarray  # by number, with `other` last; -1 where the document does not say
    is_long_form: np.ndarray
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
        return cls(numbers, is_long_form, is_in_name)


def _senses(target: Target) -> tuple[str, ...]:
    return *(sense.name for sense in target.named_senses), OTHER


def teaching_draw(targets: Mapping[str, Target]) -> Draw:
    """A common long form, or the undefined uses, must not crowd out a rare sense."""
    return Draw(list(targets), _ROWS_PER_KIND, partial(_kinds, targets), per_sense=True)


def _kinds(targets: Mapping[str, Target], name: str, rows: pa.Table) -> list[str | None]:
    return [
        None if is_in_name or (is_long_form and sense < 0) else f"{sense} {is_long_form}"
        for sense, is_long_form, is_in_name in zip(*_Teachers.of(rows, targets[name]), strict=True)
    ]


def learn_acronym(target: Target, analysis: Analysis, rows: pa.Table) -> TargetModel:
    """`rows` are those of `teaching_draw`, in any order. Even with none, definitions decide."""
    rows = rows.sort_by([(key, "ascending") for key in ("text_hash", "start_char", "end_char")])
    reader, senses = SeedReader(target, analysis.language, OF_ACRONYMS), _senses(target)
    features = extract_features(rows, analysis, reader.features) if rows else Features.from_rows([])
    teachers, documents = _Teachers.of(rows, target), document_numbers(rows)
    labels = teachers.senses[:, None] == np.arange(len(senses))

    with threadpool_limits(1):  # the number of threads can change a product's last bits
        words = _word_rules(features, labels * _trust(teachers, documents), target, analysis)
    weights = dict(zip(*words, strict=True))
    spelled_out = [
        [names.SPELLED_OUT.format(one) for one in sorted(searched_spellings(sense))]
        for sense in target.named_senses
    ]
    given = [(rule, at, _SPELLED_OUT_WEIGHT) for at, own in enumerate(spelled_out) for rule in own]
    given += [(r, senses.index(one.sense), _SEED_WEIGHT) for one in reader.seeds for r in one.rules]
    for rule, sense, weight in given:
        weights[rule] = weights.get(rule, 0) + weight * np.eye(len(senses))[sense]

    rules = pa.array(list(weights), pa.string())
    counts = present(features.over(rules)).T @ labels.astype(float)
    prior = _prior(features, teachers, documents, spelled_out)
    ranked = DecisionList.ranked(rules, np.array(list(weights.values())), counts, prior)
    lists = {TOP: ranked.without(pa.array(reader.banned, pa.string()))} | reader.pinned_list(senses)
    training = {"occurrences": len(rows), "labelled": labels.sum(axis=0).tolist()}
    model = TargetModel(target, analysis, reader.features, Origin(DEFINITIONS), senses, lists)
    return replace(model, training=training, notes=_notes(target, training["labelled"]))


def _trust(teachers: _Teachers, documents: np.ndarray) -> np.ndarray:
    """How much each row counts. A document's uses count as the root of their number."""
    kinds = np.column_stack([documents, teachers.senses, teachers.is_long_form])
    _, groups, sizes = np.unique(kinds, axis=0, return_inverse=True, return_counts=True)
    trust = np.where(teachers.is_long_form, _LONG_FORM_TRUST, 1) / np.sqrt(sizes[groups.ravel()])
    return trust[:, None]


def _word_rules(
    features: Features, shares: np.ndarray, target: Target, analysis: Analysis
) -> tuple[list[str], np.ndarray]:
    """The most useful rules about words nearby, with their weights. Common words may be unseen."""
    seen = features.names.filter(names.nearby_words(features.names).is_valid())
    common, common_vectors = common_rules(analysis.language)
    own = pa.array([names.NEARBY.format(one.lower()) for one in target.forms])
    seen = seen.filter(positions_in(seen, own) < 0)  # every sense repeats the acronym
    is_new = positions_in(common, pa.concat_arrays([seen, own])) < 0
    rules = pa.concat_arrays([seen, common.filter(is_new)])
    words = names.nearby_words(rules).to_pylist()
    vectors = np.vstack([word_vectors(words[: len(seen)]).dense(), common_vectors[is_new]])
    vectors -= ordinary_meaning()

    values, usual = features.over(rules), np.array(list(map(ordinary_rate, words)))
    counts = values.T @ shares
    rates = counts / (counts.sum(axis=0) + _UNSEEN_WORDS)
    counted = np.log1p(rates / (_COMMONER * usual[:, None]))
    likeness = vectors @ unit(counts.T.astype(np.float32) @ vectors).T
    weights = _COUNTED_WEIGHT * counted + _MEANING_WEIGHT * likeness + _ANY_WORD
    weights[:, ~counts.any(axis=0)] = weights[:, -1] = 0

    # How often a rule should apply: as in this sample, in its rarest sense, or in any text.
    expected = values.sum(axis=0) / (values.sum() + 1) + rates.mean(axis=1) + usual
    usefulness = np.ptp(weights, axis=1) * expected
    kept = np.argsort(-usefulness, kind="stable")[: _RULES_PER_SENSE * (shares.shape[1] - 1)]
    kept = kept[usefulness[kept] > 0]
    return rules.take(kept).to_pylist(), weights[kept]


def _prior(
    features: Features, teachers: _Teachers, documents: np.ndarray, spelled_out: list[list[str]]
) -> np.ndarray:
    """For uses with no definition. A well-known long form is seldom defined, so definitions are a
    poor guide to them. Documents that have the long form without defining it are a better one.
    """

    def log_documents(rows: np.ndarray) -> float:
        return np.log1p(len(np.unique(documents[rows])))

    has_it = (features.over(pa.array(own)).sum(axis=1) > 0 for own in spelled_out)
    named = np.array([log_documents(rows & (teachers.senses < 0)) for rows in has_it])
    unlisted = log_documents(teachers.senses == len(spelled_out))
    return np.append(_PRIOR + _PRIOR_PER_SPELLED_OUT * named + _PRIOR_PER_UNLISTED * unlisted, 0)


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
