"""The runs that remove shards, documents or targets from a store."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase

from wsd.core.errors import InputError
from wsd.core.wording import list_some
from wsd.intake.intake import stored_occurrences
from wsd.readers.corpus.forgetting import id_mark
from wsd.readers.corpus.listing import resolved
from wsd.readers.corpus.shards import SKIPPED, Shard
from wsd.spark.moves import documents_with, text_marks
from wsd.spark.progress import progress
from wsd.store.delta import require_delta
from wsd.store.removal import Removal
from wsd.store.store import Store
from wsd.store.writer import Changes, Note
from wsd.system.files import from_uri, shown
from wsd.workflow.run import Run, open_run

# What `forget` has to say goes back to its caller and not into `runs`, since it names what is gone.


def forget_shards(store: Store, pattern: str) -> tuple[int, list[str]]:
    """Returns how many were removed, and notes for the user."""
    with _open(store) as run:
        shards = _named(run, pattern)
        _forget(run, Removal(sources=[shard.source for shard in shards]))
    marked = list_some([str(shard) for shard in shards if shard.forgotten])
    note = f"Documents forgotten in {marked} come back if it is read again."
    return len(shards), [note] * bool(marked)


def forget_targets(store: Store, targets: Sequence[str]) -> None:
    with _open(store) as run:
        if unknown := sorted(set(targets) - {version.target for version in run.versions.all}):
            raise InputError(f"The store has no target {list_some(unknown)}. See `wsd models`.")
        _forget(run, Removal(targets=list(targets)))


def forget_documents(store: Store, pattern: str | None, ids: list[str]) -> tuple[int, list[str]]:
    """The documents must be in one shard, since shards often use the same ids."""
    with _open(store) as run:
        shards = {one.source: one for one in _named(run, pattern) if one.format != SKIPPED}
        stored = stored_occurrences(store)
        everywhere = documents_with(stored, ids)
        documents = [one for one in everywhere if one["source"] in shards]
        absent = sorted(set(ids) - {one["doc_id"] for one in documents})
        # A document that is gone at the source may still be in old files. Only --shard says where.
        is_named = pattern and len(shards) == 1
        sources = list(shards) if is_named else sorted({one["source"] for one in documents})
        if not is_named and (absent or len(sources) > 1):
            problem = (
                f"no such document: {list_some(absent)}"
                if absent
                else f"found in {_paths(sources)}"
            )
            raise InputError(
                f"--doc-id: {problem}. Name one shard with --shard. Nothing was removed."
            )
        shard = shards[sources[0]]
        marks = text_marks(stored, shard.source, [one["text_hash"] for one in documents], ids)
        marks |= {id_mark(shard.options.id_column, doc_id) for doc_id in ids}
        _forget(run, Removal(sources, ids, sorted(marks)))
    notes = [f"{shard} has no row of {list_some(absent)}. Any old ones are erased now."] * bool(
        absent
    )
    if elsewhere := sorted({one["source"] for one in everywhere if one["doc_id"] in absent}):
        notes.append(f"Rows with such an id remain in {_paths(elsewhere)}.")
    return len(documents), notes


def _paths(sources: Sequence[str]) -> str:
    return list_some([shown(from_uri(source)) for source in sources])


def _named(run: Run, pattern: str | None) -> list[Shard]:
    named = shards = list(run.ledger.values())
    if pattern:
        path = resolved(pattern) or pattern
        folders = f"{path}/", f"{from_uri(pattern)}/"
        named = [one for one in shards if f"{one.path}/".startswith(folders)]
        named = named or [one for one in shards if _matches(one.path, path)]
    if not named:
        raise InputError(f"The store has no shard {pattern or 'at all'}. Nothing was removed.")
    return named


def _matches(path: str, pattern: str) -> bool:
    """As in a shell, a wildcard stays within one folder."""
    parts, wanted = path.split("/"), pattern.split("/")
    return len(parts) >= len(wanted) and all(map(fnmatchcase, parts, wanted))


@contextmanager
def _open(store: Store) -> Iterator[Run]:
    with open_run(store, "forget") as run:
        require_delta()
        if (
            run.writer.unfinished
        ):  # first, or finishing that run later would bring back what is removed here
            run.commit()
            run.record.warnings.clear()
        yield run


def _forget(run: Run, removal: Removal) -> None:
    with progress("Removing"):
        run.writer.commit(Changes([], Note("forget", removal=removal), run.record))
