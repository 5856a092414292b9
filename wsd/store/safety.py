"""What keeps several tables consistent, although no transaction spans them.

A run locks the store, and notes what it is about to change before its first commit. The note is
removed after its last commit. A run that finds one redoes all that it names.
"""

import fcntl
import json
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace

from wsd.errors import InputError, StoreBusyError
from wsd.shards import Shard
from wsd.store.ledger import ledger_rows, shards_from
from wsd.store.tables import Store


@contextmanager
def locked(store: Store) -> Iterator[None]:
    """The system releases the lock when the process dies, however it dies."""
    if store.folder is None:  # object stores have no locks: one writer at a time is a stated limit
        yield
        return
    try:
        store.folder.mkdir(parents=True, exist_ok=True)
        file = (store.folder / "_lock").open("a")
    except OSError as error:
        raise InputError(f"{store}: cannot write the store: {error.strerror}.") from None
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StoreBusyError(
                f"Another run is writing to {store}. Nothing was changed; try again when it ends."
            ) from None
        yield


@dataclass
class Removal:
    sources: list[str] = field(default_factory=list)
    doc_ids: list[str] = field(default_factory=list)  # with none, the whole shards
    marks: list[str] = field(default_factory=list)  # by which those documents are known again
    targets: list[str] = field(default_factory=list)


@dataclass
class Note:
    """What a run is about to change."""

    command: str
    shards: list[Shard] = field(default_factory=list)
    versions: dict[str, int] = field(default_factory=dict)  # the targets to relabel, and with what
    removal: Removal | None = None


class Unfinished:
    """The notes of interrupted runs."""

    def __init__(self, store: Store) -> None:
        self.notes: dict[str, Note] = {}  # by path
        for file in sorted(store.files.list(f"{store.path}/_unfinished"), key=lambda f: f.modified):
            try:
                fields = json.loads(store.files.read(file.path))
            except json.JSONDecodeError:  # cut off, so that run never began to commit
                store.files.delete(file.path)
                continue
            shards = list(shards_from(fields["shards"]).values())
            removal = fields["removal"] and Removal(**fields["removal"])
            self.notes[file.path] = Note(fields["command"], shards, fields["versions"], removal)
        self.shards = {one.source: one for note in self.notes.values() for one in note.shards}
        self.targets = {target for note in self.notes.values() for target in note.versions}


@contextmanager
def committing(store: Store, note: Note, done: Iterable[str] = ()) -> Iterator[None]:
    """Commit inside this block. `done` are the earlier notes that this run makes good."""
    # Whatever the `shards` table says of these, it may not hold for the other tables.
    doubted = [replace(shard, stamp=None, searches={}) for shard in note.shards]
    fields = asdict(replace(note, shards=[])) | {"shards": ledger_rows(doubted)}
    path = f"{store.path}/_unfinished/{uuid.uuid4().hex}.json"
    store.files.write(path, json.dumps(fields).encode())
    yield
    for finished in (*done, path):
        store.files.delete(finished)
