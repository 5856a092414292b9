"""The shards of a corpus, and what is remembered about each one that has been read."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from wsd.errors import InputError
from wsd.files import File, file_system, from_uri, list_files, shown, to_uri
from wsd.readers.compression import DAMAGED
from wsd.readers.corpus import corpus_format
from wsd.readers.names import is_never_empty
from wsd.readers.options import ReadOptions
from wsd.text.forms import Form
from wsd.wording import list_some

if TYPE_CHECKING:
    from wsd.text.analysis import Analysis

logger = logging.getLogger(__name__)

SKIPPED = "skipped"
SCHEMES = {"conllu": "ud", "tagged": "penn"}  # the formats that supply their own tags
_DELTA_LOG = "/_delta_log/"
_MARKERS = ("_SUCCESS", "_committed", "_started", "_metadata", "_common_metadata", ".DS_Store")


class Search(NamedTuple):
    """What is wanted of a shard for one target, or what was taken from it."""

    forms: frozenset[Form]
    analysis: str  # the key


@dataclass(frozen=True)
class Shard:
    source: str  # its URI
    format: str
    options: ReadOptions
    size: int = 0
    stamp: str | None = None  # changes when the content does; None when that is not known
    searches: Mapping[str, Search] = field(default_factory=dict)  # by target
    occurrences: int = 0
    forgotten: tuple[str, ...] = ()  # the marks of documents that the user removed

    @property
    def path(self) -> str:
        return from_uri(self.source)

    @property
    def why_skipped(self) -> str:
        if corpus_format(self.path, self.options) is None:
            return "its name shows no known format; pass --format"
        return "Spark cannot read a file or folder whose name starts with _ or a dot; rename it"


def forgotten_mark(doc_id: str, position: int = -1, text_hash: int = 0) -> str:
    """An id that is only a position would point at another document once the shard is edited."""
    return text_mark(text_hash) if doc_id == str(position) else f"id {doc_id}"


def text_mark(text_hash: int) -> str:
    return f"text {text_hash}"


def list_shards(pattern: str, options: ReadOptions, *, outside: str | None = None) -> list[Shard]:
    """The shards under a user's path. Files that cannot be read are `SKIPPED`, and named."""
    files = list_files(pattern, "corpus")
    shards = _shards(
        [f for f in files if not (outside and f.path.startswith(outside + "/"))], options
    )
    skipped = [f"{shown(one.path)} ({one.why_skipped})" for one in shards if one.format == SKIPPED]
    if len(skipped) == len(shards):
        raise InputError(f"{pattern}: nothing to read. {list_some(skipped)}".strip())
    if skipped:
        logger.warning("Not read: %s.", list_some(skipped))
    return shards


def fit_to_corpus(analysis: "Analysis", shards: Sequence[Shard]) -> "Analysis":
    """A parsed analysis takes the corpus's own tags if it has them, or else needs a pipeline."""
    from wsd.text.analysis import SUPPLIED, Analysis, pipeline_version

    schemes = sorted(SCHEMES[shard.format] for shard in shards if shard.format in SCHEMES)
    if analysis.tagger and schemes:
        return Analysis(analysis.language, SUPPLIED + schemes[0])
    if analysis.tagger:
        pipeline_version(analysis.tagger)
    return analysis


def look_again(shard: Shard) -> Shard | None:
    """A known shard as it is now, or None if it is gone."""
    system = file_system(shard.path)
    files = list(system.list(shard.path)) if system.exists(shard.path) else []
    return next((now for now in _shards(files, shard.options) if now.source == shard.source), None)


def _shards(files: Sequence[File], options: ReadOptions) -> list[Shard]:
    # A Delta table's newest commit stands for its content.
    tables = {
        file.path.partition(_DELTA_LOG)[0]: file
        for file in sorted(files)
        if _DELTA_LOG in file.path and file.path.partition(_DELTA_LOG)[2][:-5].isdecimal()
        if file.path.endswith(".json")
    }
    shards = []
    for root, commit in tables.items():
        size = sum(file.size for file in files if file.path.startswith(root + "/"))
        version = int(commit.path.partition(_DELTA_LOG)[2][:-5])
        shards.append(Shard(to_uri(root), "delta", options, size, f"{version} {commit.modified}"))
    in_tables = tuple(root + "/" for root in tables)
    for file in {file.path: file for file in files}.values():
        parts = file.inside.split("/")
        if file.path.startswith(in_tables) or _is_marker(parts[-1]):
            continue
        hidden = any(part.startswith(("_", ".")) or part.endswith("_COPYING_") for part in parts)
        format = None if hidden else corpus_format(file.path, options)
        if format == "delta":
            raise InputError(f"{shown(file.path)} is in no Delta table. Leave out --format.")
        if format and not file.size and is_never_empty(file.path):
            raise InputError(f"{shown(file.path)}: {DAMAGED}")
        stamp = f"{file.size} {file.modified}"
        shards.append(Shard(to_uri(file.path), format or SKIPPED, options, file.size, stamp))
    return shards


def _is_marker(name: str) -> bool:
    """What Spark, Hadoop and macOS leave beside the data."""
    is_flag = name.startswith(_MARKERS) and corpus_format(name, ReadOptions()) is None
    return is_flag or name.startswith("._") or name.endswith(".crc")
