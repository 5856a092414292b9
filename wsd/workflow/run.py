"""One run that changes a store: read shards, take new models, relabel, and commit it all safely."""

import logging
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from py4j.protocol import Py4JError

from wsd import sql
from wsd.config import Target
from wsd.errors import InputError
from wsd.labelling import LABELS
from wsd.listing import Corpus
from wsd.model import TargetModel, require_some_learned
from wsd.model_data import rule_table
from wsd.readers.options import MAX_REJECTS
from wsd.spark.frames import frame_of
from wsd.spark.hadoop import has_class
from wsd.spark.jars import delta_package
from wsd.spark.progress import progress
from wsd.spark.session import session_settings, spark_session
from wsd.store.catalog import Catalog
from wsd.store.drift import flag_shifts
from wsd.store.history import together
from wsd.store.ledger import read_ledger, write_ledger
from wsd.store.locks import Check, locked
from wsd.store.models import STORE_FORMAT
from wsd.store.removal import remove
from wsd.store.runs import RunRecord, read_runs
from wsd.store.safety import Note, Unfinished, committing
from wsd.store.tables import Store
from wsd.store.upgrade import upgrade
from wsd.text.analysis import Analysis
from wsd.text.forms import forms_of
from wsd.workflow.intake import Intake
from wsd.workflow.relabelling import NewLabels

logger = logging.getLogger(__name__)

_RULES_PER_COMMIT = 250_000  # the JVM holds several copies of what the driver hands it
_TABLE_DEFAULTS = "spark.databricks.delta.properties.defaults."


@contextmanager
def open_run(store: Store, command: str) -> Iterator["Run"]:
    with locked(store) as check_lock:
        run = Run(store, command, check_lock)
        try:
            yield run
        finally:
            with suppress(Py4JError):  # if Spark has died, the error that says why is on its way
                run.close()


