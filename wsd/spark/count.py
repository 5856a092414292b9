"""Count evidence on Spark: per block on the executors, then added up per target with `groupBy`."""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from scipy import sparse

from wsd.features.matrix import VALUE_STEPS, Features
from wsd.learn.seeds.counting import (
    Block,
    Counts,
    Relabelling,
    count_evidence,
    count_features,
)
from wsd.learn.seeds.evidence import Request, SampleTask, Survey, T, featurize, featurize_long
from wsd.learn.seeds.sample import Sampler
from wsd.learn.source import PLACE_IN_TEXT
from wsd.model.discourse import Discourse
from wsd.spark import sql
from wsd.spark.frames import (
    ROWS_PER_BLOCK,
    cached,
    release,
    spread,
    without_needless_windows,
    work_per_target,
)
from wsd.spark.packing import PACKED, Unpacked, pack, packed_row, unpacked_rows
from wsd.spark.progress import progress
from wsd.spark.vocabulary import choose_vocabularies, counts_row, shares_of_features
from wsd.system.compat import Batches, Shared, per_group, share, small_batches, to_arrow
from wsd.system.session import session_settings
from wsd.text.blocks import LongDocument, blocks
from wsd.text.occurrences import changes

_PLACE = ["target", *PLACE_IN_TEXT]


class SparkEvidence:
    """Occurrences as cached sparse matrices, so that an iteration touches no string."""

    def __init__(self, occurrences: DataFrame, rows: int, sizes: Mapping[str, int] = {}) -> None:
        """`sizes` are the rows of each target. Where all are few, their sum is enough."""
        self._occurrences, self._rows, self._sizes = occurrences, rows, sizes
        self._session = occurrences.sparkSession
        self._caches: list[DataFrame] = []

    def close(self) -> None:
        release(*self._caches)

    def survey(self, requests: Mapping[str, Request], welcome: pa.Array) -> dict[str, Survey]:
        shared = share(self._session, (requests, welcome))

        def extract(batches: Iterable[pa.RecordBatch]) -> Batches:
            requests = shared.value[0]
            for block in blocks(_without_copies(batches), ROWS_PER_BLOCK):
                if isinstance(block, LongDocument):
                    for part in featurize_long(block, requests[block.target]):
                        yield _surveyed(block.target, *part)
                else:
                    for name, features, places, lots in featurize(block, requests):
                        counts = count_features(features, places)
                        yield _surveyed(name, features, places, lots, counts)

        named = cached(self._in_order(requests).mapInArrow(extract, f"{PACKED}, block binary"))
        self._caches.append(named)
        with progress("Extracting features"):
            shares = shares_of_features({name: self._sizes.get(name, 0) for name in requests})
            surveys = choose_vocabularies(named.drop("block"), shares, shared)
        surveys = dict.fromkeys(requests, Survey()) | surveys
        vocabularies = {name: survey.vocabulary["feature"] for name, survey in surveys.items()}
        self._blocks = cached(_numbered(named, share(self._session, vocabularies)))
        self._caches.append(self._blocks)
        return surveys

    def _in_order(self, requests: Mapping[str, Request]) -> DataFrame:
        """The copies of an occurrence come next to each other."""
        wanted = self._occurrences.where(sql.is_in("target", requests))
        slim = without_needless_windows(wanted, (request.analysis for request in requests.values()))
        slim = slim.drop("source", "doc_id", "position", "carried")
        rows = sum(self._sizes.get(name, 0) for name in requests) if self._sizes else self._rows
        return spread(slim, rows, len(requests)).sortWithinPartitions(*_PLACE)

    def on_samples(self, tasks: Mapping[str, SampleTask[T]]) -> dict[str, T]:
        shared = share(self._session, tasks)

        def blocks_of(sampler: Sampler, rows: Iterable[Unpacked]) -> Iterator[Block]:
            return (_unpack_block(arrays, sampler.signs.seeds.shape[0]) for _, arrays in rows)

        def draw(batches: Iterable[pa.RecordBatch]) -> Batches:
            for name, rows in groupby(unpacked_rows(batches), key=itemgetter(0)):
                if name in shared.value:
                    sampler, _ = shared.value[name]
                    yield packed_row(name, _pack_block(sampler.lowest(blocks_of(sampler, rows))))

        def run(name: str, batches: Batches) -> Batches:
            sampler, work = shared.value[name]
            # As Spark itself hands results to the driver. None of this is stored.
            yield packed_row(
                name, pickle.dumps(work(sampler.sample(blocks_of(sampler, unpacked_rows(batches)))))
            )

        with progress("Looking for senses"), session_settings(small_batches(self._session)):
            drawn = self._blocks.mapInArrow(draw, PACKED)
            names, results = work_per_target(drawn, run, PACKED).columns
        shared.destroy()
        pairs = zip(names.to_pylist(), results, strict=True)
        return {name: pickle.loads(result.as_buffer()) for name, result in pairs}

    def count(self, steps: Mapping[str, Relabelling]) -> dict[str, Counts]:
        lists = share(self._session, steps)

        def relabel_and_count(batches: Iterable[pa.RecordBatch]) -> Batches:
            steps = lists.value
            totals: dict[str, np.ndarray] = {}
            for name, block in _blocks_to_count(batches, steps):
                totals[name] = totals.get(name, 0) + count_evidence(block, steps[name]).packed()
            for name, total in totals.items():
                yield packed_row(name, pack({"counts": total.ravel()}))

        counted = self._blocks.mapInArrow(relabel_and_count, PACKED)
        with session_settings(small_batches(self._session)):
            totals = to_arrow(per_group(counted, ["target"], _add_up_counts, PACKED))
        lists.destroy()
        return {
            name: Counts.unpacked(
                arrays["counts"].to_numpy().reshape(-1, steps[name].seeds.shape[1])
            )
            for name, arrays in unpacked_rows(totals.to_batches())
        }


