"""The senses that nobody named: groups among the occurrences that are labelled `other`."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import yaml

from wsd.core.concordance import Line
from wsd.core.config import OTHER
from wsd.learn.discover.collocates import Collocate, Collocations
from wsd.learn.discover.grouping import group_contexts
from wsd.learn.discover.suggestion import LINE_WIDTH, distinct_seeds
from wsd.model.target_model import TargetModel

# An `other` below this is more likely a named sense in an unusual context than a sense apart.
_SURE = 0.75
_LEAST_SHARE = 0.01
_LEAST_DOCUMENTS = 3  # that have its best collocate
_MOST = 6
_OTHERS_PER_NAMED = 2
SAMPLED = 750  # labels per sense that are enough to group


class UnnamedSense(NamedTuple):
    share: float  # of the target's labels
    collocates: list[Collocate]
    rows: list[dict[str, Any]]
    seeds: list[str]

    @property
    def as_yaml(self) -> str:
        """The line under `senses:` that would name it."""
        entry = yaml.safe_dump({self.seeds[0]: {"seeds": self.seeds}}, allow_unicode=True, **_FLOW)
        return entry.strip()[1:-1]

    def lines(self) -> list[Line]:
        return [Line.of(row, LINE_WIDTH) for row in self.rows]


_FLOW: dict[str, Any] = {"default_flow_style": True, "width": 1000}


def unnamed_senses(labels: pa.Table, share: float, model: TargetModel) -> list[UnnamedSense]:
    """Largest first. `labels` is a random sample with tokens, and `share` is that of `other`."""
    is_other = np.array(labels["sense"].to_pylist()) == OTHER
    sure = labels.filter(is_other & (np.array(labels["confidence"], float) >= _SURE))
    if not len(sure) or share < _LEAST_SHARE:
        return []
    # Without named senses beside it, a single unnamed one would be cut into pieces.
    named = labels.filter(~is_other).sort_by("lot")[: len(sure) // _OTHERS_PER_NAMED]
    order = [(key, "ascending") for key in ("text_hash", "source", "start_char")]
    sure = sure.sort_by(order)
    windows = pa.concat_tables([sure, named.sort_by(order)])
    groups = group_contexts(Collocations(windows, model.analysis.language), first=len(sure))
    taken = [seed.lower() for sense in model.target.senses for seed in sense.seeds + sense.pin]
    found = [
        UnnamedSense(
            share * group.members.sum() / is_other.sum(),
            group.collocates,
            sure.take(group.typical).to_pylist(),
            seeds,
        )
        for group, seeds in distinct_seeds(groups, [*taken, *model.all_senses])
        if group.collocates[0].documents >= _LEAST_DOCUMENTS
    ]
    return [one for one in found if one.share >= _LEAST_SHARE][:_MOST]
