"""A run's occurrences: those newly read from shards, and the stored ones that still hold."""

import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from wsd.core.wording import list_some
from wsd.intake.carried import check_carried_names
from wsd.intake.inheritance import with_inherited_options
from wsd.intake.plan import after_reanalysis, make_plan
from wsd.intake.reading import Reading
from wsd.readers.corpus.listing import SMALL_BYTES, Corpus
from wsd.readers.corpus.shards import SCHEMES, SKIPPED, Search, Shard
from wsd.spark import sql
from wsd.spark.extract import Extraction, analysed
from wsd.spark.frames import cached, carried_values, frame_of, release, union
from wsd.store import tables
from wsd.store.delta import Write, require_delta, require_writer
from wsd.store.runs import RunRecord
from wsd.store.store import Store
from wsd.system.files import from_uri, shown
from wsd.text.analysis import Analysis
from wsd.text.forms import Form
from wsd.text.occurrences import OCCURRENCES, TEXT_ORDER

logger = logging.getLogger(__name__)

_FEW_OCCURRENCES = 200_000


class Intake:
    """Call `read` first. Nothing is written here."""

    def __init__(
        self,
        store: Store,
        ledger: Mapping[str, Shard],
        corpus: Corpus,
        forms: Mapping[str, frozenset[Form]],
        analyses: Mapping[str, Analysis],
    ) -> None:
        self._store, self._known = store, ledger
        self._analyses = ahead = {name: one.ahead for name, one in analyses.items()}
        self._stored = cache(partial(stored_occurrences, store))  # opening it takes a second
        self._wanted = frozenset(Search(name, forms[name], ahead[name].key) for name in forms)
        listed = with_inherited_options(corpus, ledger)
        self._listed = [one.shard for one in listed]
        self._fallbacks = {one.shard.source: one.fallback for one in listed if one.fallback}
        corpus.report_skipped(self._listed)
        check_carried_names(self._listed)
        self.plan = make_plan(ledger, self._listed, self._wanted)
        _check_schemes([*ledger.values(), *self.plan.read], set(analyses.values()))
        self.extraction = Extraction(forms, analyses, corpus.max_rejects)
        self._caches: list[DataFrame] = []

    def read(self, *, is_strict: bool) -> None:
        plan, ledger = self.plan, self._known
        self._log_rereading()
        if plan.read or plan.reanalyse:
            require_writer(self._store)  # before any long work
        self.reading = Reading(self.extraction, ledger, plan, self._wanted, self._stored)
        self.reading.read(self._fallbacks, is_strict=is_strict)
        self.reading.follow_moves()
        moved = self.reading.moves.remaining
        missing = {source: one for source, one in plan.missing.items() if moved.get(source) != 0}
        self._warnings = self.reading.warnings + ([_missing_note(missing)] if missing else [])
        self.replaced = set(self.reading.shards) & set(ledger) - set(self.reading.grown)
        self.replaced |= {*moved, *(one.source for one in plan.gone if one.format == SKIPPED)}
        reanalysed = after_reanalysis(ledger, {t: self._analyses[t].key for t in plan.reanalyse})
        self.ledger = self.reading.ledger_after(reanalysed, self._listed)

    def close(self) -> None:
        release(*self._caches)
        self.extraction.close()

    def _log_rereading(self) -> None:
        sources = {shard.source for shard in self._listed}
        if again := [str(shard) for shard in self.plan.read if shard.source not in sources]:
            logger.info("Reading earlier shards again, for forms they lack: %s", list_some(again))

    @cached_property
    def _kept(self) -> DataFrame:
        """The stored rows that stay, with the analysis that they should have."""
        kept = self._stored().where(f"NOT ({sql.is_in('source', self.replaced)})")
        if left := self.reading.moves.rows:
            kept = kept.unionByName(left)
        if not self.plan.reanalyse:
            return kept
        stale = {name: self._analyses[name] for name in self.plan.reanalyse}
        outdated = sql.is_in("target", stale)
        logger.info("Analysing the stored windows of %s again", list_some(sorted(stale)))
        self._caches.append(cached(analysed(kept.where(outdated), stale)))
        return kept.where(f"NOT ({outdated})").unionByName(self._caches[-1])

    @property
    def is_small(self) -> bool:
        """Whether there is little to read, and little is stored."""
        stored = sum(shard.occurrences for shard in self._known.values())
        return stored <= _FEW_OCCURRENCES and sum(s.size for s in self.plan.read) <= SMALL_BYTES

    @property
    def rows(self) -> int:
        return sum(shard.occurrences for shard in self.ledger.values())

    @property
    def rows_to_write(self) -> int:
        """To `occurrences` and `rejects`, if no stored row is replaced."""
        return self.extraction.found.total() + self.extraction.rejected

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
        read = [
            replace(one, stamp=None, searches=frozenset()) for one in self.reading.shards.values()
        ]
        moved = self.replaced - set(self.reading.shards)
        return [*read, *(replace(self._known[source], stamp=None, gone=False) for source in moved)]

    @property
    def carried(self) -> list[str]:
        return sorted({name for one in self.ledger.values() for name in one.options.carried})

    def stored_here(self, predicate: str) -> pa.Table | None:
        """These stored rows, if they are few and no other row of the store changes."""
        if self.extraction.reports or self.replaced or self.plan.reanalyse:
            return None
        return few_occurrences(self._store, self.rows, predicate)

    def has_stored(self, predicate: str) -> bool:
        return predicate != sql.NOTHING and bool(self.shrunk or set(self._known) - self.replaced)

    def stored(self, predicate: str) -> list[DataFrame]:
        return [self._kept.where(predicate)] if self.has_stored(predicate) else []

    def occurrences(self, targets: Collection[str]) -> DataFrame:
        """All that the store will hold of these targets."""
        wanted = sql.is_in("target", targets)
        frames = [frame.where(wanted) for frame in self.fresh] + self.stored(wanted)
        return union(frames or [frame_of(OCCURRENCES.empty_table())])

    def writes(self) -> Iterator[Write]:
        """The changes to `occurrences` and `rejects`."""
        replaced, outdated = (
            sql.is_in("source", self.replaced),
            sql.is_in("target", self.plan.reanalyse),
        )
        rows = self.fresh + self.stored(sql.any_of(outdated, sql.is_in("source", self.shrunk)))
        if rows or self.replaced:
            stored = union(rows).withColumn("carried", carried_values()) if rows else None
            yield Write(tables.OCCURRENCES, stored or [], sql.any_of(replaced, outdated))
        skipped = [{"source": s.source, "reason": s.why_skipped} for s in self.reading.skipped]
        rejects = pa.Table.from_pylist(skipped, tables.REJECTS.schema)
        if self.extraction.rejected:
            rejects = frame_of(rejects).unionByName(self.extraction.rejects)
        skipped_sources = {shard.source for shard in self.reading.skipped}
        yield Write(tables.REJECTS, rejects, sql.is_in("source", self.replaced | skipped_sources))

    def report_to(self, record: RunRecord) -> None:
        record.shards_read, record.shards_unchanged = (
            len(self.reading.readable),
            self.plan.unchanged,
        )
        record.shards_waiting = len(self.reading.waiting)
        record.shards_moved = len(self.reading.moves.remaining)
        record.shards_gone = sum(one.gone and one.occurrences > 0 for one in self.ledger.values())
        record.documents = self.extraction.documents
        record.rejects = len(self.reading.skipped) + self.extraction.rejected
        record.warnings += self._warnings


def few_occurrences(store: Store, total: int, predicate: str) -> pa.Table | None:
    """In order, in memory; or None if the store has so many in `total` that Spark is quicker."""
    if total > _FEW_OCCURRENCES or not store.queries_here(total):
        return None
    return store.read(tables.OCCURRENCES, predicate).sort_by([(n, "ascending") for n in TEXT_ORDER])


def stored_occurrences(store: Store) -> DataFrame:
    """The table keeps carried values as a map, for those who query it. Python gets JSON."""
    if not store.exists(tables.OCCURRENCES):
        return frame_of(OCCURRENCES.empty_table())
    require_delta()
    rows = store.frame(tables.OCCURRENCES).withColumn("carried", F.to_json("carried"))
    for name in set(OCCURRENCES.names) - set(rows.columns):  # format 1 lacks some
        rows = rows.withColumn(name, F.lit(None).cast("string"))
    return rows.select(*OCCURRENCES.names)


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
