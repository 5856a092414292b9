"""Removing text from a store, and keeping its tables compact."""

from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase

from wsd import sql
from wsd.errors import InputError
from wsd.files import from_uri, qualify, shown
from wsd.forgetting import id_mark
from wsd.shards import SKIPPED, Shard
from wsd.spark.progress import progress
from wsd.store.history import vacuum
from wsd.store.models import Version
from wsd.store.removal import remove
from wsd.store.safety import Note, Removal, committing
from wsd.store.tables import TABLES, VECTORS
from wsd.wording import list_some
from wsd.workflow.reading import text_marks
from wsd.workflow.run import Run, require_delta

# What `forget` has to say goes back to its caller and not into `runs`, since it names what is gone.


def forget_shards(run: Run, pattern: str) -> tuple[int, list[str]]:
    """How many were removed, and what else the user should know."""
    _finish_earlier_runs(run)
    shards = _named(run, pattern)
    _forget(run, Removal(sources=[shard.source for shard in shards]))
    marked = list_some([str(shard) for shard in shards if shard.forgotten])
    note = f"Documents forgotten in {marked} come back if it is read again."
    return len(shards), [note] * bool(marked)


def forget_targets(run: Run, targets: Sequence[str]) -> None:
    if unknown := set(targets) - {version.target for version in run.catalog.versions}:
        raise InputError(f"The store has no target {list_some(sorted(unknown))}. See `wsd models`.")
    _finish_earlier_runs(run)
    _forget(run, Removal(targets=list(targets)))


def forget_documents(
    run: Run, pattern: str | None, doc_ids: Sequence[str]
) -> tuple[int, list[str]]:
    """The documents must be in one shard, since shards often use the same ids."""
    _finish_earlier_runs(run)
    shards = {one.source: one for one in _named(run, pattern) if one.format != SKIPPED}
    stored, has_id = run.store.frame("occurrences"), sql.is_in("doc_id", doc_ids)
    found = stored.where(has_id).select("source", "doc_id", "position", "text_hash").distinct()
    everywhere = found.collect()
    documents = [row for row in everywhere if row.source in shards]
    absent = sorted(set(doc_ids) - {row.doc_id for row in documents})
    # A document that is gone at the source may still be in old files, but only --shard says where.
    sources = (
        list(shards) if pattern and len(shards) == 1 else sorted({d.source for d in documents})
    )
    if len(sources) != 1 or (absent and not (pattern and len(shards) == 1)):
        problem = (
            f"no such document: {list_some(absent)}" if absent else f"found in {_paths(sources)}"
        )
        raise InputError(f"--doc-id: {problem}. Name one shard with --shard. Nothing was removed.")

    shard = shards[sources[0]]
    others = stored.where(f"{sql.is_in('source', sources)} AND NOT ({has_id})")
    marks = text_marks(others, [row.text_hash for row in documents])
    marks |= {id_mark(shard.options.id_column, doc_id) for doc_id in doc_ids}
    _forget(run, Removal(sources, list(doc_ids), sorted(marks)))
    notes = []
    if absent:
        notes.append(f"{shard} has no row of {list_some(absent)}. Any old ones are erased now.")
    if elsewhere := sorted({row.source for row in everywhere if row.doc_id in absent}):
        notes.append(f"Rows with such an id remain in {_paths(elsewhere)}.")
    return len(documents), notes


def _paths(sources: Sequence[str]) -> str:
    return list_some([shown(from_uri(source)) for source in sources])


def _named(run: Run, pattern: str | None) -> list[Shard]:
    named = shards = list(run.ledger.values())
    if pattern:
        path = qualify(pattern)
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


def _finish_earlier_runs(run: Run) -> None:
    """Or an interrupted run's note would bring back what is removed here."""
    require_delta()
    if run.unfinished.notes:
        run.commit()
        run.record.warnings.clear()


def _forget(run: Run, removal: Removal) -> None:
    with (
        run.writing(),
        committing(run.store, Note("forget", removal=removal)),
        progress("Removing"),
    ):
        remove(run.store, removal)
        run.write_record()


def maintain(run: Run, versions_kept: int) -> list[Version]:
    """Drop old models, merge small files and delete unused ones. Returns the models dropped."""
    with run.writing():
        dropped = run.catalog.prune(versions_kept)
        if dropped:
            run.catalog.write()  # first, since rules that no model names are never read
            targets = defaultdict(list)
            for one in run.catalog.versions:
                targets[one.model_version].append(one.target)
            kept = (f"model_version = {n} AND {sql.is_in('target', t)}" for n, t in targets.items())
            run.store.delete("rules", f"NOT ({sql.any_of(*kept)})")
        for table in (*TABLES, VECTORS):
            with run.timed(table), progress(f"Compacting {table}"):
                if table != "rules":  # unmerged, a version's rules load without any other's
                    run.store.alter(table, lambda delta: delta.optimize().executeCompaction())
                vacuum(run.store, table)
        run.write_record()
    return dropped
