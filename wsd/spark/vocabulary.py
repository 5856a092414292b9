"""Add up the counts of features on Spark, and choose each target's vocabulary.

A frequent target has more distinct features than one task can hold. So they are divided into
shares by a hash, and the commonest of all are then found among the commonest of each share.
"""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from wsd.learn.seeds.counting import VOCABULARY, add_feature_counts, choose_vocabulary
from wsd.learn.seeds.evidence import Survey
from wsd.spark.packing import PACKED, pack, packed_row, unpacked_rows
from wsd.system.compat import Batches, Shared, per_group, to_arrow
from wsd.system.session import cores

OCCURRENCES_PER_SHARE = 250_000
_COUNTS_TO_HOLD = 1_000_000
_BYTE_HASHES = np.random.default_rng(0).integers(1 << 32, size=256, dtype=np.uint32)


def counts_row(target: str, occurrences: int, counts: pa.Table) -> pa.RecordBatch:
    columns = {name: counts[name].combine_chunks() for name in VOCABULARY.names}
    return packed_row(target, pack(columns | {"occurrences": np.array([occurrences])}))


def shares_of_features(sizes: Mapping[str, int]) -> dict[str, int]:
    """How many there are, for the targets that have so many occurrences that they need several."""
    shares = {name: -(-size // OCCURRENCES_PER_SHARE) for name, size in sizes.items()}
    return {name: count for name, count in shares.items() if count > 1}


def choose_vocabularies(
    counts: DataFrame, shares: Mapping[str, int], asked: Shared
) -> dict[str, Survey]:
    """`counts` has a `counts_row` per block. What is `asked` is the requests and the welcome."""

    def choose(are_totals: bool, name: str, batches: Batches) -> Batches:
        requests, welcome = asked.value
        best = partial(choose_vocabulary, limits=requests[name].limits, welcome=welcome)
        shrink = best if are_totals else add_feature_counts
        occurrences, total, waiting = 0, VOCABULARY.empty_table(), VOCABULARY.empty_table()
        for _, arrays in unpacked_rows(batches):
            more, part = _survey_in(arrays)
            occurrences, waiting = occurrences + more, pa.concat_tables([waiting, part])
            if len(waiting) > max(len(total), _COUNTS_TO_HOLD):
                total = shrink(pa.concat_tables([total, waiting]))
                waiting = VOCABULARY.empty_table()
        yield counts_row(name, occurrences, best(shrink(pa.concat_tables([total, waiting]))))

    if shares:
        split = counts.mapInArrow(partial(_in_shares, shares), f"{PACKED}, share int")
        tasks = sum(shares.values()) + cores()
        counts = per_group(split, ["target", "share"], partial(choose, False), PACKED, tasks)
    chosen = to_arrow(per_group(counts, ["target"], partial(choose, bool(shares)), PACKED))
    return {name: _survey_in(arrays) for name, arrays in unpacked_rows(chosen.to_batches())}


def _survey_in(arrays: Mapping[str, pa.Array]) -> Survey:
    counts = pa.table([arrays[name] for name in VOCABULARY.names], schema=VOCABULARY)
    return Survey(arrays["occurrences"][0].as_py(), counts)


def _in_shares(shares: Mapping[str, int], batches: Iterable[pa.RecordBatch]) -> Batches:
    """A feature goes to the same share from every block. The first share counts the occurrences."""
    for name, arrays in unpacked_rows(batches):
        (occurrences, counts), count = _survey_in(arrays), shares.get(name, 1)
        numbers = _hashes(arrays["feature"]) % count
        counts = counts.take(order := np.argsort(numbers, kind="stable"))
        for at, (start, end) in enumerate(pairwise(numbers[order].searchsorted(range(count + 1)))):
            row = counts_row(name, 0 if at else occurrences, counts[start:end])
            yield row.append_column("share", pa.array([at], pa.int32()))


def _hashes(strings: pa.Array) -> np.ndarray:
    """The same in every process, and with no loop in Python."""
    _, offsets, content = strings.buffers()
    bounds = np.frombuffer(offsets, np.int32)[strings.offset :][: len(strings) + 1]
    sums = np.cumsum(_BYTE_HASHES[np.frombuffer(content, np.uint8)], dtype=np.uint32)
    return np.diff(np.insert(sums, 0, 0)[bounds]) if len(strings) else np.zeros(0, np.uint32)
