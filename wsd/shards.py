"""A shard of a corpus, and what a store remembers about each one that it has read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from wsd.files import from_uri, shown
from wsd.readers.corpus import corpus_format
from wsd.readers.names import is_archive
from wsd.readers.options import ReadOptions
from wsd.text.forms import Form

if TYPE_CHECKING:
    from wsd.text.analysis import Analysis

SKIPPED = "skipped"
SCHEMES = {"conllu": "ud", "tagged": "penn"}  # the formats that supply their own tags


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
    forgotten: frozenset[str] = frozenset()  # see `wsd.forgetting`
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


def fit_to_corpus(analysis: "Analysis", shards: Sequence[Shard]) -> "Analysis":
    """A parsed analysis takes the corpus's own tags if it has them, or else needs a pipeline."""
    from wsd.text.analysis import SUPPLIED, Analysis, pipeline_version

    schemes = sorted(SCHEMES[shard.format] for shard in shards if shard.format in SCHEMES)
    if analysis.tagger and schemes:
        return Analysis(analysis.language, SUPPLIED + schemes[0])
    if analysis.tagger:
        pipeline_version(analysis.tagger)
    return analysis
