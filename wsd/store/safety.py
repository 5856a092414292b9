"""What keeps several tables consistent, although no transaction spans them.

A run locks the store, and notes what it is about to change before its first commit. The note is
removed after its last commit. A run that finds one redoes all that it names.
"""

import json
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace

from wsd.shards import Shard
from wsd.store.ledger import ledger_rows, shards_from
from wsd.store.tables import Store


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
    # Their rows may be left old in one table and new in another. These stand in for the ledger's.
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
            self.notes[file.path] = Note(**fields | {"shards": shards, "removal": removal})
        self.shards = {one.source: one for note in self.notes.values() for one in note.shards}
        self.targets = {target for note in self.notes.values() for target in note.versions}


@contextmanager
def committing(store: Store, note: Note, done: Iterable[str] = ()) -> Iterator[None]:
    """Commit inside this block. `done` are the earlier notes that this run makes good."""
    fields = asdict(replace(note, shards=[])) | {"shards": ledger_rows(note.shards)}
    path = f"{store.path}/_unfinished/{uuid.uuid4().hex}.json"
    store.files.write(path, json.dumps(fields).encode())
    yield
    for finished in (*done, path):
        store.files.delete(finished)
