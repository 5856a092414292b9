"""One target's sample, what its model believes of it, and what answers make of that."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from wsd.features.extractor import FeatureSet, extract_features
from wsd.features.matrix import Features
from wsd.learn.seeds.contexts import Contexts
from wsd.learn.seeds.sample import scrambled
from wsd.learn.seeds.student import Student
from wsd.learn.teaching.adjusting import adjusted, can_be_taught
from wsd.learn.teaching.spreading import kinship_of, most_telling, spread
from wsd.model.decision_list import tempered
from wsd.model.labelling import decide, window_keys
from wsd.model.stages import first_stage, in_stages, second_stage
from wsd.model.target_model import Corrections, TargetModel
from wsd.text.analysis import analyse
from wsd.text.occurrences import changes, places_of, select_forms

POOL = 20_000  # occurrences, of whole documents, among which even a rare sense can be found
MAX_ANSWERS = 2000  # that teach; all of them win
POOL_ORDER = "text_hash", "start_char", "end_char"
_SAMPLE = 2400
_TYPICAL = 0.8
_ANSWER_WEIGHT = 4  # in occurrences
_NEW_SENSE = 1e-4


class Lesson:
    def __init__(self, model: TargetModel, pool: pa.Table) -> None:
        """`pool` has occurrences with their windows, the corrected ones among them."""
        self.model, self.rows = model, _sample(model, pool)
        self.keys = window_keys(self.rows)
        self._row_of = {key: row for row, key in enumerate(self.keys)}

    @cached_property
    def _beliefs(self) -> np.ndarray:
        beliefs = decide(self.rows, self.model).probabilities
        # A part of speech can rule out every sense.
        return np.where(beliefs.any(axis=1, keepdims=True), beliefs, 1 / beliefs.shape[1])

    @cached_property
    def _features(self) -> Features:
        wanted = self.model.features if can_be_taught(self.model) else FeatureSet()
        return extract_features(self.rows, self.model.analysis, wanted)

    @cached_property
    def _contexts(self) -> Contexts:
        values, names = self._features
        return Contexts(names, values, places_of(self.rows), self._beliefs > _TYPICAL)

    @cached_property
    def _kinship(self) -> np.ndarray:
        return kinship_of(self._contexts)

    def labels(self) -> dict[str, str]:
        """By key, what the model says without any answer."""
        senses = (self.model.senses[at] for at in self._beliefs.argmax(axis=1))
        return dict(zip(self.keys, senses, strict=True))

    def questions(
        self, answers: Corrections, closed: Collection[str] = (), passed: Sequence[str] = ()
    ) -> Iterator[int]:
        """Rows, the most telling first. `answers` are new ones, and may name new senses.

        `closed` keys are not asked. After a pass, the next question is not just like it.
        """
        new = sorted(set(answers.values()) - set(self.model.senses))
        answers = {**self.model.corrections, **answers}
        is_open = np.zeros(len(self.keys), bool)
        for key, row in self._row_of.items():
            is_open[row] = key not in answers and key not in closed and key not in passed
        if not is_open.any():
            return iter(())
        rows, senses = self._answered(answers, [*self.model.senses, *new])
        beliefs = np.pad(self._beliefs, ((0, 0), (0, len(new))), constant_values=_NEW_SENSE)
        beliefs = spread(self._kinship, beliefs, rows, senses)
        asked = np.array([*rows, *map(self._row_of.get, passed)], int)
        return most_telling(self._kinship, beliefs, asked, is_open)

    def taught(self, answers: Corrections) -> TargetModel:
        """The model, with rules for what the answers make likely. It must have their senses."""
        model, (rows, senses) = self.model, self._answered(answers, self.model.senses)
        if not len(rows):
            return model
        if sure := model.analysis.parses_below:  # each stage must learn it from what it can see
            stages = (Lesson(stage(model), self.rows) for stage in (first_stage, second_stage))
            first, second = (lesson.taught(answers) for lesson in stages)
            return in_stages(first, second, sure)
        beliefs = spread(self._kinship, self._beliefs, rows, senses)
        counted = self._contexts.weights.copy()
        counted[rows] = _ANSWER_WEIGHT
        given, wanted = (tempered(one, 1 / model.tempering) for one in (self._beliefs, beliefs))
        student = Student(self._contexts, len(model.senses), self._contexts.values)
        change = student.fit(np.log(given + 1e-300), wanted, counted)
        return adjusted(model, self._features, change, given.argmax(axis=1), wanted.argmax(axis=1))

    def _answered(
        self, answers: Corrections, senses: Sequence[str]
    ) -> tuple[np.ndarray, np.ndarray]:
        known = sorted(
            (self._row_of[key], senses.index(sense))
            for key, sense in answers.items()
            if key in self._row_of and sense in senses
        )
        rows, numbers = np.array(known, int).reshape(-1, 2).T
        return rows, numbers


def _sample(model: TargetModel, pool: pa.Table) -> pa.Table:
    """As many of each sense as can be had, and the corrected occurrences."""
    pool = pool.sort_by([(name, "ascending") for name in POOL_ORDER])
    pool = select_forms(pool.filter(changes(pool, POOL_ORDER)), model.target)
    is_taken = np.zeros(len(pool), bool)
    if model.corrections:
        is_corrected = np.array([key in model.corrections for key in window_keys(pool)], bool)
        is_taken[np.flatnonzero(is_corrected)[:MAX_ANSWERS]] = True
    if len(drawn := pool[:POOL]):
        senses = decide(drawn, replace(model, head=None)).probabilities.argmax(axis=1)
        order = np.argsort(
            scrambled(drawn["text_hash"].to_numpy() + drawn["start_char"].to_numpy())
        )
        for sense in (found := np.unique(senses)):
            is_taken[order[senses[order] == sense][: _SAMPLE // len(found)]] = True
    return analyse(pool.filter(is_taken), model.analysis)
