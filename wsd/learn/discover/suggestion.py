"""From groups of contexts to a configuration that the user can edit."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa
import yaml

from wsd.core.concordance import Line
from wsd.learn.discover.collocates import Collocate, Collocations
from wsd.learn.discover.grouping import Group, group_contexts

LINE_WIDTH = 44
_SEEDS = 3
_ADVICE = """\
# Suggested by `wsd suggest`. Each sense is a group of contexts, named after its first seed.
# Rename the senses, and merge those that mean the same by putting their seeds in one list.
# A sense that you delete is labelled `other`. Keeping it makes the rest more accurate.
"""


class SuggestedSense(NamedTuple):
    name: str
    share: float
    seeds: list[str]
    collocates: list[Collocate]
    lines: list[Line]


class Suggestion(NamedTuple):
    target: str
    occurrences: int
    sampled: int
    senses: list[SuggestedSense]


def suggest_senses(sample: pa.Table, language: str, most: int) -> list[SuggestedSense]:
    """`sample` has one target's occurrences, each document's next to each other."""
    groups = group_contexts(Collocations(sample, language), most) if len(sample) else []
    senses = []
    for group, seeds in distinct_seeds(groups):
        lines = [Line.of(row, LINE_WIDTH) for row in sample.take(group.typical).to_pylist()]
        senses.append(SuggestedSense(seeds[0], group.share, seeds, group.collocates, lines))
    return senses


def distinct_seeds(
    groups: Sequence[Group], taken: Collection[str] = ()
) -> Iterator[tuple[Group, list[str]]]:
    """A word that tells more of another group would be a seed in conflict."""
    taken = set(taken)
    for group in groups:
        seeds = [
            word
            for rank, (word, _) in enumerate(group.collocates)
            if not any(word == other.word for one in groups for other in one.collocates[:rank])
            and word not in taken
        ][:_SEEDS]
        taken.update(seeds)
        if seeds:
            yield group, seeds


def configuration_text(suggestions: Sequence[Suggestion], language: str) -> str:
    targets = {
        one.target: {"senses": {sense.name: {"seeds": sense.seeds} for sense in one.senses}}
        for one in suggestions
    }
    return _ADVICE + yaml.safe_dump(
        {"language": language, "targets": targets},
        default_flow_style=None,
        sort_keys=False,
        allow_unicode=True,
    )
