"""Choose how each shard is read, and how much of the corpus a task gets."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from wsd.files import LOCAL
from wsd.readers.corpus import can_split
from wsd.readers.names import is_compressed
from wsd.shards import SKIPPED, Shard
from wsd.spark.scans.columns import delta_scan, parquet_scan
from wsd.spark.scans.local import local_scan
from wsd.spark.scans.pieces import FILE_COST_BYTES, Scan
from wsd.spark.scans.text import split_scan, streaming_scan, whole_file_scan
from wsd.spark.session import cores

_MAX_TASK_BYTES = 64 << 20
_MAX_WHOLE_FILE_BYTES = 32 << 20
_MIN_TASK_BYTES = 1 << 20


def scans(shards: Sequence[Shard], added_since: dict[str, list[str]]) -> Iterator[Scan]:
    """`added_since` gives, for a Delta table that has only grown, the files already read."""
    total = sum(shard.size + FILE_COST_BYTES for shard in shards)
    task_bytes = min(max(total // (2 * cores()) * 21 // 20, _MIN_TASK_BYTES), _MAX_TASK_BYTES)
    groups = defaultdict(list)
    for shard in shards:
        if shard.format == "delta":
            yield delta_scan(shard, added_since.get(shard.source, []), task_bytes)
        elif shard.format != SKIPPED:
            groups[_way_to_read(shard, task_bytes), shard.format, shard.options].append(shard)
    for (scan, _, _), group in groups.items():
        yield scan(group, task_bytes)


def _way_to_read(shard: Shard, task_bytes: int) -> Callable[[Sequence[Shard], int], Scan]:
    if shard.format == "parquet":
        return parquet_scan
    if shard.size > task_bytes and _can_split(shard):
        return split_scan
    # Python has no reader that streams .deflate.
    if shard.source.startswith(LOCAL) and not shard.source.endswith(".deflate"):
        return local_scan
    return whole_file_scan if shard.size <= _MAX_WHOLE_FILE_BYTES else streaming_scan


def _can_split(shard: Shard) -> bool:
    """Hadoop splits bzip2 too, and knows a codec only by a suffix in lower case."""
    is_whole_stream = is_compressed(shard.source) and not shard.source.endswith(".bz2")
    return not is_whole_stream and can_split(shard.format, shard.options)
