"""A run's occurrences: those newly read from shards, and the stored ones that still hold."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import pyarrow as pa
from pyspark.sql import DataFrame

from wsd import sql
from wsd.files import from_uri, shown
from wsd.shards import SCHEMES, SKIPPED, Search, Shard
from wsd.spark.extract import Extraction, analysed, extract
from wsd.spark.frames import cached, frame_of, union
from wsd.spark.growth import files_already_read
from wsd.spark.progress import progress
from wsd.store.occurrences import read_occurrences, write_occurrences
from wsd.store.tables import Store
from wsd.text.analysis import Analysis
from wsd.text.forms import Form
from wsd.text.occurrences import OCCURRENCES
from wsd.wording import counted, list_some
from wsd.workflow.plan import after_reanalysis, make_plan

logger = logging.getLogger(__name__)

REJECTS = pa.schema({"source": pa.string(), "position": pa.int64(), "reason": pa.string()})


class Intake:
    """Reads what the plan asks for. Nothing is written until `write_occurrences`."""

    def __init__(
        self,
        store: Store,
        ledger: Mapping[str, Shard],
        listed: Sequence[Shard],
        forms: Mapping[str, frozenset[Form]],
        analyses: Mapping[str, Analysis],
        max_rejects: float,
    ) -> None:
        self._store = store
        wanted = {name: Search(forms[name], analyses[name].key) for name in forms}
        self.plan = plan = make_plan(ledger, listed, wanted)
        self.readable = [shard for shard in plan.read if shard.format != SKIPPED]
        _check_schemes([*ledger.values(), *self.readable], set(analyses.values()))
        self.warnings = [_missing_note(plan.missing)] if plan.missing else []
        self._log_rereading(listed)

        grown = files_already_read(self.readable, ledger, wanted)
        self.extraction: Extraction | None = None
        if self.readable:
            with progress(f"Reading {counted(len(self.readable), 'shard')}"):
                self.extraction = extract(
                    self.readable, forms, analyses, max_rejects=max_rejects, added_since=grown
                )
        self.replaced = {shard.source for shard in plan.read} & (set(ledger) - set(grown))
        self.ledger = after_reanalysis(ledger, wanted, plan.reanalyse)
        for shard in plan.read:
            found = self.extraction.found[shard.source] if self.extraction else 0
            found += ledger[shard.source].occurrences if shard.source in grown else 0
            self.ledger[shard.source] = replace(shard, searches=wanted, occurrences=found)

        self._kept: DataFrame | None = None
        self._renewed: DataFrame | None = None
        if set(ledger) - self.replaced and store.exists("occurrences"):
            self._keep_stored({name: analyses[name] for name in plan.reanalyse})

    def close(self) -> None:
        if self._renewed:
            self._renewed.unpersist()
        if self.extraction:
            self.extraction.close()

    def _log_rereading(self, listed: Sequence[Shard]) -> None:
        sources = {shard.source for shard in listed}
        again = [shown(shard.path) for shard in self.readable if shard.source not in sources]
        if again:
            logger.info("Reading earlier shards again, for forms they lack: %s", list_some(again))

    def _keep_stored(self, stale: Mapping[str, Analysis]) -> None:
        stored = read_occurrences(self._store)
        self._kept = stored.where(f"NOT ({sql.is_in('source', self.replaced)})")
        if stale:
            outdated = sql.is_in("target", stale)
            logger.info("Analysing the stored windows of %s again", list_some(sorted(stale)))
            self._renewed = cached(analysed(self._kept.where(outdated), stale))
            self._kept = self._kept.where(f"NOT ({outdated})").unionByName(self._renewed)

    @property
    def rows(self) -> int:
        return sum(shard.occurrences for shard in self.ledger.values())

    @property
    def fresh(self) -> list[DataFrame]:
        return [self.extraction.occurrences] if self.extraction else []

    def stored(self, predicate: str) -> list[DataFrame]:
        return [self._kept.where(predicate)] if self._kept and predicate != sql.NOTHING else []

    def occurrences(self, targets: Collection[str]) -> DataFrame:
        """All that the store will hold of these targets."""
        wanted = sql.is_in("target", targets)
        frames = [frame.where(wanted) for frame in self.fresh] + self.stored(wanted)
        return union(frames or [frame_of(OCCURRENCES.empty_table())])

    def write_occurrences(self) -> None:
        rows = self.fresh + ([self._renewed] if self._renewed else [])
        if rows or self.replaced:
            outdated = sql.is_in("target", self.plan.reanalyse if self._renewed else ())
            replaced = sql.any_of(sql.is_in("source", self.replaced), outdated)
            write_occurrences(self._store, union(rows or [self.occurrences(())]), replace=replaced)

    def write_rejects(self) -> None:
        skipped = [
            {"source": one.source, "reason": one.why_skipped}
            for one in self.plan.read
            if one.format == SKIPPED
        ]
        rejected = self.extraction.rejects if self.extraction and self.extraction.rejected else None
        if rejected or skipped or self.replaced or not self._store.exists("rejects"):
            rows = frame_of(pa.Table.from_pylist(skipped, REJECTS))
            rows = rows.unionByName(rejected) if rejected else rows
            self._store.write("rejects", rows, replace=sql.is_in("source", self.replaced))


def _check_schemes(shards: Sequence[Shard], analyses: set[Analysis]) -> None:
    for shard in {shard.format: shard for shard in shards if shard.format != SKIPPED}.values():
        for analysis in analyses:
            analysis.check_scheme(SCHEMES.get(shard.format), shown(shard.path))


def _missing_note(missing: Mapping[str, list[str]]) -> str:
    targets = sorted({target for targets in missing.values() for target in targets})
    return (
        f"The labels of {list_some(targets)} are incomplete: their forms were never searched for "
        f"in shards that are now missing: {list_some([shown(from_uri(one)) for one in missing])}. "
        "Restore these shards and run `wsd label`, or remove them with `wsd forget`."
    )
