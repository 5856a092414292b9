"""Choose how each shard is read, and how much of the corpus a task gets."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from pyspark.errors import AnalysisException

from wsd.core.errors import CutShortError, InputError
from wsd.readers.corpus.documents import can_split
from wsd.readers.corpus.shards import CATALOGUED, SKIPPED, Shard
from wsd.readers.files.compression import DAMAGED
from wsd.readers.files.names import is_archive, is_compressed, is_never_empty
from wsd.spark.scans.columns import parquet_scans, table_scan
from wsd.spark.scans.handed import handed_scan
from wsd.spark.scans.local import local_scan
from wsd.spark.scans.pieces import FILE_COST_BYTES, GONE, Scan, failing_scan
from wsd.spark.scans.probing import Lines, lines_for_hadoop, probed, shared_columns
from wsd.spark.scans.sharing import guarded, must_hand_over, require_table
from wsd.spark.scans.text import split_scan, streaming_scan, whole_file_scan
from wsd.system.files import LOCAL, file_system
from wsd.system.session import cores

_MAX_TASK_BYTES = 64 << 20
_MIN_TASK_BYTES = 1 << 20
_MAX_WHOLE_FILE_BYTES = 32 << 20
_MAX_UNSTREAMABLE_BYTES = 128 << 20  # the JVM holds several copies of a file that it passes whole


def scans(shards: Sequence[Shard], added_since: dict[str, list[str]]) -> Iterator[Scan]:
    """`added_since` gives, for a Delta table that has only grown, the files already read.

    What is wrong with a shard is raised by its records, so that it fails no other shard.
    """
    total = sum(shard.size + FILE_COST_BYTES for shard in shards)
    task_bytes = min(max(total // (2 * cores()) * 21 // 20, _MIN_TASK_BYTES), _MAX_TASK_BYTES)
    tables = [shard for shard in shards if shard.format in ("delta", CATALOGUED)]
    files = [shard for shard in shards if shard.format not in ("delta", CATALOGUED, SKIPPED)]
    hands_over = must_hand_over([shard for shard in files if shard.source.startswith(LOCAL)])
    for table in tables:
        if table.format == "delta":
            require_table(table)
        yield table_scan(table, added_since.get(table.source, []), task_bytes)
    alike = defaultdict(list)
    for shard in files:
        alike[shard.format, shard.options].append(shard)
    for group in alike.values():
        yield from _file_scans(group, task_bytes, hands_over)


def _file_scans(shards: Sequence[Shard], task_bytes: int, hands_over: bool) -> Iterator[Scan]:
    ways, failures = probed(shards, lambda shard: _way_to_read(shard, task_bytes, hands_over))
    optional = shared_columns(shards) if shards[0].format == "parquet" else ()
    builders: dict[str, Callable[[Sequence[Shard]], list[Scan]]] = {
        "handed": lambda group: [handed_scan(group, task_bytes, optional)],
        "local": lambda group: [guarded(local_scan(group, task_bytes, optional), group)],
        "whole": lambda group: [whole_file_scan(group, task_bytes, optional)],
        "split": lambda group: [guarded(split_scan(group, task_bytes), group)],
        "streamed": lambda group: [streaming_scan(group, task_bytes)],
        "columns": lambda group: parquet_scans(group, task_bytes, optional),
    }
    for way, build in builders.items():
        group = [shard for shard in shards if ways.get(shard.source) == way]
        while group:
            try:
                built, group = build(group), []
            except AnalysisException:
                system = file_system(group[0].path)
                gone = {shard.source for shard in group if not system.exists(shard.path)}
                if not gone:
                    raise
                failures |= dict.fromkeys(gone, CutShortError(GONE))
                group = [shard for shard in group if shard.source not in gone]
            else:
                yield from built
    if failures:
        yield failing_scan(failures, shards[0].options)


def _way_to_read(shard: Shard, task_bytes: int, hands_over: bool) -> str:
    if not shard.size and is_never_empty(shard.source):
        raise CutShortError(DAMAGED)
    is_local = shard.source.startswith(LOCAL)
    if is_local and hands_over:
        return "handed"
    is_small = shard.size <= _MAX_WHOLE_FILE_BYTES
    # Hadoop cannot open a local file with a colon in its name.
    may_split = (
        shard.size > task_bytes and _can_split(shard) and not (is_local and _has_colon(shard))
    )
    if not may_split and (is_local or is_small):
        return "local" if is_local else "whole"
    if shard.format == "parquet" and not is_archive(shard.source):
        return "columns"
    lines = lines_for_hadoop(shard)
    if may_split and lines is Lines.RECORDS:
        return "split"
    if is_local or is_small:
        return "local" if is_local else "whole"
    if lines is not Lines.NONE:
        return "streamed"
    if shard.size <= _MAX_UNSTREAMABLE_BYTES:
        return "whole"
    raise InputError(
        "Hadoop cannot stream this kind of file, and it is above the limit of "
        f"{_MAX_UNSTREAMABLE_BYTES >> 20} MiB for one that is fetched whole. Put it on a disk that "
        "the executors mount, or write it as JSON Lines or CSV, plain or in .gz or .bz2."
    )


def _has_colon(shard: Shard) -> bool:
    return ":" in shard.path.removeprefix(LOCAL)


def _can_split(shard: Shard) -> bool:
    """Hadoop splits bzip2 too, and knows a codec only by a suffix in lower case."""
    is_whole_stream = is_compressed(shard.source) and not shard.source.endswith(".bz2")
    return not is_whole_stream and can_split(shard.format, shard.options)