def _without_copies(batches: Iterable[pa.RecordBatch]) -> Batches:
    """A document counts once. Spark's `dropDuplicates` would copy each window twice more."""
    last = None
    for batch in filter(len, batches):
        places = pa.table(batch.select(_PLACE))
        is_new = changes(places, _PLACE)
        is_new[0], last = places[:1].to_pylist() != last, places[-1:].to_pylist()
        yield batch if is_new.all() else batch.filter(is_new)


def _surveyed(
    target: str,
    features: Features,
    places: np.ndarray,
    lots: np.ndarray,
    counts: pa.Table,
    to_come: int = 0,
) -> pa.RecordBatch:
    """`to_come` is how many occurrences of the same long document the next rows hold."""
    more = {"names": features.names, "to_come": pa.array([to_come])}
    block = _pack_block(Block(features.values, places, lots), **more)
    return counts_row(target, len(places), counts).append_column("block", pa.array([block]))


def _blocks_to_count(
    batches: Iterable[pa.RecordBatch], steps: Mapping[str, Relabelling]
) -> Iterator[tuple[str, Block]]:
    """The parts of a long document stay packed until the last one has come."""
    parts = []
    for name, arrays in unpacked_rows(batches):
        if name not in steps:
            continue
        parts.append(arrays)
        if arrays["to_come"][0].as_py():
            continue
        weights, whole = steps[name].matcher.weights, None
        if len(parts) > 1:
            places = np.concatenate([part["places"].to_numpy() for part in parts])
            evidence = (_unpack_block(part, len(weights)).values @ weights for part in parts)
            whole = Discourse.of(places, weights.shape[1], evidence)
        for part in parts:
            yield name, _unpack_block(part, len(weights))._replace(whole=whole)
        parts = []


def _numbered(named: DataFrame, vocabularies: Shared) -> DataFrame:
    def run(batches: Iterable[pa.RecordBatch]) -> Batches:
        for name, arrays in unpacked_rows(batches):
            block = _unpack_block(arrays, len(arrays["names"]))
            values = Features(block.values, arrays["names"]).over(vocabularies.value[name])
            yield packed_row(
                name, _pack_block(block._replace(values=values), to_come=arrays["to_come"])
            )

    return named.selectExpr("target", "block AS arrays").mapInArrow(run, PACKED)


def _add_up_counts(name: str, batches: Batches) -> Batches:
    total = sum(arrays["counts"].to_numpy() for _, arrays in unpacked_rows(batches))
    yield packed_row(name, pack({"counts": total}))


def _pack_block(block: Block, **more: pa.Array) -> bytes:
    values = block.values
    steps = (values.data * VALUE_STEPS).astype(np.uint8)
    columns = values.indices.astype(np.min_scalar_type(values.shape[1]))
    matrix = {"steps": steps, "columns": columns, "rows": values.indptr}
    return pack({**matrix, "places": block.places, "lots": block.lots, **more})


def _unpack_block(arrays: Mapping[str, pa.Array], width: int) -> Block:
    steps, columns, rows, places, lots = (
        arrays[name].to_numpy() for name in ("steps", "columns", "rows", "places", "lots")
    )
    parts = steps * (1 / VALUE_STEPS), columns.astype(np.int32), rows
    return Block(sparse.csr_array(parts, (len(places), width)), places, lots)
