"""What bootstrapping asks of the occurrences, and the answer for a table that fits in memory."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa

from wsd.core.config import Target
from wsd.features.extractor import FeatureSet, extract_features, features_of_each
from wsd.features.matrix import Features
from wsd.learn.seeds.counting import (
    VOCABULARY,
    Block,
    Counts,
    Relabelling,
    VocabularyLimits,
    choose_vocabulary,
    count_evidence,
    count_features,
    without_documents,
)
from wsd.learn.seeds.marks import Corrections, with_marks
from wsd.text.analysis import Analysis
from wsd.text.blocks import LongDocument
from wsd.text.occurrences import by_target, places_of, select_forms


class Request(NamedTuple):
    target: Target
    analysis: Analysis
    features: FeatureSet
    limits: VocabularyLimits
    corrections: Corrections = {}

    def marked(self, features: Features, rows: pa.Table) -> Features:
        return with_marks(features, rows, self.target, self.analysis, self.corrections)


class Survey(NamedTuple):
    occurrences: int = 0
    vocabulary: pa.Table = VOCABULARY.empty_table()


class Evidence(Protocol):
    def survey(self, requests: Mapping[str, Request], welcome: pa.Array) -> dict[str, Survey]:
        """Extract the features, and choose each target's vocabulary. This comes first."""

    def count(self, steps: Mapping[str, Relabelling]) -> dict[str, Counts]:
        """Relabel these targets' occurrences, and count their features per sense."""


def featurize(
    occurrences: pa.Table, requests: Mapping[str, Request]
) -> Iterator[tuple[str, Features, np.ndarray]]:
    """Each target's name, features and places."""
    selected = (
        (requests[name], select_forms(rows, requests[name].target))
        for name, rows in by_target(occurrences)
    )
    parts = [(request, rows) for request, rows in selected if len(rows)]
    extracted = features_of_each((rows, one.analysis, one.features) for one, rows in parts)
    for (request, rows), features in zip(parts, extracted, strict=True):
        yield request.target.name, request.marked(features, rows), places_of(rows)


def featurize_long(
    document: LongDocument, request: Request
) -> Iterator[tuple[Features, np.ndarray, pa.Table, int]]:
    """Per part: its features, places and feature counts, and how many occurrences are to come."""
    left = whole = len(document.select_forms(request.target))
    counted = pa.chunked_array([], pa.string())
    for rows in document.parts():
        features = extract_features(rows, request.analysis, request.features)
        features, places = request.marked(features, rows), places_of(rows)
        counts = without_documents(count_features(features, places, whole), counted)
        new = counts["feature"].filter(counts["documents"].to_numpy() > 0)
        counted = pa.chunked_array(counted.chunks + new.chunks, pa.string())
        left -= len(rows)
        yield features, places, counts, left


class TableEvidence:
    def __init__(self, occurrences: pa.Table) -> None:
        self._occurrences = occurrences
        self.blocks: dict[str, Block] = {}

    def survey(self, requests: Mapping[str, Request], welcome: pa.Array) -> dict[str, Survey]:
        surveys = dict.fromkeys(requests, Survey())
        for name, features, places in featurize(self._occurrences, requests):
            counts = count_features(features, places)
            vocabulary = choose_vocabulary(counts, requests[name].limits, welcome)
            surveys[name] = Survey(len(places), vocabulary)
            self.blocks[name] = Block(features.over(vocabulary["feature"]), places)
        return surveys

    def count(self, steps: Mapping[str, Relabelling]) -> dict[str, Counts]:
        return {name: count_evidence(self.blocks[name], step) for name, step in steps.items()}
