"""Which shards have taken the place of others, and so take over their rows and their marks."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from pyspark.sql import DataFrame

from wsd.readers.corpus.listing import exists
from wsd.readers.corpus.shards import Shard
from wsd.readers.files.names import is_compressed, plain_path
from wsd.spark.frames import union
from wsd.spark.moves import Moves, documents_of, find_moves


def same_but_for_compression(gone: Sequence[Shard], new: Sequence[Shard]) -> dict[str, Shard]:
    """By source, the shard that each new one was before it was compressed or unpacked."""

    def bare(shard: Shard) -> str:
        return shard.source.rpartition(".")[0] if is_compressed(shard.source) else shard.source

    earlier = {bare(shard): shard for shard in gone}
    return {shard.source: earlier[bare(shard)] for shard in new if bare(shard) in earlier}


def empty_and_moved(gone: Sequence[Shard], new: Sequence[Shard]) -> list[str]:
    """The gone shards without rows that reappear elsewhere, judged by their name or stamp."""
    signs = {sign for shard in new for sign in (shard.stamp, plain_path(shard.path).name)}
    return [
        shard.source
        for shard in gone
        if shard.stamp and not (shard.occurrences or shard.forgotten)
        if not signs.isdisjoint([shard.stamp, plain_path(shard.path).name])
    ]


def follow_documents(
    read_stored: Callable[[], DataFrame],
    fresh: Callable[[], DataFrame],
    ledger: Mapping[str, Shard],
    gone: Sequence[Shard],
    read: Collection[Shard],
) -> Moves:
    """`fresh` gives the occurrences of the shards that were just `read`."""
    gone = [shard for shard in gone if shard.occurrences or shard.forgotten or not shard.stamp]
    newest = 1 + max(shard.added for shard in ledger.values())
    changed = [
        replace(shard, added=newest)
        for shard in read
        if shard.source not in ledger or ledger[shard.source].stamp != shard.stamp
    ]
    # A copy may have been labelled on an earlier night, and the original deleted only now.
    since = min((shard.added for shard in gone if not shard.gone), default=newest)
    taken = {shard.source for shard in (*changed, *gone)}
    copies = [
        shard
        for shard in ledger.values()
        if shard.added > since and shard.source not in taken and not shard.gone
    ]
    earlier = {one.source: one for one in ledger.values() if one.forgotten and changed}
    earlier |= {shard.source: shard for shard in gone if changed or not shard.gone}
    if not (earlier and (changed or copies)):
        return Moves()
    stored = read_stored()
    parts = [(fresh(), changed), (stored, copies)]
    later = union(documents_of(rows, shards) for rows, shards in parts if shards)
    sources = {shard.source for shard in gone}
    moves = find_moves(stored, list(earlier.values()), sources, later)
    # A shard that seemed gone may be back, as when its disk was not mounted for a night.
    if back := {one for one in moves.remaining if ledger[one].gone and exists(ledger[one])}:
        moves = find_moves(stored, list(earlier.values()), sources - back, later)
    return moves
