"""A run's occurrences: those newly read from shards, and the stored ones that still hold."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import pyarrow as pa
from pyspark.sql import DataFrame

from wsd import sql
from wsd.files import from_uri, shown
from wsd.listing import Corpus
from wsd.shards import SCHEMES, SKIPPED, Search, Shard
from wsd.spark.extract import Extraction, analysed
from wsd.spark.frames import cached, frame_of, union
from wsd.store.occurrences import read_occurrences, write_occurrences
from wsd.store.tables import Store
from wsd.text.analysis import Analysis
from wsd.text.forms import Form
from wsd.text.occurrences import OCCURRENCES
from wsd.wording import list_some
from wsd.workflow.carried import check_carried_names
from wsd.workflow.inheritance import with_inherited_options
from wsd.workflow.plan import after_reanalysis, make_plan
from wsd.workflow.reading import Reading

logger = logging.getLogger(__name__)

REJECTS = pa.schema({"source": pa.string(), "position": pa.int64(), "reason": pa.string()})


class Intake:
    """Call `read` first. Nothing is written until `write_occurrences`."""

    def __init__(
        self,
        store: Store,
        ledger: Mapping[str, Shard],
        corpus: Corpus,
        forms: Mapping[str, frozenset[Form]],
        analyses: Mapping[str, Analysis],
        max_rejects: float,
    ) -> None:
        self._store, self._known, self._analyses = store, ledger, analyses
        self._wanted = {name: Search(forms[name], analyses[name].key) for name in forms}
        listed = with_inherited_options(corpus, ledger)
        self._listed = [one.shard for one in listed]
        self._fallbacks = {one.shard.source: one.fallback for one in listed if one.fallback}
        corpus.report_skipped(self._listed)
        check_carried_names(self._listed)
        self.plan = make_plan(ledger, self._listed, self._wanted)
        _check_schemes([*ledger.values(), *self.plan.read], set(analyses.values()))
        self.extraction = Extraction(forms, analyses, max_rejects)
        self._renewed: DataFrame | None = None

    def read(self, *, is_strict: bool) -> None:
        plan, ledger = self.plan, self._known
        self._log_rereading()
        stored = read_occurrences(self._store) if self._store.exists("occurrences") else None
        self.reading = Reading(self.extraction, ledger, plan, self._wanted, stored)
        self.reading.read(self._fallbacks, is_strict=is_strict)
        self.reading.follow_moves()
        moved = self.reading.moves.remaining
        missing = {source: one for source, one in plan.missing.items() if moved.get(source) != 0}
        self.warnings = self.reading.warnings + ([_missing_note(missing)] if missing else [])
        self.replaced = set(self.reading.shards) & set(ledger) - set(self.reading.grown)
        self.replaced |= {*moved, *(one.source for one in plan.gone if one.format == SKIPPED)}
        reanalysed = after_reanalysis(ledger, self._wanted, plan.reanalyse)
        self.ledger = self.reading.ledger_after(reanalysed, self._listed)
        keeps_rows = stored and (self.shrunk or set(ledger) - self.replaced)
        self._kept = self._keep_stored(stored) if stored and keeps_rows else None

    def close(self) -> None:
        if self._renewed:
            self._renewed.unpersist()
        self.extraction.close()

    def _log_rereading(self) -> None:
        sources = {shard.source for shard in self._listed}
        if again := [str(shard) for shard in self.plan.read if shard.source not in sources]:
            logger.info("Reading earlier shards again, for forms they lack: %s", list_some(again))

    def _keep_stored(self, stored: DataFrame) -> DataFrame:
        """The stored rows that stay, with the analysis that they should have."""
        kept = stored.where(f"NOT ({sql.is_in('source', self.replaced)})")
        if left := self.reading.moves.rows:
            kept = kept.unionByName(left)
        if not self.plan.reanalyse:
            return kept
        stale = {name: self._analyses[name] for name in self.plan.reanalyse}
        outdated = sql.is_in("target", stale)
        logger.info("Analysing the stored windows of %s again", list_some(sorted(stale)))
        self._renewed = cached(analysed(kept.where(outdated), stale))
        return kept.where(f"NOT ({outdated})").unionByName(self._renewed)

    @property
    def rows(self) -> int:
        return sum(shard.occurrences for shard in self.ledger.values())

    @property
    def fresh(self) -> list[DataFrame]:
        return [self.extraction.occurrences] if self.extraction.reports else []

    @property
    def shrunk(self) -> list[str]:
        """The shards that have lost some of their rows to others, and keep the rest."""
        return [source for source, left in self.reading.moves.remaining.items() if left]

    @property
    def touched(self) -> list[Shard]:
        """The shards whose rows change, as a run that finishes this one's work must see them."""
        # With no stamp and no searches, a shard is read again.
        read = [replace(one, stamp=None, searches={}) for one in self.reading.shards.values()]
        moved = self.replaced - set(self.reading.shards)
        return [*read, *(replace(self._known[source], stamp=None, gone=False) for source in moved)]

    def stored(self, predicate: str) -> list[DataFrame]:
        if predicate == sql.NOTHING or self._kept is None:
            return []
        return [self._kept.where(predicate)]

    def occurrences(self, targets: Collection[str]) -> DataFrame:
        """All that the store will hold of these targets."""
        wanted = sql.is_in("target", targets)
        frames = [frame.where(wanted) for frame in self.fresh] + self.stored(wanted)
        return union(frames or [frame_of(OCCURRENCES.empty_table())])

    def write_occurrences(self) -> None:
        outdated = sql.is_in("target", self.plan.reanalyse)
        rows = self.fresh + self.stored(sql.any_of(outdated, sql.is_in("source", self.shrunk)))
        if rows or self.replaced:
            replaced = sql.any_of(sql.is_in("source", self.replaced), outdated)
            write_occurrences(self._store, union(rows or [self.occurrences(())]), replace=replaced)

    def write_rejects(self) -> None:
        skipped = [
            {"source": one.source, "reason": one.why_skipped} for one in self.reading.skipped
        ]
        rejected = self.extraction.rejected
        if rejected or skipped or self.replaced or not self._store.exists("rejects"):
            rows = frame_of(pa.Table.from_pylist(skipped, REJECTS))
            rows = rows.unionByName(self.extraction.rejects) if rejected else rows
            self._store.write("rejects", rows, replace=sql.is_in("source", self.replaced))


def _check_schemes(shards: Sequence[Shard], analyses: set[Analysis]) -> None:
    for shard in {shard.format: shard for shard in shards if shard.format != SKIPPED}.values():
        for analysis in analyses:
            analysis.check_scheme(SCHEMES.get(shard.format), str(shard))


def _missing_note(missing: Mapping[str, list[str]]) -> str:
    targets = sorted({target for targets in missing.values() for target in targets})
    return (
        f"The labels of {list_some(targets)} are incomplete: their forms were never searched for "
        f"in shards that are now missing: {list_some([shown(from_uri(one)) for one in missing])}. "
        "Restore these shards and run `wsd label`, or remove them with `wsd forget`."
    )
