"""The one writer of a store. It keeps the tables consistent, although no transaction spans them.

A run locks the store, and notes what it is about to change before its first commit. The note is
removed after its last commit. A run that finds one redoes all that it names.
"""

import json
import logging
import uuid
from collections.abc import Collection
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field, replace
from functools import partial

from wsd.readers.corpus.shards import Shard
from wsd.spark import sql
from wsd.store import delta, tables
from wsd.store.delta import Write
from wsd.store.ledger import ledger_rows, read_ledger, shards_from
from wsd.store.locks import Check
from wsd.store.models import STORE_FORMAT, format_of, read_versions, version_rows
from wsd.store.removal import Removal, drop_messages, remove
from wsd.store.runs import RunRecord
from wsd.store.store import Store

logger = logging.getLogger(__name__)

# The order of commits. Rules are unused until a model names them, and a label needs its model.
_IN_ORDER = tables.RULES, tables.MODELS, tables.LABELS


@dataclass
class Note:
    """What a run is about to change."""

    command: str
    # The shards whose rows are being replaced. If the run dies, their rows may be old in one table
    # and new in another, so the next run trusts these entries and not the `shards` table's.
    shards: list[Shard] = field(default_factory=list)
    versions: dict[str, int] = field(default_factory=dict)  # the targets to relabel, and with what
    removal: Removal | None = None


@dataclass
class Changes:
    writes: list[Write] = field(default_factory=list)
    note: Note | None = None  # needed if the writes are only consistent together
    record: RunRecord | None = None  # of the run that these changes end


class Writer:
    def __init__(self, store: Store, check_lock: Check) -> None:
        """The store must be locked."""
        self.store, self._check_lock = store, check_lock
        self._format = format_of(store)
        self.unfinished: dict[str, Note] = {}  # the notes of interrupted runs, by path
        for file in sorted(store.files.list(f"{store.path}/_unfinished"), key=lambda f: f.modified):
            try:
                fields = json.loads(store.files.read(file.path))
            except json.JSONDecodeError:  # cut off, so that run never began to commit
                store.files.delete(file.path)
                continue
            fields["shards"] = list(shards_from(fields["shards"]).values())
            fields["removal"] = fields["removal"] and Removal(**fields["removal"])
            self.unfinished[file.path] = Note(**fields)
        if self.unfinished:
            logger.info("An earlier run was interrupted; this one finishes its work")
        for path, note in list(self.unfinished.items()):
            if note.removal:
                self.commit(Changes(note=note), makes_good=[path])

    def commit(self, changes: Changes, makes_good: Collection[str] = ()) -> None:
        """`makes_good` are the earlier notes whose work these changes include."""
        store, note, done = self.store, changes.note, list(makes_good)
        with delta.delta_settings() if self._needs_spark(changes) else nullcontext():
            self._check_lock()
            if self._format < STORE_FORMAT:
                self._upgrade()
            if note:
                done.append(f"{store.path}/_unfinished/{uuid.uuid4().hex}.json")
                fields = asdict(replace(note, shards=[])) | {"shards": ledger_rows(note.shards)}
                store.files.write(done[-1], json.dumps(fields).encode())
            with changes.record.timed("write") if changes.record else nullcontext():
                if note and note.removal:
                    remove(store, note.removal)
                ordered = [w for table in _IN_ORDER for w in changes.writes if w.table == table]
                lanes = [ordered, *([w] for w in changes.writes if w.table not in _IN_ORDER)]
                delta.together(partial(delta.write, store, *lane) for lane in lanes)
            if changes.record:
                delta.write(store, Write(tables.RUNS, [changes.record.finished()]))
        for path in done:
            store.files.delete(path)
            self.unfinished.pop(path, None)

    def _needs_spark(self, changes: Changes) -> bool:
        if self._format < STORE_FORMAT or (changes.note and changes.note.removal):
            return True
        writes = [*changes.writes, Write(tables.RUNS, [])]
        return any(delta.needs_spark(self.store, one) for one in writes)

    def _upgrade(self) -> None:
        """Format 1 kept forgotten ids in `shards`, in a warning, and in the tables' logs."""
        logger.info("Upgrading the store to format %d", STORE_FORMAT)
        store, shards = self.store, read_ledger(self.store).values()  # reading hashes them
        if any(shard.forgotten for shard in shards):
            delta.write(store, Write(tables.SHARDS, ledger_rows(shards), sql.EVERYTHING))
            drop_messages(store, tables.RUNS, ["The shard has no occurrence in"])
            with_ids = [one for one in tables.ALL if "doc_id" in one.keys and store.exists(one)]
            with_ids += [tables.SHARDS, tables.RUNS]
            delta.together(partial(delta.erase_history, store, table) for table in with_ids)
        # This goes last, so that an interrupted upgrade is repeated.
        delta.write(store, Write(tables.MODELS, version_rows(read_versions(store)), sql.EVERYTHING))
        self._format = STORE_FORMAT
