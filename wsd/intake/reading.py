"""Read a run's shards, and work out which must wait, which have moved, and the new ledger."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from pyspark.sql import DataFrame

from wsd.core.wording import MOST_LISTED, counted, list_some
from wsd.intake.inheritance import with_marks_of
from wsd.intake.plan import Plan
from wsd.intake.succession import empty_and_moved, follow_documents, same_but_for_compression
from wsd.readers.corpus.shards import SKIPPED, Searches, Shard
from wsd.spark import sql
from wsd.spark.extract import Extraction, id_clashes, refuse
from wsd.spark.growth import files_already_read
from wsd.spark.moves import Moves, text_marks
from wsd.spark.progress import progress
from wsd.spark.reports import Report


class Reading:
    """Call `read`, then `follow_moves`. Nothing is written."""

    def __init__(
        self,
        extraction: Extraction,
        ledger: Mapping[str, Shard],
        plan: Plan,
        wanted: Searches,
        stored: Callable[[], DataFrame],
    ) -> None:
        self.extraction, self._ledger, self._plan = extraction, ledger, plan
        self._wanted, self._stored = wanted, stored
        self.shards = {shard.source: shard for shard in plan.read}  # without those that wait
        self.waiting: dict[str, Shard] = {}
        self.grown: dict[str, list[str]] = {}  # Delta tables, with their files that are known
        self.moves = Moves()
        self.warnings: list[str] = []
        new = [
            one for one in self.readable if one.source not in ledger or not ledger[one.source].stamp
        ]
        self._renamed = same_but_for_compression(plan.gone, new)

    @property
    def readable(self) -> list[Shard]:
        return [shard for shard in self.shards.values() if shard.format != SKIPPED]

    def read(self, fallbacks: Mapping[str, Shard], *, is_strict: bool) -> None:
        """If it `is_strict`, only a shard that is cut short may wait."""
        for source, earlier in self._renamed.items():
            self.shards[source] = with_marks_of(earlier, self.shards[source])
        if not self.readable:
            return
        self.grown = files_already_read(self.readable, self._ledger, self._wanted)
        with progress(f"Reading {counted(len(self.readable), 'shard')}"):
            self.extraction.read(self.readable, self.grown)
            self._try_fallbacks(fallbacks)
        failures = self._failures()
        if failures and self._must_stop(failures, is_strict):
            refuse(failures)
        self._let_wait(failures)

    def _must_stop(self, failures: Mapping[str, Report], is_strict: bool) -> bool:
        all_failed = len(failures) == len(self.readable)
        nothing_is_sound = all_failed and not self._plan.unchanged
        if all(report.is_cut_short for report in failures.values()):
            return is_strict and nothing_is_sound
        is_wrong_option = all_failed and any(map(self._has_new_options, self.readable))
        return is_strict or nothing_is_sound or is_wrong_option

    def _try_fallbacks(self, fallbacks: Mapping[str, Shard]) -> None:
        failures = self.extraction.failures()
        unfit = [one for one in fallbacks if one in failures and not failures[one].is_cut_short]
        if again := [fallbacks[one] for one in unfit if fallbacks[one].format != SKIPPED]:
            self._read_again(again)
            failures = self.extraction.failures()
            if read := [str(shard) for shard in again if shard.source not in failures]:
                self.warnings.append(
                    f"The reading options of the other shards do not fit {list_some(read)}. "
                    "These were read with the given options alone."
                )

    def _read_again(self, shards: Sequence[Shard]) -> None:
        self.shards |= {shard.source: shard for shard in shards}
        self.grown = {key: one for key, one in self.grown.items() if self.shards[key] not in shards}
        self.extraction.read(shards)

    def _has_new_options(self, shard: Shard) -> bool:
        return shard.source in self._ledger and self._ledger[shard.source].options != shard.options

    def _failures(self) -> dict[str, Report]:
        """A known shard in which every record is now broken fails too, and so keeps its rows."""
        failures = self.extraction.failures()
        for source, report in self.extraction.reports.items():
            known = self._ledger.get(source) or self._renamed.get(source)
            if known and known.occurrences and report.rejected and not report.read:
                failure = f"no record can be read. The first, at position {report.first_reject}"
                failures.setdefault(source, report._replace(failure=failure))
        return failures

    def _let_wait(self, failures: Mapping[str, Report]) -> None:
        self.extraction.drop(failures)
        for source, report in failures.items():
            self.waiting[source] = shard = self.shards.pop(source)
            self.grown.pop(source, None)
            if len(self.waiting) <= MOST_LISTED:
                self.warnings.append(f"{shard} waits for the next run: {report.failure}")

    def follow_moves(self) -> None:
        new = [shard for shard in self.readable if shard.source not in self._ledger]
        emptied = [one.source for key, one in self._renamed.items() if key in self.shards]
        emptied += empty_and_moved(self._plan.gone, [*new, *self.skipped])
        emptied += self._emptied_by_an_interrupted_run()
        gone = [shard for shard in self._plan.gone if shard.source not in emptied]
        if self._ledger:
            rows = self._stored, lambda: self.extraction.tokenized
            self.moves = follow_documents(*rows, self._ledger, gone, self.readable)
        self.moves = self.moves._replace(
            remaining={**self.moves.remaining, **dict.fromkeys(emptied, 0)}
        )
        heirs: dict[str, Shard] = {}
        for source, successors in self.moves.heirs.items():
            for heir in successors & set(self.shards):
                heirs[heir] = with_marks_of(
                    self._ledger[source], heirs.get(heir, self.shards[heir])
                )
        if again := [shard for source, shard in heirs.items() if shard != self.shards[source]]:
            self._read_again(again)
            refuse({key: one for key, one in self.extraction.reports.items() if one.failure})
        self._mark_edited_texts()
        self.warnings += self.extraction.warnings() + self._clashes_with_stored() + self._gone()

    def _emptied_by_an_interrupted_run(self) -> set[str]:
        doubted = {shard.source for shard in self._plan.gone if not (shard.stamp or shard.gone)}
        if doubted:
            rows = self._stored().where(sql.is_in("source", doubted))
            doubted -= {source for (source,) in rows.select("source").distinct().collect()}
        return doubted

    @property
    def skipped(self) -> list[Shard]:
        return [shard for shard in self.shards.values() if shard.format == SKIPPED]

    def _mark_edited_texts(self) -> None:
        """A forgotten document that was known by its id is now also known by its new text."""
        for source, report in self.extraction.reports.items():
            if hashes := report.forgotten_texts:
                marks = text_marks(self.extraction.tokenized, source, hashes)
                shard = self.shards[source]
                self.shards[source] = replace(shard, forgotten=shard.forgotten | marks)

    def _clashes_with_stored(self) -> list[str]:
        if not self.grown:
            return []
        fresh, key = self.extraction.tokenized, ["source", "doc_id"]
        same_ids = (
            self._stored().where(sql.is_in("source", self.grown)).join(fresh, key, "left_semi")
        )
        both = same_ids.unionByName(fresh.join(same_ids, key, "left_semi"))
        return id_clashes(both, self.grown)

    def _gone(self) -> list[str]:
        """A warning of deleted shards. Each is named once, in the first run that misses it."""
        left = self.moves.remaining
        deleted = [
            str(shard)
            for shard in self._plan.gone
            if left.get(shard.source, shard.occurrences and not shard.gone)
        ]
        return [
            f"Gone from the corpus: {list_some(deleted)}. The labels are kept, but for those of "
            "documents that are now in other shards. `wsd forget --shard` removes them."
        ] * bool(deleted)

    def ledger_after(
        self, ledger: Mapping[str, Shard], listed: Sequence[Shard]
    ) -> dict[str, Shard]:
        after = dict(ledger)
        for shard in listed:
            if (known := after.get(shard.source)) and (known.gone or not known.corpus):
                after[shard.source] = replace(known, gone=False, corpus=shard.corpus)
        for source in (shard.source for shard in self._plan.gone):
            left = self.moves.remaining.get(source, after[source].occurrences)
            after[source] = replace(after[source], gone=True, occurrences=left)
            if self.moves.remaining.get(source) == 0 or after[source].format == SKIPPED:
                del after[source]
        for source, shard in self.waiting.items():
            if self._has_new_options(shard):  # it gets them when it can be read
                after[source] = replace(after[source], options=shard.options, stamp=None)
        found = self.extraction.found
        for source, shard in self.shards.items():
            rows = found[source] + (ledger[source].occurrences if source in self.grown else 0)
            after[source] = replace(shard, searches=self._wanted, occurrences=rows)
        return after
