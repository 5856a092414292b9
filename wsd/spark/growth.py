"""Recognise a Delta corpus that has only grown, so that only its new files are read."""

from collections.abc import Mapping, Sequence

from delta import DeltaTable
from pyspark.errors import PySparkException

from wsd.shards import Search, Shard
from wsd.spark.scans.columns import delta_version
from wsd.spark.session import spark_session

_APPENDS = (("WRITE", "Append"), ("STREAMING UPDATE", "Append"))


def files_already_read(
    shards: Sequence[Shard], ledger: Mapping[str, Shard], wanted: Mapping[str, Search]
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
    history = DeltaTable.forPath(spark_session(), now.path).history()
    commits = history.where(f"version BETWEEN {old} AND {new}").selectExpr(
        "unix_millis(timestamp) AS written",
        "operation",
        "coalesce(operationParameters.mode, operationParameters.outputMode) AS mode",
        "version",
    )
    rows = sorted(commits.collect(), key=lambda commit: commit.version)
    # A table that was dropped and made again has the same version numbers, at other times.
    is_same_table = [(one.version, one.written) for one in rows[:1]] == [(old, written)]
    appends = [(commit.operation, commit.mode) in _APPENDS for commit in rows[1:]]
    return is_same_table and len(appends) == new - old > 0 and all(appends)
