"""From shards to occurrences, with a report on each shard."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from wsd.core.wording import MOST_LISTED, counted
from wsd.readers.corpus.shards import SKIPPED, Shard
from wsd.readers.files.compression import DAMAGED
from wsd.readers.mistakes import Mistakes
from wsd.readers.options import MAX_REJECTS
from wsd.spark import sql
from wsd.spark.frames import by_document, cached, frame_of, release, spark_schema, union
from wsd.spark.pipelines import require_pipelines
from wsd.spark.reports import Report
from wsd.spark.scans.choice import scans
from wsd.spark.scans.sharing import refuse_if_unseen
from wsd.spark.search import FOUND, RowMaker, ShardSearch, analyse_each, find_rows
from wsd.system.compat import UNREADABLE_FILE
from wsd.system.files import from_uri, shown
from wsd.system.session import session_settings
from wsd.text.analysis import Analysis
from wsd.text.forms import Form
from wsd.text.occurrences import OCCURRENCES

logger = logging.getLogger(__name__)

_RECORDS_TO_JUDGE_A_SHARD = 20


class Extraction:
    """The occurrences in the shards that have been read, cached until `close`."""

    def __init__(
        self,
        forms: Mapping[str, frozenset[Form]],
        analyses: Mapping[str, Analysis],
        max_rejects: float = MAX_REJECTS,
        make_rows: RowMaker = find_rows,
    ) -> None:
        self._forms, self._analyses, self._make_rows = forms, analyses, make_rows
        self._surface = {name: Analysis(one.language) for name, one in analyses.items()}
        self._max_rejects = max_rejects
        self._parts: list[DataFrame] = []
        self._caches: list[DataFrame] = []
        self._analysed: DataFrame | None = None
        self.reports: dict[str, Report] = {}  # by source

    def close(self) -> None:
        release(*self._caches)

    def read(self, shards: Sequence[Shard], added_since: Mapping[str, list[str]] = {}) -> None:
        """A shard that was read before is read again, and only this reading counts."""
        self.drop([shard.source for shard in shards if shard.source in self.reports])
        pending = {shard.source: shard for shard in shards if shard.format != SKIPPED}
        self.reports |= dict.fromkeys(pending, Report())
        while pending:
            try:
                self._scan(pending, added_since)
                break
            except Exception as error:
                # Where Spark's own reader fails on a file, the other shards are read without it.
                found = UNREADABLE_FILE.search(str(error))
                file = f"{from_uri(found[1])}/" if found else ""
                culprit = next((s for s in pending.values() if file.startswith(f"{s.path}/")), None)
                if not culprit:
                    raise
                refuse_if_unseen(culprit, file[:-1], error)
                del pending[culprit.source]
                self.reports[culprit.source] = Report(failure=DAMAGED, is_cut_short=True)

    def _scan(self, pending: dict[str, Shard], added_since: Mapping[str, list[str]]) -> None:
        forgotten = {source: one.forgotten for source, one in pending.items() if one.forgotten}
        for scan in scans(list(pending.values()), dict(added_since)):
            search = ShardSearch(
                scan.pieces, scan.options, self._forms, self._surface, forgotten, self._make_rows
            )
            with session_settings(scan.settings):
                found = cached(scan.frame.mapInArrow(search.run, spark_schema(FOUND)))
                self._caches.append(found)
                reports = _reports(found)
            self._parts.append(found)
            for source, report in reports.items():
                self.reports[source] = self._judged(report)
                del pending[source]

    def _judged(self, report: Report) -> Report:
        records = report.read + report.rejected
        is_broken = records >= _RECORDS_TO_JUDGE_A_SHARD and self._is_above_limit([report])
        if is_broken and not report.failure:
            return report._replace(failure=report.broken(self._max_rejects), is_cut_short=False)
        return report

    def _is_above_limit(self, reports: Collection[Report]) -> bool:
        records = sum(report.read + report.rejected for report in reports)
        return sum(report.rejected for report in reports) > self._max_rejects * records

    def failures(self) -> dict[str, Report]:
        """If too much of the rest is broken, every shard with a broken record counts as failed."""
        sound = [report for report in self.reports.values() if not report.failure]
        too_many = self._is_above_limit(sound)
        return {
            source: report._replace(failure=report.failure or report.broken(self._max_rejects))
            for source, report in sorted(self.reports.items())
            if report.failure or (too_many and report.rejected)
        }

    def drop(self, sources: Collection[str]) -> None:
        """Go on as if these shards had not been read."""
        if sources:
            others = f"NOT ({sql.is_in('source', sources)})"
            self._parts = [part.where(others) for part in self._parts]
            self.reports = {key: one for key, one in self.reports.items() if key not in sources}

    @property
    def found(self) -> Counter[str]:
        """Occurrences per source."""
        return Counter({source: report.found for source, report in self.reports.items()})

    @property
    def documents(self) -> int:
        return sum(report.read for report in self.reports.values())

    @property
    def rejected(self) -> int:
        return sum(report.rejected for report in self.reports.values())

    @property
    def tokenized(self) -> DataFrame:
        """The occurrences before any parse, with each document's rows together."""
        rows = union(self._parts or [frame_of(FOUND.empty_table())])
        return rows.where("target IS NOT NULL").select(*OCCURRENCES.names)

    @property
    def occurrences(self) -> DataFrame:
        """With each target's own analysis. Ask for them only when all reading is done."""
        if self._surface == self._analyses:
            return self.tokenized
        if self._analysed is None:
            # Parsing is slow enough to be worth spreading evenly, however the shards are cut.
            spread = by_document(self.tokenized, self.found.total() * 10)
            ahead = {name: one.ahead for name, one in self._analyses.items()}
            self._analysed = cached(spread if ahead == self._surface else analysed(spread, ahead))
            self._caches.append(self._analysed)
        return self._analysed

    @property
    def rejects(self) -> DataFrame:
        rejects = union(self._parts).where("reject IS NOT NULL")
        return rejects.select("source", "position", F.col("reject").alias("reason"))

    def warnings(self) -> list[str]:
        repeating = self._with_repeated_ids()
        clashes = id_clashes(self.tokenized, repeating) if repeating else []
        return [*([self._commonest_reject()] if self.rejected else []), *clashes]

    def _with_repeated_ids(self) -> list[str]:
        ids = {source: one.ids for source, one in self.reports.items() if one.ids is not None}
        if split := self.reports.keys() - ids.keys():  # no task has seen all of their ids
            rows = self.tokenized.where(sql.is_in("source", split)).groupBy("source")
            ids |= {row[0]: row[1] for row in rows.agg(F.count_distinct("doc_id")).collect()}
        return [source for source, one in self.reports.items() if one.with_hits > ids[source]]

    def _commonest_reject(self) -> str:
        # Reasons are of one kind if they differ only in their numbers and in what they quote.
        kind = F.regexp_replace("reason", r"""\d+|'.*'|".*"|: .*""", "")
        first = F.min(F.struct("source", "position", "reason")).alias("first")
        kinds = self.rejects.groupBy(kind).agg(F.count("*").alias("count"), first)
        [(_, count, (source, position, reason))] = kinds.sort(F.desc("count"), "first").take(1)
        return (
            f"{counted(self.rejected, 'record')} could not be read. The commonest reason "
            f"({count:,}), as in {shown(from_uri(source))} at position {position}: {reason}."
        )


