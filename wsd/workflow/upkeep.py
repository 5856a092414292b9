"""Removing text from a store, and keeping its tables compact."""

from collections.abc import Sequence

from wsd import sql
from wsd.errors import InputError
from wsd.shards import Shard, forgotten_mark
from wsd.spark.progress import progress
from wsd.store.removal import remove, vacuum
from wsd.store.safety import Note, Removal, committing
from wsd.store.tables import TABLES, VECTORS
from wsd.wording import list_some
from wsd.workflow.run import Run, require_delta


def forget_shards(run: Run, shards: Sequence[Shard]) -> None:
    if remembering := [shard.source for shard in shards if shard.forgotten]:
        run.warn(f"Documents forgotten in {list_some(remembering)} come back if it is read again.")
    _forget(run, Removal(sources=[shard.source for shard in shards]))


def forget_targets(run: Run, targets: Sequence[str]) -> None:
    if unknown := set(targets) - {version.target for version in run.catalog.versions}:
        raise InputError(f"The store has no target {list_some(sorted(unknown))}. See `wsd models`.")
    _forget(run, Removal(targets=list(targets)))


def forget_documents(run: Run, shards: Sequence[Shard], doc_ids: Sequence[str]) -> None:
    """The documents must be in one shard, since shards often use the same ids."""
    require_delta()
    rows = (
        f"{sql.is_in('source', [one.source for one in shards])} AND {sql.is_in('doc_id', doc_ids)}"
    )
    stored = run.store.frame("occurrences").where(rows)
    found = stored.select("source", "doc_id", "position", "text_hash").distinct().collect()
    sources = [shards[0].source] if len(shards) == 1 else sorted({row.source for row in found})
    absent = sorted(set(doc_ids) - {row.doc_id for row in found})
    if len(sources) != 1 or (absent and len(shards) > 1):
        problem = (
            f"no such document: {list_some(absent)}" if absent else f"found in {list_some(sources)}"
        )
        raise InputError(f"--doc-id: {problem}. Name one shard with --shard. Nothing was removed.")
    if absent:  # it may have been deleted at the source, and still be in old files
        run.warn(f"The shard has no occurrence in {list_some(absent)} now. Old files were purged.")
    marks = [forgotten_mark(row.doc_id, row.position, row.text_hash) for row in found]
    marks += [forgotten_mark(doc_id) for doc_id in absent]
    _forget(run, Removal(sources, list(doc_ids), marks))


def _forget(run: Run, removal: Removal) -> None:
    require_delta()
    if run.unfinished.notes:  # or its note would bring back what is removed here
        run.commit()
    with committing(run.store, Note("forget", removal=removal)), progress("Removing"):
        remove(run.store, removal)
        run.write_record()


def maintain(run: Run) -> None:
    """Merge small files, and delete those that no version of the last seven days needs."""
    require_delta()
    for table in (*TABLES, VECTORS):
        with run.timed(table), progress(f"Compacting {table}"):
            run.store.alter(table, lambda delta: delta.optimize().executeCompaction())
            vacuum(run.store, table)
    run.write_record()
