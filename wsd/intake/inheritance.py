"""Which options each shard is read with: as before, or as its corpus was, but for those given."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from wsd.readers.corpus.documents import corpus_format
from wsd.readers.corpus.listing import Corpus, Entry, exists
from wsd.readers.corpus.shards import SKIPPED, Shard
from wsd.readers.files.names import plain_path
from wsd.readers.options import ReadOptions
from wsd.system.files import to_uri


class Listed(NamedTuple):
    shard: Shard
    # For a shard outside every known corpus: how to read it if the borrowed options do not fit.
    fallback: Shard | None = None


def with_inherited_options(corpus: Corpus, ledger: Mapping[str, Shard]) -> list[Listed]:
    relatives = _Relatives(corpus, ledger)
    added = 1 + max((shard.added for shard in ledger.values()), default=0)

    def read(entry: Entry, inherited: ReadOptions) -> Shard:
        options = replace(inherited, **corpus.given) if corpus.given else inherited
        return replace(entry.read_with(options), corpus=corpus.path, added=added)

    listed = []
    for entry in corpus.entries:
        known = ledger.get(to_uri(entry.path))
        if known and known.format != SKIPPED:
            shard = read(entry._replace(is_hidden=False), known.options)
            shard = replace(shard, corpus=known.corpus or corpus.path, added=known.added)
            listed.append(Listed(with_marks_of(known, shard)))
        else:
            options, is_sure = relatives.options_for(entry.path)
            shard, alone = read(entry, options), read(entry, ReadOptions())
            listed.append(Listed(shard, None if is_sure or shard == alone else alone))
    return listed


def with_marks_of(earlier: Shard, shard: Shard) -> Shard:
    """The shard, with the earlier one's forgotten documents added to its own."""
    if not earlier.forgotten:
        return shard
    # Forgotten ids are still looked for in the column where they were.
    columns = {earlier.options.id_column or "id", *earlier.options.former_id_columns}
    columns = {*columns, *shard.options.former_id_columns} - {shard.options.id_column or "id"}
    options = replace(shard.options, former_id_columns=tuple(sorted(columns)))
    return replace(shard, options=options, forgotten=shard.forgotten | earlier.forgotten)


class _Relatives:
    """The known shards that a new one can take its options from."""

    def __init__(self, corpus: Corpus, ledger: Mapping[str, Shard]) -> None:
        paths = {entry.path for entry in corpus.entries}
        known = [shard for shard in ledger.values() if shard.format != SKIPPED]
        # Sorted so that the best comes last: a shard that is still listed, or else the newest.
        known.sort(key=lambda shard: (shard.path in paths, shard.added, shard.source))
        self._below = {folder: one for one in known for folder in _folders_above(one.path)}
        self._corpora = {one.corpus or one.path.rpartition("/")[0] for one in known}
        if corpus.path in self._below:
            self._corpora.add(corpus.path)

        new = [path for path in paths if to_uri(path) not in ledger]
        names = {plain_path(path).name for path in new}
        unlisted = (one for one in known if one.path not in paths and names)
        self._moved = {
            key: one
            for one in unlisted
            if (plain := plain_path(one.path)).name in names and (one.gone or not exists(one))
            for key in (plain.name, str(plain))
        }

    def options_for(self, path: str) -> tuple[ReadOptions, bool]:
        """The options, and whether the path is surely in the corpus that they come from."""
        plain, folders = plain_path(path), list(_folders_above(path))
        nearest = next((self._below[one] for one in folders if one in self._below), None)
        is_sure = str(plain) in self._moved or not self._corpora.isdisjoint(folders)
        namesake = self._moved.get(str(plain) if is_sure else plain.name)
        if not (relative := namesake or nearest):
            return ReadOptions(), True
        options = replace(relative.options, former_id_columns=())
        if is_sure:
            return options, True
        # A wrong encoding or format misreads without failing, so another corpus lends neither.
        if not self._moved:
            options = replace(options, encoding=ReadOptions.encoding)
        if corpus_format(path, ReadOptions()) and plain.suffix != plain_path(relative.path).suffix:
            options = replace(options, format=None)
        return options, False


def _folders_above(path: str) -> Iterator[str]:
    """From the nearest up to the empty path, which is above all."""
    while path:
        path = path.rpartition("/")[0]
        yield path
