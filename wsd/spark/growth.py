"""Recognise a Delta corpus that has only grown, so that only its new files are read."""

from collections.abc import Mapping, Sequence

from pyspark.errors import PySparkException

from wsd.core.table_names import quoted
from wsd.readers.corpus.shards import Searches, Shard
from wsd.spark.scans.columns import delta_version
from wsd.spark.scans.sharing import require_table
from wsd.system.catalog import run_sql
from wsd.system.files import file_system

_APPENDS = (("WRITE", "Append"), ("STREAMING UPDATE", "Append"))


def files_already_read(
    shards: Sequence[Shard], ledger: Mapping[str, Shard], wanted: Searches
) -> dict[str, list[str]]:
    """By source. A table with any other change is left out, and so is read whole."""
    grown = {}
    for shard in shards:
        known = ledger.get(shard.source)
        comparable = known and (known.options, known.searches) == (shard.options, wanted)
        if shard.format == "delta" and known and comparable and _only_appended(known, shard):
            try:
                files = delta_version(known).select("_metadata.file_path").distinct().collect()
            except PySparkException:  # that version is too old to be read
                continue
            grown[shard.source] = [file for (file,) in files]
    return grown


def _only_appended(known: Shard, now: Shard) -> bool:
    (old, written), (new, _) = (map(int, (one.stamp or "-1 0").split()) for one in (known, now))
    # A table that was dropped and made again has the same version numbers, at other times. Those
    # are the files' times: the history may give in-commit timestamps instead.
    commit = f"{now.path}/_delta_log/{old:020}.json"
    files = file_system(commit)
    if not (new > old and files.exists(commit) and next(files.list(commit)).modified == written):
        return False
    require_table(now)
    history = run_sql(f"DESCRIBE HISTORY delta.{quoted(now.path)}")
    commits = history.where(f"version BETWEEN {old + 1} AND {new}").selectExpr(
        "operation", "coalesce(operationParameters.mode, operationParameters.outputMode)"
    )
    return [tuple(commit) in _APPENDS for commit in commits.collect()] == [True] * (new - old)
