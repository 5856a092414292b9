"""One run that changes a store: read shards, take new models, relabel, and commit it all safely."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime

from wsd.core.config import Target
from wsd.intake.intake import Intake
from wsd.intake.relabelling import LabelsHere, LabelsOnSpark, summaries
from wsd.model.stored import rule_table
from wsd.readers.corpus.listing import Corpus
from wsd.spark import sql
from wsd.spark.progress import progress
from wsd.store import tables
from wsd.store.delta import Write
from wsd.store.drift import flag_shifts
from wsd.store.ledger import ledger_rows, read_ledger
from wsd.store.models import trained_versions, version_rows
from wsd.store.runs import RunRecord, read_runs
from wsd.store.store import Store
from wsd.store.versions import Versions
from wsd.store.writer import Changes, Note, Writer
from wsd.system.session import INTERPRETED, session_settings
from wsd.text.analysis import Analysis
from wsd.text.forms import Form, forms_of

_RULES_PER_COMMIT = 250_000  # the JVM holds several copies of what the driver hands it


@contextmanager
def open_run(store: Store, command: str, *, needs_model: bool = True) -> Iterator["Run"]:
    if needs_model:
        trained_versions(store)
    with store.locked() as check_lock, ExitStack() as caches:
        yield Run(Writer(store, check_lock), command, caches)


class Run:
    """Call `read`, then change `versions` if there are new models, then `commit`."""

    def __init__(self, writer: Writer, command: str, caches: ExitStack) -> None:
        self.writer, self.store, self._caches = writer, writer.store, caches
        self.versions = Versions(self.store)
        self.record = RunRecord(uuid.uuid4().hex[:12], command, datetime.now(UTC))
        self._notes = list(writer.unfinished.values())
        self._doubted = {shard.source: shard for note in self._notes for shard in note.shards}
        self.ledger = read_ledger(self.store) | self._doubted
        self._intake: Intake | None = None

    def warn(self, warning: str) -> None:
        self.record.warnings.append(warning)

    def read(
        self, corpus: Corpus | None = None, to_learn: Sequence[tuple[Target, Analysis]] = ()
    ) -> Intake:
        """Read what is new, for the active models and for the targets about to be learned."""
        outlines = [version.outline for version in self.versions.active.values()]
        forms: dict[str, frozenset[Form]] = {}
        analyses = {}
        # The old forms are searched for too, since the new model may not be promoted.
        for target, analysis in [*((one.target, one.analysis) for one in outlines), *to_learn]:
            forms[target.name] = forms_of(target).union(forms.get(target.name, ()))
            analyses[target.name] = analysis
        with self.record.timed("read"):
            intake = Intake(self.store, self.ledger, corpus or Corpus(), forms, analyses)
            self._intake = self._caches.enter_context(closing(intake))
            if intake.plan.read and intake.is_small:
                self._caches.enter_context(session_settings(INTERPRETED))
            # A model that lacks a shard for a wrong option would be wrong until the next training.
            intake.read(is_strict=bool(to_learn))
        return intake

    def roll_back(self, targets: Sequence[str]) -> None:
        """A rollback that was interrupted after its switch is finished, not repeated."""
        active = {name: one.model_version for name, one in self.versions.active.items()}
        switched = {
            name
            for note in self._notes
            if note.command == "rollback" and note.versions.items() <= active.items()
            for name in note.versions
        }
        if not (switched and switched >= set(targets)):
            self.versions.roll_back([name for name in targets if name not in switched])

    def commit(self) -> RunRecord:
        intake, active = self._intake or self.read(), self.versions.active
        intake.report_to(self.record)
        targets = {target for note in self._notes for target in note.versions}
        targets = (targets | self.versions.newly_active | intake.plan.reanalyse) & set(active)
        with self.record.timed("label"):
            writes = [*intake.writes(), *self._model_writes(), *self._label_writes(intake, targets)]
        if intake.ledger != self.ledger or self._doubted:
            writes.append(Write(tables.SHARDS, ledger_rows(intake.ledger.values()), sql.EVERYTHING))
        shards = self._doubted | {shard.source: shard for shard in intake.touched}
        numbers = {name: active[name].model_version for name in targets}
        note = Note(self.record.command, list(shards.values()), numbers)
        with progress("Writing the tables"):
            with self.record.timed("write"):
                rows = max(self.record.labels, intake.rows_to_write)
                writes = [write.fetched_if_few(self.store, rows) for write in writes]
            self.writer.commit(Changes(writes, note, self.record), list(self.writer.unfinished))
        self.ledger = intake.ledger
        return self.record

    def _model_writes(self) -> Iterator[Write]:
        # An interrupted run may have left rules under the number that is now given out again.
        orphans = f"model_version >= {self.versions.next_number}" if self._notes else sql.NOTHING
        rules = rule_table(self.versions.added.values())
        for start in range(0, max(len(rules), 1), _RULES_PER_COMMIT):
            part = rules[start : start + _RULES_PER_COMMIT]
            yield Write(tables.RULES, part, sql.NOTHING if start else orphans)
        if self.versions.changed:
            yield Write(tables.MODELS, version_rows(self.versions.all), sql.EVERYTHING)

    def _label_writes(self, intake: Intake, targets: set[str]) -> list[Write]:
        """The labels of what was read, and those of the stored rows of these targets again."""
        sources = sql.is_in("source", {*self._doubted, *intake.shrunk})
        redone = sql.any_of(sql.is_in("target", targets), sources)
        outdated = sql.any_of(redone, sql.is_in("source", intake.replaced))
        outdated = sql.EVERYTHING if targets == set(self.versions.active) else outdated
        if not (intake.fresh or intake.has_stored(redone)):
            return [Write(tables.LABELS, [], outdated)]
        models = self.versions.load(self.versions.active.values())
        labels: LabelsHere | LabelsOnSpark
        # Only Spark looks up an encoder's stored vectors.
        few = None if any(one.head for one in models.values()) else intake.stored_here(redone)
        if few is None:
            labels = LabelsOnSpark(self.store, intake, redone, models)
            self._caches.callback(labels.close)
        else:
            labels = LabelsHere(intake, few, models)
        self.record.targets = summaries(labels.tallies(), models)
        self.record.labels = sum(summary.labels for summary in self.record.targets)
        flag_shifts(self.record.targets, read_runs(self.store))
        return labels.writes(outdated)