def extract(
    shards: Sequence[Shard],
    forms: Mapping[str, frozenset[Form]],
    analyses: Mapping[str, Analysis],
    max_rejects: float = MAX_REJECTS,
    make_rows: RowMaker = find_rows,
) -> Extraction:
    """Read all of the shards. Raises `InputError` if one is unreadable or too much is broken."""
    extraction = Extraction(forms, analyses, max_rejects, make_rows)
    extraction.read(shards)
    refuse(extraction.failures())
    for warning in extraction.warnings():
        logger.warning("! %s", warning)
    return extraction


def refuse(failures: Mapping[str, Report]) -> None:
    mistakes = Mistakes()
    for source, report in failures.items():
        mistakes.add(shown(from_uri(source)), report.failure or "")
    mistakes.raise_if_any("the corpus")


def analysed(occurrences: DataFrame, analyses: Mapping[str, Analysis]) -> DataFrame:
    """Redo missing or stale analyses from the stored windows."""
    require_pipelines(analyses.values())

    def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            yield from analyse_each(pa.table(batch), analyses).to_batches()

    return occurrences.mapInArrow(run, occurrences.schema)


def id_clashes(occurrences: DataFrame, sources: Collection[str]) -> list[str]:
    """A warning for each of these shards in which several documents have one id."""
    ids = occurrences.where(sql.is_in("source", sources)).groupBy("source", "doc_id")
    # Copies of a row of a Delta table have the same position too, but show as repeated spans.
    has_copies = F.count("*") > F.count_distinct("target", "start_char", "end_char")
    clashes = ids.agg((has_copies | (F.count_distinct("position", "text_hash") > 1)).alias("clash"))
    per_shard = clashes.where("clash").groupBy("source").agg(F.count("*"), F.min("doc_id"))
    return [
        f'{shown(from_uri(source))}: several documents have the id "{doc_id}"'
        + f", and so it is with {counted(count - 1, 'more id')}" * (count > 1)
        + ". All are labelled, but `source` and `doc_id` do not tell them apart. Give each record "
        "an id of its own, or name another column with --id-column."
        for source, count, doc_id in per_shard.sort("source").take(MOST_LISTED)
    ]


def _reports(found: DataFrame) -> dict[str, Report]:
    pieces = defaultdict(list)
    for source, text in found.where("report IS NOT NULL").select("source", "report").collect():
        pieces[source].append(text)
    return {source: Report.of_pieces(texts) for source, texts in pieces.items()}
