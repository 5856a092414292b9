"""From groups of contexts to a configuration that the user can edit."""

from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa
import yaml

from wsd.core.concordance import Line
from wsd.learn.discover.collocates import Collocate, Collocations
from wsd.learn.discover.grouping import group_contexts

LINE_WIDTH = 44
_SEEDS = 3
_ADVICE = """\
# Suggested by `wsd suggest`. Each sense is a group of contexts, named after its first seed.
# Rename the senses, and merge those that mean the same by putting their seeds in one list.
# Keep a sense that you do not care about: without it, its occurrences get one of the others.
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
    senses: list[SuggestedSense] = []
    for group in groups:
        # A word that tells more of another group would be a seed in conflict.
        seeds = [
            word
            for rank, (word, _) in enumerate(group.collocates)
            if not any(word == other.word for one in groups for other in one.collocates[:rank])
            and not any(word in sense.seeds for sense in senses)
        ][:_SEEDS]
        if seeds:
            lines = [Line.of(row, LINE_WIDTH) for row in sample.take(group.typical).to_pylist()]
            senses.append(SuggestedSense(seeds[0], group.share, seeds, group.collocates, lines))
    return senses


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
