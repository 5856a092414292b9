"""The one feature extractor. Features are derived from stored tokens, so none is ever stale."""

from dataclasses import dataclass

import pyarrow as pa

from wsd.rules.matrix import Features
from wsd.text.analysis import Analysis, analyse
from wsd.text.context_features import context_features
from wsd.text.eker_features import eker_features
from wsd.text.parser import Parse
from wsd.text.syntax_features import syntax_features

CONTEXT, EKER = "context", "eker"


@dataclass(frozen=True)
class FeatureSet:
    kind: str = CONTEXT
    # Seeds and pinned rules that no ordinary feature would see: phrases, stop words, numbers.
    phrases: tuple[str, ...] = ()


def extract_features(occurrences: pa.Table, analysis: Analysis, wanted: FeatureSet) -> Features:
    occurrences = analyse(occurrences, analysis)
    if wanted.kind == EKER:
        return Features.from_rows(eker_features(one, wanted.phrases) for one in parses(occurrences))
    parts = [context_features(occurrences, analysis.language, wanted.phrases)]
    if analysis.tagger:
        parts.append(Features.from_rows(map(syntax_features, parses(occurrences))))
    return Features.joined(parts)


def parses(occurrences: pa.Table) -> list[Parse]:
    return [Parse.from_json(text) for text in occurrences["parse"].to_pylist()]
