"""Which of the files under a user's path are shards."""

import logging
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from wsd.core.errors import InputError
from wsd.core.records import File
from wsd.core.table_names import TABLE
from wsd.core.wording import list_some
from wsd.readers.corpus.documents import corpus_format
from wsd.readers.corpus.shards import CATALOGUED, SKIPPED, Shard
from wsd.readers.files.names import is_archive
from wsd.readers.options import MAX_REJECTS, ReadOptions
from wsd.system.files import LOCAL, file_system, list_files, qualify, shown, to_uri

logger = logging.getLogger(__name__)

SMALL_BYTES = 128 << 20
_COMMIT = re.compile(r"(.*)/_delta_log/(\d+)\.json")
_MARKERS = ("_SUCCESS", "_committed", "_started", "_metadata", "_common_metadata", ".DS_Store")
_SIGNS_OF_A_STORE = re.compile(r"(.*)/(?:_lock|_leases/\w+|_unfinished/\w+\.json)")
_IN_A_STORE = (
    "occurrences labels rules models shards rejects runs vectors audits _lock _leases _unfinished"
)


class Entry(NamedTuple):
    """A file or a table, as it is now."""

    path: str
    size: int
    stamp: str
    is_table: bool = False
    is_hidden: bool = False

    def read_with(self, options: ReadOptions) -> Shard:
        if self.path.startswith(TABLE):
            return Shard(to_uri(self.path), CATALOGUED, options, self.size, self.stamp)
        format = None if self.is_hidden else corpus_format(self.path, options)
        if format == "delta" and not self.is_table:
            raise InputError(f"{shown(self.path)} is in no Delta table. Leave out --format.")
        format = "delta" if self.is_table else format or SKIPPED
        return Shard(to_uri(self.path), format, options, self.size, self.stamp)


@dataclass(frozen=True)
class Corpus:
    """What a user's path names, and the reading options that came with it."""

    path: str = ""  # up to any wildcard
    entries: Sequence[Entry] = ()
    given: Mapping[str, Any] = field(default_factory=dict)  # fields of `ReadOptions`
    max_rejects: float = MAX_REJECTS

    @classmethod
    def at(cls, pattern: str, given: Mapping[str, Any] = {}, store: str | None = None) -> "Corpus":
        if not (path := resolved(pattern)):
            raise InputError(
                f"{pattern}: Spark's catalog has no such table or view. Check the name, and that "
                "Spark is set up for your metastore."
            )
        if path.startswith(TABLE):
            return cls(path, [_table_entry(path)], given)
        files = list_files(path, pattern, "corpus")
        if not file_system(path).exists(path):
            path = re.split(r"/[^/]*[*?\[{]", path)[0]
        entries = list(_entries(_outside_stores(files, path, store)))
        _check_no_part_of_a_table(entries)
        return cls(path, entries, given)

    @property
    def is_small(self) -> bool:
        """Whether it is local files that this machine can read before Spark would have begun."""
        are_files = all(one.path.startswith(LOCAL) and not one.is_table for one in self.entries)
        return are_files and sum(one.size for one in self.entries) <= SMALL_BYTES

    def shards(self) -> list[Shard]:
        """Each read with the given options alone."""
        options = ReadOptions(**self.given)
        return [entry.read_with(options) for entry in self.entries]

    def require_readable(self, shards: Sequence[Shard]) -> None:
        if self.path and all(shard.format == SKIPPED for shard in shards):
            raise InputError(f"{shown(self.path)}: nothing to read. {_skipped(shards)}".strip())

    def report_skipped(self, shards: Sequence[Shard]) -> None:
        self.require_readable(shards)
        if skipped := _skipped(shards):
            logger.warning("Not read: %s.", skipped)


def resolved(pattern: str) -> str | None:
    """The full form of a path or of a table's name. None if there is no such table."""
    if not pattern.startswith(TABLE):
        return qualify(pattern)
    from wsd.system.catalog import find_table

    return find_table(pattern)


def _table_entry(path: str) -> Entry:
    from wsd.system.catalog import size_and_stamp

    return Entry(path, *size_and_stamp(path))


def _skipped(shards: Sequence[Shard]) -> str:
    return list_some([f"{one} ({one.why_skipped})" for one in shards if one.format == SKIPPED])