class Run:
    """Call `read`, then `adopt` if there are new models, then `commit`. Only that writes."""

    def __init__(self, store: Store, command: str, check_lock: Check) -> None:
        self.store, self._check_lock = store, check_lock
        self.catalog = Catalog(store)  # first, since it refuses a newer format
        self._format = min(
            (one.store_format for one in self.catalog.versions), default=STORE_FORMAT
        )
        self.unfinished = Unfinished(store)
        if self.unfinished.notes:
            logger.info("An earlier run was interrupted; this one finishes its work")
            self._finish_removals()
        self.ledger = read_ledger(store) | self.unfinished.shards
        self.record = RunRecord(uuid.uuid4().hex[:12], command, datetime.now(UTC))
        self._intake: Intake | None = None
        self._labels: NewLabels | None = None

    def _finish_removals(self) -> None:
        for path, note in list(self.unfinished.notes.items()):
            if note.removal:
                with self.writing():
                    remove(self.store, note.removal)
                self.store.files.delete(path)
                del self.unfinished.notes[path]
                self.catalog = Catalog(self.store)

    def close(self) -> None:
        if self._labels:
            self._labels.close()
        if self._intake:
            self._intake.close()

    @contextmanager
    def timed(self, step: str) -> Iterator[None]:
        start = time.monotonic()
        yield
        self.record.timings[step] = round(time.monotonic() - start, 2)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Every change to the store is made inside this block."""
        require_delta()
        self._check_lock()
        # Table defaults such as column mapping would keep other programs from reading the store.
        settings: dict[str, object] = dict.fromkeys(
            key for key in spark_session().conf.getAll if key.startswith(_TABLE_DEFAULTS)
        )
        # A commit also adds rows, such as a new shard's, that are outside what it replaces.
        settings["spark.databricks.delta.replaceWhere.constraintCheck.enabled"] = False
        with session_settings(settings):
            if self._format < STORE_FORMAT:
                upgrade(self.store)
                self._format = STORE_FORMAT
            yield

    def warn(self, warning: str) -> None:
        self.record.warnings.append(warning)

    def read(
        self,
        corpus: Corpus | None = None,
        to_learn: Sequence[tuple[Target, Analysis]] = (),
        max_rejects: float = MAX_REJECTS,
    ) -> Intake:
        """Read what is new, for the active models and for the targets about to be learned."""
        outlines = [version.outline for version in self.catalog.active.values()]
        forms: dict = defaultdict(frozenset)
        analyses = {}
        # The old forms are searched for too, since the new model may not be promoted.
        for target, analysis in [*((one.target, one.analysis) for one in outlines), *to_learn]:
            forms[target.name] |= forms_of(target)
            analyses[target.name] = analysis
        require_delta()
        with self.timed("read"):
            self._intake = Intake(
                self.store, self.ledger, corpus or Corpus(), dict(forms), analyses, max_rejects
            )
            # A model that lacks a shard for a wrong option would be wrong until the next training.
            self._intake.read(is_strict=bool(to_learn))
        return self._intake

    def adopt(self, models: Mapping[str, TargetModel], *, held_back: Sequence[str] = ()) -> None:
        """Store the models as new versions, and promote those that are not `held_back`."""
        require_some_learned(models.values())
        active, promoted = self.catalog.active, []
        for name, model in models.items():
            if not model.learned and name in active and active[name].rules:
                self.warn(f"{name}: keeps its model of version {active[name].model_version}.")
                continue
            version = self.catalog.add(model)
            if name not in held_back:
                promoted.append(version)
        self.catalog.promote(promoted)

    def roll_back(self, targets: Sequence[str]) -> None:
        """A rollback that was interrupted after its switch is finished, not repeated."""
        active = {name: one.model_version for name, one in self.catalog.active.items()}
        switched = {
            name
            for note in self.unfinished.notes.values()
            if note.command == "rollback" and note.versions.items() <= active.items()
            for name in note.versions
        }
        if not (switched and switched >= set(targets)):
            self.catalog.roll_back([name for name in targets if name not in switched])

    def commit(self) -> RunRecord:
        intake = self._intake or self.read()
        self.record.warnings += intake.warnings
        active = self.catalog.active
        targets = (
            self.catalog.newly_active | intake.plan.reanalyse | self.unfinished.targets
        ) & set(active)
        sources = {*self.unfinished.shards, *intake.shrunk}
        redone = sql.any_of(sql.is_in("target", targets), sql.is_in("source", sources))
        with self.timed("label"):
            self._label(intake, redone)
        outdated = sql.any_of(redone, sql.is_in("source", intake.replaced))
        outdated = sql.EVERYTHING if targets == set(active) else outdated
        self._note_counts(intake)

        def write_models_then_labels() -> None:
            self._write_models()
            self._write_labels(intake, outdated)

        def write_bookkeeping() -> None:
            intake.write_rejects()
            if intake.ledger != self.ledger or self.unfinished.shards:
                write_ledger(self.store, intake.ledger)

        shards = [*self.unfinished.shards.values(), *intake.touched]
        shards = list({shard.source: shard for shard in shards}.values())
        versions = {name: active[name].model_version for name in targets}
        note = Note(self.record.command, shards, versions)
        with self.writing(), committing(self.store, note, self.unfinished.notes):
            with self.timed("write"), progress("Writing the tables"):
                together(intake.write_occurrences, write_models_then_labels, write_bookkeeping)
            self.write_record()
        self.ledger, self.unfinished = intake.ledger, Unfinished(self.store)
        return self.record

    def _label(self, intake: Intake, redone: str) -> None:
        stored = intake.stored(redone)
        if intake.fresh or stored:
            models = self.catalog.load(self.catalog.active.values())
            self._labels = NewLabels(self.store, intake, stored, models)
            self.record.targets = self._labels.summaries()
            flag_shifts(self.record.targets, read_runs(self.store))

    def _note_counts(self, intake: Intake) -> None:
        record, reading = self.record, intake.reading
        record.shards_read, record.shards_unchanged = len(reading.readable), intake.plan.unchanged
        record.shards_waiting, record.shards_moved = (
            len(reading.waiting),
            len(reading.moves.remaining),
        )
        record.shards_gone = sum(one.gone and one.occurrences > 0 for one in intake.ledger.values())
        record.labels = sum(summary.labels for summary in record.targets)
        record.documents = intake.extraction.documents
        record.rejects = len(reading.skipped) + intake.extraction.rejected

    def _write_models(self) -> None:
        # Rules that no row of `models` names are invisible, so they go first. An interrupted
        # run may have left some under the number that is now given out again.
        orphans = (
            f"model_version >= {self.catalog.next_version}"
            if self.unfinished.notes
            else sql.NOTHING
        )
        if self.catalog.added or self.unfinished.notes:
            rules = rule_table(self.catalog.added.values())
            for start in range(0, max(len(rules), 1), _RULES_PER_COMMIT):
                part = frame_of(rules[start : start + _RULES_PER_COMMIT])
                self.store.write("rules", part, replace=sql.NOTHING if start else orphans)
        if self.catalog.changed:
            self.catalog.write()

    def _write_labels(self, intake: Intake, outdated: str) -> None:
        if self._labels:
            self._labels.write(replace=outdated)
        elif outdated != sql.NOTHING or not self.store.exists("labels"):
            self.store.write("labels", frame_of(LABELS.empty_table()), replace=outdated)

    def write_record(self) -> None:
        self.record.seconds = round((datetime.now(UTC) - self.record.started_at).total_seconds(), 2)
        self.store.write("runs", frame_of(self.record.table()))


def require_delta() -> None:
    if not has_class("org.apache.spark.sql.delta.DeltaLog"):
        raise InputError(f"Spark has no Delta. Give spark-submit `--packages {delta_package()}`.")
