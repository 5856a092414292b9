"""What a model leaves unexplained in a sample of its labels: where a missing sense would show.

Low confidence alone would not do. A bootstrap absorbs a sense that has no seeds into one that has,
and grows sure of it. Such a sense shows as a group of contexts in which the seeds are rare.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wsd.features.extractor import CONTEXT, extract_features
from wsd.learn.discover.collocates import Collocate, Collocations
from wsd.learn.discover.grouping import group_contexts
from wsd.learn.seed_rules import SeedReader
from wsd.model.target_model import TargetModel
from wsd.text.analysis import Analysis, analyse

SURE = 0.8
_GROUPS = 10
_MAX_EXPLAINED = 0.4  # of the share in the best explained groups
_COLLOCATES = 12
_LINES = 3


class Gap(NamedTuple):
    share: float  # of all labels
    explained: float | None  # the share of it that is sure and has a seed; None for the unsure
    mostly: str | None  # the sense that it gets now
    collocates: list[Collocate]
    rows: list[dict]


def unexplained(sample: pa.Table, weights: np.ndarray, model: TargetModel) -> list[Gap]:
    """`weights` say how many labels each row stands for. A document's rows must be adjacent."""
    if not len(sample):
        return []
    language = model.analysis.language
    for name in ("analysis", "tokens_before", "tokens_after", "parse"):
        sample = sample.append_column(name, pa.nulls(len(sample), pa.string()))
    sample = analyse(sample, Analysis(language))
    sure = sample["confidence"].fill_null(0).to_numpy() >= SURE
    explained = sure & _has_seed(sample, model)

    def gap(members: np.ndarray, rate: float | None, words: list[Collocate], rows: list) -> Gap:
        senses: Counter[str | None] = Counter()
        for sense, weight in zip(
            sample["sense"].filter(members).to_pylist(), weights[members], strict=True
        ):
            senses[sense] += weight
        share, [(mostly, _)] = weights[members].sum() / weights.sum(), senses.most_common(1)
        return Gap(share, rate, mostly, words, sample.take(rows).to_pylist())

    near = Collocations(sample, language)
    groups = group_contexts(near, _GROUPS)
    rates = [float(explained[group.members].mean()) for group in groups]
    typical = np.percentile(rates, 75) if rates else 0
    gaps = [
        gap(group.members, rate, group.collocates, group.typical)
        for group, rate in zip(groups, rates, strict=True)
        if rate <= _MAX_EXPLAINED * typical
    ]
    gaps.sort(key=lambda one: -one.share)
    if words := near.telling(~sure, _COLLOCATES):
        gaps.append(gap(~sure, None, words, near.typical(~sure, words, _LINES)))
    return gaps


def _has_seed(sample: pa.Table, model: TargetModel) -> np.ndarray:
    """True everywhere for a model that did not learn from seeds."""
    reader = SeedReader(model.target, model.analysis.language, CONTEXT)
    if not (reader.seeds and model.from_seeds):
        return np.ones(len(sample), bool)
    rules = pa.array(sorted({rule for seed in reader.seeds for rule in seed.rules}), pa.string())
    features = extract_features(sample, Analysis(model.analysis.language), reader.features)
    return np.diff(features.over(rules).indptr) > 0
