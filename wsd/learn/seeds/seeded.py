"""A target on its way from seeds to a model, and what a learner must offer it."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import ClassVar, NamedTuple, Protocol

import numpy as np
import pyarrow as pa
from scipy import sparse

from wsd.core.config import OTHER, Target
from wsd.features import names
from wsd.learn.seed_rules import SeedReader
from wsd.learn.seeds.counting import Counts, Relabelling, VocabularyLimits
from wsd.learn.seeds.diagnosis import SeedCheck, review_outcome
from wsd.learn.seeds.evidence import Evidence, Request
from wsd.learn.seeds.marks import all_marks, mark_matrix
from wsd.learn.seeds.reading import Study
from wsd.learn.seeds.sample import Sampler, Signs
from wsd.model.decision_list import DecisionList
from wsd.model.target_model import SEEDS, TOP, Origin, TargetModel
from wsd.text.analysis import Analysis
from wsd.text.vectors import common_words, word_vectors

logger = logging.getLogger(__name__)


class Learned(NamedTuple):
    rules: DecisionList
    tempering: float = 1.0


class SeedLearner(Protocol):
    name: ClassVar[str]
    features: ClassVar[str]  # their kind
    limits: ClassVar[tuple[int, int]]  # the fewest documents per feature, and the most features
    finds_unnamed: ClassVar[bool]
    iterations: int

    @classmethod
    def start(
        cls, evidence: Evidence, targets: Mapping[str, "SeededTarget"]
    ) -> Mapping[str, "SeedLearner"]: ...
    @property
    def converged(self) -> bool: ...
    def relabelling(self) -> Relabelling: ...
    def rank_rules(self, counts: Counts) -> None: ...
    def learned(self) -> Learned: ...


def survey_seeds(
    evidence: Evidence,
    targets: Sequence[Target],
    analysis: Analysis,
    learner: type[SeedLearner],
) -> dict[str, "SeededTarget"]:
    """Read the seeds, choose each target's vocabulary, and check that the seeds occur in it."""
    if not learner.finds_unnamed:
        targets = [replace(target, all_senses_named=True) for target in targets]
    readers = {
        target.name: SeedReader(target, analysis.language, learner.features) for target in targets
    }
    requests = {}
    for target in targets:
        reader = readers[target.name]
        seeded = [rule for seed in reader.seeds for rule in seed.rules]
        required = pa.array(seeded + all_marks(target), pa.string())
        limits = VocabularyLimits(*learner.limits, required, pa.array(reader.banned, pa.string()))
        requests[target.name] = Request(target, analysis, reader.features, limits)
    surveys = evidence.survey(requests, common_rules(analysis.language).rules)
    return {name: SeededTarget(requests[name], readers[name], *surveys[name]) for name in requests}


class CommonWords(NamedTuple):
    """Words that may get a rule without having been seen near the target."""

    rules: pa.Array
    vectors: np.ndarray


@cache
def common_rules(language: str) -> CommonWords:
    words = common_words(language)
    return CommonWords(
        names.spell(names.NEARBY, pa.array(words, pa.string())), word_vectors(words).dense()
    )


class SeededTarget:
    def __init__(
        self, request: Request, reader: SeedReader, occurrences: int, vocabulary: pa.Table
    ) -> None:
        self.request, self.reader, self.vocabulary = request, reader, vocabulary
        self.rules = vocabulary["feature"].combine_chunks()
        language = request.analysis.language
        self.check = SeedCheck(request.target, reader.seeds, occurrences, vocabulary, language)
        self._ruled_out = mark_matrix(self.rules, self.check.senses)
        self._history: list[list[int]] = []
        self._counts: Counts | None = None
        for note in self.check.notes:
            logger.warning("%s", note)

    def seed_matrix(self) -> sparse.csr_array:
        """Feature × sense."""
        matrix = np.zeros((len(self.rules), len(self.check.senses)))
        for seed, rows in self.check.rows.items():
            if len(rows):
                matrix[rows, self.check.senses.index(seed.sense)] = 1
        return sparse.csr_array(matrix)

    @property
    def seed_words(self) -> list[list[str]]:
        """Of the seeds that occur, per sense that has some."""
        found = [seed for seed, rows in self.check.rows.items() if rows]
        return [[one.words for one in found if one.sense == sense] for sense in self.check.seeded]

    def study(self) -> Study:
        # The senses that have seeds, and then a column for all that have none.
        columns = [*self.check.seeded, None if OTHER in self.check.seeded else OTHER]
        seeds = self.seed_matrix()
        seeds.resize(len(self.rules), len(columns))
        target, language = self.request.target, self.request.analysis.language
        signs = Signs(seeds, mark_matrix(self.rules, columns))
        sampler = Sampler(signs, sum(one != OTHER for one in self.check.seeded))
        settings = language, target.all_senses_named, target.one_sense_per_document
        return Study(self.rules, sampler, self.seed_words, len(self.check.senses), *settings)

    def step(self, learner: SeedLearner) -> Relabelling:
        return learner.relabelling()._replace(ruled_out=self._ruled_out)

    def record(self, counts: Counts) -> None:
        self._counts = counts
        self._history.append(counts.labelled.astype(int).tolist())

    def model(self, learner: SeedLearner | None, name: str) -> TargetModel:
        target, analysis, features, _ = self.request
        senses, notes = self.check.senses, self.check.notes
        lists: Mapping[str, DecisionList] = {}
        tempering = 1.0
        training: dict[str, object] = {"occurrences": self.check.occurrences}
        if learner and self._counts:
            outcome = review_outcome(self.check, self._counts)
            notes = notes + outcome.notes
            training |= {"labelled": self._history[-1], "history": self._history}
            training["seeds"] = outcome.seeds
            if not outcome.one_sided:
                top, tempering = learner.learned()
                top = top.without(pa.array(all_marks(target), pa.string()))
                lists = {TOP: top, **self.reader.pinned_list(senses)}
        learned = senses, dict(lists), tuple(notes), training
        return TargetModel(
            target, analysis, features, Origin(SEEDS, name), *learned, tempering=tempering
        )
