"""Learn decision lists from seeds. A group of targets shares each pass over the occurrences."""

import logging
import os
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from wsd.core.config import Target
from wsd.core.wording import counted
from wsd.learn.seeds.evidence import Evidence
from wsd.learn.seeds.seeded import SeedLearner, survey_seeds
from wsd.model.target_model import TargetModel
from wsd.text.analysis import Analysis

logger = logging.getLogger(__name__)

_MOST_THREADS = 4
_MOST_WEIGHTS = 20_000_000  # features × senses, which the driver and every worker hold in a pass

T = TypeVar("T")


def in_groups(targets: Sequence[Target], learner: type[SeedLearner]) -> Iterator[list[Target]]:
    """As many as fit in memory together. A target's model does not depend on its group."""
    group: list[Target] = []
    weights = 0
    for done, target in enumerate(targets):
        own = learner.limits[1] * (len(target.senses) + 1)
        if group and weights + own > _MOST_WEIGHTS:
            yield group
            logger.info("Learned %s of %s", f"{done:,}", counted(len(targets), "target"))
            group, weights = [], 0
        group.append(target)
        weights += own
    yield group


def bootstrap(
    evidence: Evidence,
    targets: Sequence[Target],
    analysis: Analysis,
    learner: type[SeedLearner],
) -> dict[str, TargetModel]:
    seeded = survey_seeds(evidence, targets, analysis, learner)
    learnable = {name: one for name, one in seeded.items() if one.check.can_learn}
    learners = learner.start(evidence, learnable) if learnable else {}
    while growing := [name for name, one in learners.items() if not one.converged]:
        counts = evidence.count(_for_each(growing, lambda name: seeded[name].step(learners[name])))
        for name in growing:
            learners[name].rank_rules(counts[name])
            seeded[name].record(counts[name])
        iteration = learners[growing[0]].iterations
        logger.info("Iteration %d: %s", iteration, counted(len(growing), "target"))
    return _for_each(seeded, lambda name: seeded[name].model(learners.get(name), learner.name))


def _for_each(targets: Collection[str], work: Callable[[str], T]) -> dict[str, T]:
    """The driver's work per target is mostly matrix products, which threads can share."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        return dict(zip(targets, pool.map(work, targets), strict=True))
