"""Change a finished model: give it another sense, or add to its rules."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa

from wsd.features import names
from wsd.features.matrix import Features, positions_in
from wsd.learn.seed_rules import SeedReader
from wsd.learn.seeds.counting import count_labels
from wsd.learn.seeds.seeded import common_rules
from wsd.learn.seeds.student import MAX_RULES_PER_SENSE, Adjustment, most_useful
from wsd.model.decision_list import DecisionList
from wsd.model.target_model import PINNED, TargetModel
from wsd.text.vectors import word_vectors

_NEW_SENSE = -2.0  # its score against the mean of the others, until answers speak for it


def can_be_taught(model: TargetModel) -> bool:
    """A published method stays as it was published."""
    return model.learned and not model.origin.learner


def with_senses(model: TargetModel, senses: Iterable[str]) -> TargetModel:
    """Make room for those of the senses that the model lacks. No rule speaks for them yet."""
    new = sorted(set(senses) - set(model.senses))
    if not (new and can_be_taught(model)):
        return model

    def widened(scores: np.ndarray, by: float = 0) -> np.ndarray:
        mean = scores.mean(axis=-1, keepdims=True) + by
        return np.concatenate([scores, mean.repeat(len(new), axis=-1)], axis=-1)

    def padded(counts: np.ndarray) -> np.ndarray:
        return np.pad(counts, ((0, 0), (0, len(new))))

    lists = {
        name: replace(one, weights=padded(one.weights), counts=padded(one.counts))
        if name == PINNED
        else DecisionList.ranked(
            one.rules, widened(one.weights), padded(one.counts), widened(_prior(one), _NEW_SENSE)
        )
        for name, one in model.lists.items()
    }
    head = model.head and model.head.weighted(widened(model.head.matrix))
    training = model.training | {"labelled": [*model.training["labelled"], *[0] * len(new)]}
    return replace(model, senses=(*model.senses, *new), lists=lists, head=head, training=training)


def _prior(rules: DecisionList) -> np.ndarray:
    return np.zeros(rules.weights.shape[1]) if rules.prior is None else rules.prior


def adjusted(
    model: TargetModel, sample: Features, change: Adjustment, before: np.ndarray, after: np.ndarray
) -> TargetModel:
    """`before` and `after` are the sample's senses, by number."""
    senses, language = np.eye(len(model.senses)), model.analysis.language
    banned = pa.array(SeedReader(model.target, language, model.features.kind).banned, pa.string())

    def adjust(old: DecisionList) -> DecisionList:
        rules = pa.concat_arrays([old.rules, sample.names, common_rules(language).rules]).unique()
        weights, counts, lost, won = np.zeros((4, len(rules), len(senses)))
        words, seen = names.nearby_words(rules), positions_in(sample.names, rules)
        vectors = word_vectors(words.drop_null().tolist())
        weights[np.array(words.is_valid())] = vectors.pieces @ (vectors.table @ change.directions)
        weights[seen] = change.weights
        weights[: len(old.rules)] += old.weights
        weights[positions_in(rules, banned) >= 0] = 0
        counts[: len(old.rules)] = old.counts
        lost[seen], won[seen] = (count_labels(sample.values, senses[at]) for at in (before, after))
        if model.from_seeds:  # its counts are of its own labels, and move as those in the sample do
            ratio = counts.sum(axis=1) / np.maximum(won.sum(axis=1), 1)
            moved = np.maximum(np.rint(counts + (won - lost) * ratio[:, None]), 0)
            counts = np.where(counts.any(axis=1, keepdims=True), moved, won)
        limit = max(len(old.rules), MAX_RULES_PER_SENSE * (len(senses) + 1))
        kept = most_useful(weights, np.maximum(counts, won), limit)
        prior = _prior(old) + change.prior
        return DecisionList.ranked(rules.take(kept), weights[kept], counts[kept], prior)

    lists = {name: one if name == PINNED else adjust(one) for name, one in model.lists.items()}
    if not model.from_seeds:
        return replace(model, lists=lists)
    moves = senses[before].T @ senses[after] + 1e-6 * senses
    labelled = np.rint(model.training["labelled"] @ (moves / moves.sum(axis=1, keepdims=True)))
    training = model.training | {"labelled": labelled.astype(int).tolist()}
    return replace(model, lists=lists, training=training)
