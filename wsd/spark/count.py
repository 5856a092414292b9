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
    VOCABULARY,
    Block,
    Counts,
    Relabelling,
    add_feature_counts,
    choose_vocabulary,
    count_evidence,
    count_features,
)
from wsd.learn.seeds.evidence import Request, SampleTask, Survey, T, featurize, featurize_long
from wsd.learn.seeds.sample import Sampler
from wsd.model.discourse import Discourse
from wsd.spark import sql
from wsd.spark.frames import (
    ROWS_PER_BLOCK,
    cached,
    pack,
    release,
    spread,
    unpack,
    without_needless_windows,
    work_per_target,
)
from wsd.spark.progress import progress
from wsd.system.compat import Batches, Shared, per_group, share, small_batches, to_arrow
from wsd.system.session import session_settings
from wsd.text.blocks import LongDocument, blocks

# Everything between the occurrences and the driver is a row of packed arrays per target.
_PACKED = "target string, arrays binary"
_FEATURE_COUNTS_TO_HOLD = 2_000_000

_Row = tuple[str, dict[str, pa.Array]]


class SparkEvidence:
    """Occurrences as cached sparse matrices, so that an iteration touches no string."""

    def __init__(self, occurrences: DataFrame, rows: int) -> None:
        self._occurrences, self._rows = occurrences, rows
        self._session = occurrences.sparkSession
        self._caches: list[DataFrame] = []

    def close(self) -> None:
        release(*self._caches)

    def survey(self, requests: Mapping[str, Request], welcome: pa.Array) -> dict[str, Survey]:
        shared = share(self._session, (requests, welcome))

        def extract(batches: Iterable[pa.RecordBatch]) -> Batches:
            requests = shared.value[0]
            for block in blocks(batches, ROWS_PER_BLOCK):
                if isinstance(block, LongDocument):
                    for part in featurize_long(block, requests[block.target]):
                        yield _surveyed(block.target, *part)
                else:
                    for name, features, places, lots in featurize(block, requests):
                        counts = count_features(features, places)
                        yield _surveyed(name, features, places, lots, counts)

        def choose(name: str, batches: Batches) -> Batches:
            requests, welcome = shared.value
            occurrences, counts = _add_up_features(batches)
            chosen = choose_vocabulary(counts, requests[name].limits, welcome)
            columns = {name: chosen[name].combine_chunks() for name in VOCABULARY.names}
            yield _row(name, pack(columns | {"occurrences": np.array([occurrences])}))

        distinct = self._distinct_documents(requests)
        named = cached(distinct.mapInArrow(extract, f"{_PACKED}, block binary"))
        surveys = dict.fromkeys(requests, Survey())
        with progress("Extracting features"):
            chosen = to_arrow(per_group(named.drop("block"), ["target"], choose, _PACKED))
        for name, arrays in _rows(chosen.to_batches()):
            occurrences = arrays.pop("occurrences")[0].as_py()
            surveys[name] = Survey(occurrences, pa.table(arrays, schema=VOCABULARY))
        vocabularies = {name: survey.vocabulary["feature"] for name, survey in surveys.items()}
        self._blocks = cached(_numbered(named, share(self._session, vocabularies)))
        self._caches += [named, self._blocks]
        return surveys

    def _distinct_documents(self, requests: Mapping[str, Request]) -> DataFrame:
        """A document counts once, however many copies of it the corpus has."""
        wanted = self._occurrences.where(sql.is_in("target", requests))
        slim = without_needless_windows(wanted, (request.analysis for request in requests.values()))
        key = ["target", "text_hash", "start_char", "end_char"]
        slim = slim.drop("source", "doc_id", "position", "carried")
        distinct = spread(slim, self._rows, len(requests)).dropDuplicates(key)
        return distinct.sortWithinPartitions(*key)

    def on_samples(self, tasks: Mapping[str, SampleTask[T]]) -> dict[str, T]:
        shared = share(self._session, tasks)

        def blocks_of(sampler: Sampler, rows: Iterable[_Row]) -> Iterator[Block]:
            return (_unpack_block(arrays, sampler.signs.seeds.shape[0]) for _, arrays in rows)

        def draw(batches: Iterable[pa.RecordBatch]) -> Batches:
            for name, rows in groupby(_rows(batches), key=itemgetter(0)):
                if name in shared.value:
                    sampler, _ = shared.value[name]
                    yield _row(name, _pack_block(sampler.lowest(blocks_of(sampler, rows))))

        def run(name: str, batches: Batches) -> Batches:
            sampler, work = shared.value[name]
            # As Spark itself hands results to the driver. None of this is stored.
            yield _row(name, pickle.dumps(work(sampler.sample(blocks_of(sampler, _rows(batches))))))

        with progress("Looking for senses"), session_settings(small_batches(self._session)):
            drawn = self._blocks.mapInArrow(draw, _PACKED)
            names, results = work_per_target(drawn, run, _PACKED).columns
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
                yield _row(name, pack({"counts": total.ravel()}))

        counted = self._blocks.mapInArrow(relabel_and_count, _PACKED)
        with session_settings(small_batches(self._session)):
            totals = to_arrow(per_group(counted, ["target"], _add_up_counts, _PACKED))
        lists.destroy()
        return {
            name: Counts.unpacked(
                arrays["counts"].to_numpy().reshape(-1, steps[name].seeds.shape[1])
            )
            for name, arrays in _rows(totals.to_batches())
        }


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
    columns = {name: counts[name].combine_chunks() for name in VOCABULARY.names}
    arrays = pack(columns | {"occurrences": np.array([len(places)])})
    return pa.record_batch({"target": [target], "arrays": [arrays], "block": [block]})


def _blocks_to_count(
    batches: Iterable[pa.RecordBatch], steps: Mapping[str, Relabelling]
) -> Iterator[tuple[str, Block]]:
    """The parts of a long document stay packed until the last one has come."""
    parts = []
    for name, arrays in _rows(batches):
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
        for name, arrays in _rows(batches):
            block = _unpack_block(arrays, len(arrays["names"]))
            values = Features(block.values, arrays["names"]).over(vocabularies.value[name])
            yield _row(name, _pack_block(block._replace(values=values), to_come=arrays["to_come"]))

    return named.selectExpr("target", "block AS arrays").mapInArrow(run, _PACKED)


def _add_up_features(batches: Iterable[pa.RecordBatch]) -> tuple[int, pa.Table]:
    occurrences, total, waiting = 0, VOCABULARY.empty_table(), VOCABULARY.empty_table()
    for _, arrays in _rows(batches):
        occurrences += arrays.pop("occurrences")[0].as_py()
        waiting = pa.concat_tables([waiting, pa.table(arrays, schema=VOCABULARY)])
        if len(waiting) > max(len(total), _FEATURE_COUNTS_TO_HOLD):
            total, waiting = add_feature_counts(pa.concat_tables([total, waiting])), waiting[:0]
    return occurrences, add_feature_counts(pa.concat_tables([total, waiting]))


def _add_up_counts(name: str, batches: Batches) -> Batches:
    total = sum(arrays["counts"].to_numpy() for _, arrays in _rows(batches))
    yield _row(name, pack({"counts": total}))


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


def _row(target: str, arrays: bytes) -> pa.RecordBatch:
    return pa.record_batch({"target": [target], "arrays": [arrays]})


def _rows(batches: Iterable[pa.RecordBatch]) -> Iterator[_Row]:
    for batch in batches:
        for name, cell in zip(batch["target"].to_pylist(), batch["arrays"], strict=True):
            yield name, unpack(cell)
