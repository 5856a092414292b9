"""Learn decision lists from seeds. All targets share each pass over the occurrences."""

import logging
import os
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Protocol, TypeVar

import numpy as np
import pyarrow as pa
from scipy import sparse

from wsd.config import Target
from wsd.learning.corrections import Corrections, mark_matrix, marks, without_marks
from wsd.learning.diagnosis import SeedCheck, review_outcome
from wsd.learning.evidence import Evidence, Request
from wsd.learning.seeds import SeedReader
from wsd.model import TOP, TargetModel
from wsd.rules import names
from wsd.rules.counting import Counts, Relabelling, VocabularyLimits
from wsd.rules.decision_list import DecisionList
from wsd.rules.eker import EkerLearner
from wsd.rules.pooled import CommonWords, PooledLearner
from wsd.text.analysis import Analysis
from wsd.text.features import CONTEXT, EKER
from wsd.text.tokenizer import tokenizer_for
from wsd.text.vectors import common_words, word_vectors
from wsd.wording import counted

logger = logging.getLogger(__name__)

# The least number of documents per feature, and the most features per target.
_LIMITS = {CONTEXT: (2, 50_000), EKER: (1, 300_000)}
_MOST_THREADS = 4

T = TypeVar("T")


class Learner(Protocol):
    iterations: int

    @property
    def converged(self) -> bool: ...
    def relabelling(self) -> Relabelling: ...
    def rank_rules(self, counts: Counts) -> None: ...
    def decision_list(self) -> DecisionList: ...


def bootstrap(
    evidence: Evidence,
    targets: Sequence[Target],
    analysis: Analysis,
    preset: str | None = None,
    corrections: Mapping[str, Corrections] | None = None,
) -> dict[str, TargetModel]:
    """A model per target. One that cannot be learned has no lists, and its notes say why."""
    runs = start_runs(evidence, targets, analysis, preset, corrections)
    learnable = [name for name, run in runs.items() if run.check.can_learn]
    learners = _for_each(learnable, lambda name: runs[name].learner())
    while growing := [name for name, learner in learners.items() if not learner.converged]:
        counts = evidence.count(_for_each(growing, lambda name: runs[name].step(learners[name])))
        for name in growing:
            learners[name].rank_rules(counts[name])
            runs[name].record(counts[name])
        iteration = learners[growing[0]].iterations
        logger.info("Iteration %d: %s", iteration, counted(len(growing), "target"))
    return _for_each(runs, lambda name: runs[name].model(learners.get(name)))


def _for_each(targets: Collection[str], work: Callable[[str], T]) -> dict[str, T]:
    """The driver's work per target is mostly matrix products, which threads can share."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        return dict(zip(targets, pool.map(work, targets), strict=True))


def start_runs(
    evidence: Evidence,
    targets: Sequence[Target],
    analysis: Analysis,
    preset: str | None,
    corrections: Mapping[str, Corrections] | None = None,
) -> dict[str, "TargetRun"]:
    """Read the seeds, choose each target's vocabulary, and check that the seeds occur in it."""
    kind = EKER if preset else CONTEXT
    readers = {target.name: SeedReader(target, analysis.language, kind) for target in targets}
    requests = {}
    for target in targets:
        reader = readers[target.name]
        corrected = (corrections or {}).get(target.name, {})
        seeded = [rule for seed in reader.seeds for rule in seed.rules]
        required = pa.array(seeded + marks(set(corrected.values())), pa.string())
        limits = VocabularyLimits(*_LIMITS[kind], required, pa.array(reader.banned, pa.string()))
        requests[target.name] = Request(target, analysis, reader.features, limits, corrected)
    surveys = evidence.survey(requests, _common_words(analysis.language).rules)
    return {name: TargetRun(requests[name], readers[name], *surveys[name]) for name in requests}


def load_resources(language: str) -> None:
    """Do the slow first steps now, as while waiting for Spark to start."""
    _common_words(language)
    tokenizer_for(language)


@cache
def _common_words(language: str) -> CommonWords:
    words = common_words(language)
    return CommonWords(names.spell(names.NEARBY, pa.array(words)), word_vectors(words).dense())


class TargetRun:
    """One target's way from its seeds to its model."""

    def __init__(
        self, request: Request, reader: SeedReader, occurrences: int, vocabulary: pa.Table
    ) -> None:
        self._request, self._reader, self._vocabulary = request, reader, vocabulary
        self.rules = vocabulary["feature"].combine_chunks()
        self.check = SeedCheck(request.target, reader.seeds, occurrences, vocabulary)
        self._corrected = mark_matrix(self.rules, self.check.senses)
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

    def learner(self) -> Learner:
        if self._request.features.kind == EKER:
            return EkerLearner(self.rules, self.seed_matrix())
        words = names.nearby_words(self.rules)
        return PooledLearner(
            self._vocabulary,
            self.seed_matrix(),
            word_rows=np.flatnonzero(words.is_valid().to_numpy(zero_copy_only=False)),
            word_vectors=word_vectors(words.drop_null().tolist()),
            seed_vectors=[
                word_vectors(
                    [one.words for one in self._reader.seeds if one.sense == sense]
                ).dense()
                for sense in self.check.senses
            ],
            common=_common_words(self._request.analysis.language),
            banned=self._request.limits.banned,
            one_sense_per_document=self._request.target.one_sense_per_document,
        )

    def step(self, learner: Learner) -> Relabelling:
        return learner.relabelling()._replace(corrected=self._corrected)

    def record(self, counts: Counts) -> None:
        self._counts = counts
        self._history.append(counts.labelled.astype(int).tolist())

    def model(self, learner: Learner | None) -> TargetModel:
        target, analysis, features, _, corrections = self._request
        senses, notes = self.check.senses, self.check.notes
        lists: Mapping[str, DecisionList] = {}
        training: dict[str, object] = {"occurrences": self.check.occurrences}
        if learner and self._counts:
            outcome = review_outcome(self.check, self._counts)
            notes = notes + outcome.notes
            training |= {"labelled": self._history[-1], "history": self._history}
            training["seeds"] = outcome.seeds
            if not outcome.one_sided:
                top = without_marks(learner.decision_list(), corrections)
                lists = {TOP: top, **self._reader.pinned_list(senses)}
        method = "seeds, eker" if features.kind == EKER else "seeds"
        learned = senses, dict(lists), tuple(notes), training, dict(corrections)
        return TargetModel(target, analysis, features, method, *learned)
