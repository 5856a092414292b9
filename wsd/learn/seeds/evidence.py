"""What bootstrapping asks of the occurrences, and the answer for a table that fits in memory."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, Protocol, TypeVar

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
from wsd.learn.seeds.marks import with_marks
from wsd.learn.seeds.sample import Sample, Sampler, draw_lots
from wsd.text.analysis import Analysis
from wsd.text.blocks import LongDocument
from wsd.text.occurrences import by_target, places_of, select_forms

T = TypeVar("T")
SampleTask = tuple[Sampler, Callable[[Sample], T]]


class Request(NamedTuple):
    target: Target
    analysis: Analysis
    features: FeatureSet
    limits: VocabularyLimits

    def marked(self, features: Features, rows: pa.Table) -> Features:
        return with_marks(features, rows, self.target, self.analysis)


class Survey(NamedTuple):
    occurrences: int = 0
    vocabulary: pa.Table = VOCABULARY.empty_table()


class Evidence(Protocol):
    def survey(self, requests: Mapping[str, Request], welcome: pa.Array) -> dict[str, Survey]:
        """Extract the features, and choose each target's vocabulary. This comes first."""

    def on_samples(self, tasks: Mapping[str, SampleTask[T]]) -> dict[str, T]:
        """Draw a sample of each of these targets, and do its work on it."""

    def count(self, steps: Mapping[str, Relabelling]) -> dict[str, Counts]:
        """Relabel these targets' occurrences, and count their features per sense."""


def featurize(
    occurrences: pa.Table, requests: Mapping[str, Request]
) -> Iterator[tuple[str, Features, np.ndarray, np.ndarray]]:
    """Each requested target's name, features, places and lots."""
    selected = (
        (requests[name], select_forms(rows, requests[name].target))
        for name, rows in by_target(occurrences)
        if name in requests
    )
    parts = [(request, rows) for request, rows in selected if len(rows)]
    extracted = features_of_each((rows, one.analysis, one.features) for one, rows in parts)
    for (request, rows), features in zip(parts, extracted, strict=True):
        places = places_of(rows)
        yield request.target.name, request.marked(features, rows), places, draw_lots(rows, places)


def featurize_long(
    document: LongDocument, request: Request
) -> Iterator[tuple[Features, np.ndarray, np.ndarray, pa.Table, int]]:
    """Per part: its features, places, lots and feature counts, and how many rows are to come."""
    left = whole = len(document.select_forms(request.target))
    counted = pa.chunked_array([], pa.string())
    for rows in document.parts():
        features = extract_features(rows, request.analysis, request.features)
        features, places = request.marked(features, rows), places_of(rows)
        counts = without_documents(count_features(features, places, whole), counted)
        new = counts["feature"].filter(counts["documents"].to_numpy() > 0)
        counted = pa.chunked_array(counted.chunks + new.chunks, pa.string())
        left -= len(rows)
        yield features, places, draw_lots(rows, places, whole), counts, left


class TableEvidence:
    def __init__(self, occurrences: pa.Table) -> None:
        self._occurrences = occurrences
        self.blocks: dict[str, Block] = {}

    def survey(self, requests: Mapping[str, Request], welcome: pa.Array) -> dict[str, Survey]:
        surveys = dict.fromkeys(requests, Survey())
        for name, features, places, lots in featurize(self._occurrences, requests):
            counts = count_features(features, places)
            vocabulary = choose_vocabulary(counts, requests[name].limits, welcome)
            surveys[name] = Survey(len(places), vocabulary)
            self.blocks[name] = Block(features.over(vocabulary["feature"]), places, lots)
        return surveys

    def on_samples(self, tasks: Mapping[str, SampleTask[T]]) -> dict[str, T]:
        return {
            name: work(sampler.sample([self.blocks[name]]))
            for name, (sampler, work) in tasks.items()
        }

    def count(self, steps: Mapping[str, Relabelling]) -> dict[str, Counts]:
        return {name: count_evidence(self.blocks[name], step) for name, step in steps.items()}
