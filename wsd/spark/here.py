"""Search a small local corpus as the executors would, but before a JVM could have started."""

import multiprocessing
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import SparkContext

from wsd.readers.corpus.screening import Screen
from wsd.readers.corpus.shards import SKIPPED, Shard
from wsd.spark.reports import Report
from wsd.spark.scans.local import local_records
from wsd.spark.scans.pieces import Piece
from wsd.spark.search import FOUND, RowMaker, ShardSearch
from wsd.text.analysis import Analysis
from wsd.text.forms import Form
from wsd.text.occurrences import OCCURRENCES

_BYTES_PER_PROCESS = 4 << 20
_MOST_OCCURRENCES = 500_000  # they are held in memory


def search_here(
    shards: Sequence[Shard],
    forms: Mapping[str, frozenset[Form]],
    analyses: Mapping[str, Analysis],
    make_rows: RowMaker,
) -> pa.Table | None:
    """None if there are too many occurrences, or anything to report: `extract` does that."""
    shards = [shard for shard in shards if shard.format != SKIPPED]
    if not shards or not all(shard.size for shard in shards):
        return None
    wanted = 1 + sum(shard.size for shard in shards) // _BYTES_PER_PROCESS
    # Only Linux's libraries survive a fork, and a connection to a JVM does not.
    can_fork = sys.platform == "linux" and not SparkContext._gateway
    count = min(wanted, len(shards), os.cpu_count() or 1) if can_fork else 1
    search = partial(_search, forms, analyses, make_rows, _MOST_OCCURRENCES // count)
    if count == 1:
        return search(shards)
    by_size = sorted(shards, key=lambda shard: shard.size)
    with ProcessPoolExecutor(count, multiprocessing.get_context("fork")) as pool:
        parts = list(pool.map(search, (by_size[first::count] for first in range(count))))
    return None if any(part is None for part in parts) else pa.concat_tables(parts)


def _search(
    forms: Mapping[str, frozenset[Form]],
    analyses: Mapping[str, Analysis],
    make_rows: RowMaker,
    most: int,
    shards: Sequence[Shard],
) -> pa.Table | None:
    def pieces(batches: Iterable[pa.RecordBatch], screen: Screen | None) -> Iterator[Piece]:
        for one in shards:
            yield one.source, local_records(one.source, one.format, one.options, screen)

    batches, size = [], 0
    for batch in ShardSearch(pieces, shards[0].options, forms, analyses, {}, make_rows).run([]):
        size += len(batch) - batch["target"].null_count
        reports = (Report.of_pieces([text]) for text in batch["report"].drop_null().to_pylist())
        is_odd = any(one.failure or one.with_hits != one.ids for one in reports)
        if size > most or is_odd or pc.count(batch["reject"]).as_py():
            return None
        batches.append(batch)
    found = pa.Table.from_batches(batches, FOUND)
    return found.filter(found["target"].is_valid()).select(OCCURRENCES.names)