def list_shards(pattern: str, options: ReadOptions) -> list[Shard]:
    """The shards under a user's path. Files that cannot be read are `SKIPPED`, and named."""
    corpus = Corpus.at(pattern, vars(options))
    shards = corpus.shards()
    corpus.report_skipped(shards)
    return shards


def look_again(shard: Shard) -> Shard | None:
    """A known shard with the size and stamp that it has now, or None if it is gone."""
    entries: Iterable[Entry] = ()
    if shard.format == CATALOGUED:
        entries = [_table_entry(shard.path)] if resolved(shard.path) == shard.path else []
    elif exists(shard):
        entries = _entries(list(file_system(shard.path).list(shard.path)))
    now = next((entry for entry in entries if entry.path == shard.path), None)
    return now and replace(shard, size=now.size, stamp=now.stamp, gone=False)


def exists(shard: Shard) -> bool:
    if shard.format == CATALOGUED:
        from wsd.system.catalog import has_metastore

        # A session without one cannot tell.
        return not has_metastore() or resolved(shard.path) == shard.path
    try:
        return file_system(shard.path).exists(shard.path)
    except InputError:  # this run has no connector for that file system, so it cannot tell
        return True


def _outside_stores(files: Sequence[File], corpus: str, own: str | None) -> list[File]:
    """A store's tables are no corpus, unless the user has named one of them."""
    tables = {found[1] for file in files if (found := _COMMIT.fullmatch(file.path))}
    stores = {found[1] for file in files if (found := _SIGNS_OF_A_STORE.fullmatch(file.path))}
    folders = {table.rpartition("/")[0] for table in tables}
    stores |= {one for one in folders if {f"{one}/models", f"{one}/rules"} <= tables}
    below = [f"{one}/" for one in {*stores, own} if one and one.startswith(f"{corpus}/")]
    if corpus in {*stores, own}:  # the store shares its folder with the shards
        below += [f"{corpus}/{name}/" for name in _IN_A_STORE.split()]
    prefixes = tuple(below)
    return [file for file in files if not f"{file.path}/".startswith(prefixes)]


def _entries(files: Sequence[File]) -> Iterator[Entry]:
    files = sorted(files, key=lambda file: f"{file.path}/")
    # A Delta table's newest commit stands for its content.
    commits = ((_COMMIT.fullmatch(file.path), file.modified) for file in files)
    tables = {commit[1]: f"{int(commit[2])} {modified}" for commit, modified in commits if commit}
    for root, stamp in tables.items():
        size = sum(file.size for file in files if file.path.startswith(f"{root}/"))
        yield Entry(root, size, stamp, is_table=True)
    in_tables = tuple(f"{root}/" for root in tables)
    for file in {file.path: file for file in files}.values():
        parts = file.inside.split("/")
        if not (file.path.startswith(in_tables) or _is_marker(parts[-1])):
            hidden = any(one.startswith(("_", ".")) or one.endswith("_COPYING_") for one in parts)
            hidden |= is_archive(file.path) and _is_unpacked(file.path, files)
            yield Entry(file.path, file.size, f"{file.size} {file.modified}", is_hidden=hidden)


def _is_unpacked(archive: str, files: Sequence[File]) -> bool:
    """Whether `news.zip` has a folder or file `news` beside it, with the same documents."""
    stem = re.sub(r"(?i)\.(zip|tgz|tar(\.\w+)?)$", "", archive)
    at = bisect_left(files, f"{stem}/", key=lambda file: f"{file.path}/")
    return at < len(files) and f"{files[at].path}/".startswith(f"{stem}/")


def _is_marker(name: str) -> bool:
    """What Spark, Hadoop and macOS leave beside the data."""
    is_flag = name.startswith(_MARKERS) and corpus_format(name, ReadOptions()) is None
    return is_flag or name.startswith("._") or name.endswith(".crc")


def _check_no_part_of_a_table(entries: Sequence[Entry]) -> None:
    """A Delta table's files also hold its deleted rows. Only its log knows which those are."""
    checked: set[str] = set()
    for entry in entries:
        folder = entry.path.rpartition("/")[0] if entry.path.endswith(".parquet") else ""
        while folder.count("/") > 1 and not folder.endswith("/") and folder not in checked:
            checked.add(folder)
            if file_system(folder).exists(f"{folder}/_delta_log"):
                raise InputError(
                    f"{shown(entry.path)} is part of the Delta table {shown(folder)}, and may hold "
                    "rows that were deleted. Give the table's own folder as the corpus."
                )
            folder = folder.rpartition("/")[0]
