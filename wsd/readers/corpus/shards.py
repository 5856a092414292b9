"""A shard of a corpus, and what a store remembers about each one that it has read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from wsd.readers.corpus.documents import corpus_format
from wsd.readers.files.names import is_archive
from wsd.readers.options import ReadOptions
from wsd.system.files import from_uri, shown
from wsd.text.forms import Form

SKIPPED = "skipped"
CATALOGUED = "table"  # a view, or a table that is not Delta's, which only Spark can read
SCHEMES = {"conllu": "ud", "tagged": "penn"}  # the formats that supply their own tags


class Search(NamedTuple):
    """What is wanted of a shard for one target, or what was taken from it."""

    target: str
    forms: frozenset[Form]
    analysis: str  # the key


Searches = frozenset[Search]  # most shards have the same, so what follows from them is cached


@dataclass(frozen=True)
class Shard:
    source: str  # its URI
    format: str
    options: ReadOptions
    size: int = 0
    stamp: str | None = None  # changes when the content does; None when that is not known
    searches: Searches = frozenset()
    occurrences: int = 0
    forgotten: frozenset[str] = frozenset()  # see forgetting.py
    corpus: str = ""  # the path that the user named when it was first read, up to any wildcard
    added: int = 0  # a shard that a later run found has a higher number
    gone: bool = False

    @property
    def path(self) -> str:
        return from_uri(self.source)

    def __str__(self) -> str:
        return shown(self.path)

    @property
    def why_skipped(self) -> str:
        if corpus_format(self.path, self.options) is None:
            return "its name shows no known format; pass --format"
        if is_archive(self.path) and not re.search("/[_.]", self.path):
            return "it has been unpacked beside itself"
        return "Spark cannot read a file or folder whose name starts with _ or a dot; rename it"


def tag_scheme(shards: Iterable[Shard]) -> str | None:
    """That of the tags which the shards bring, if any do."""
    return min((SCHEMES[shard.format] for shard in shards if shard.format in SCHEMES), default=None)
