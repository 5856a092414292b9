"""What keeps several tables consistent, although no transaction spans them.

A run locks the store, and notes what it is about to change before its first commit. The note is
removed after its last commit. A run that finds one redoes all that it names.
"""

import fcntl
import json
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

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
class Unfinished:
    """What interrupted runs were changing."""

    shards: dict[str, Shard] = field(default_factory=dict)  # with nothing taken on trust
    targets: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, store: Store) -> "Unfinished":
        found = cls()
        for file in sorted(store.files.list(f"{store.path}/_unfinished"), key=lambda f: f.modified):
            found.notes.append(file.path)
            # A note that is cut off belongs to a run that never began to commit.
            with suppress(json.JSONDecodeError):
                note = json.loads(store.files.read(file.path))
                found.shards |= shards_from(note["shards"])
                found.targets |= set(note["targets"])
        return found

    def restate(self, store: Store, shards: Iterable[Shard]) -> None:
        """Replace the notes with one that names only these shards."""
        if self.notes:
            _write_note(store, shards, self.targets)
        for path in self.notes:
            store.files.delete(path)


@contextmanager
def committing(
    store: Store, shards: Iterable[Shard], targets: Iterable[str] = (), done: Iterable[str] = ()
) -> Iterator[None]:
    """Commit inside this block. `done` are the earlier notes that this run makes good."""
    path = _write_note(store, shards, targets)
    yield
    for finished in (*done, path):
        store.files.delete(finished)


def _write_note(store: Store, shards: Iterable[Shard], targets: Iterable[str]) -> str:
    doubted = [replace(shard, stamp=None, searches={}) for shard in shards]
    path = f"{store.path}/_unfinished/{uuid.uuid4().hex}.json"
    note = {"shards": ledger_rows(doubted), "targets": sorted(targets)}
    store.files.write(path, json.dumps(note).encode())
    return path
