"""What the user knows about the senses beforehand: hierarchy, definitions, idioms, word classes."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class SenseEntry:
    sense: str
    definition: str = ""
    examples: tuple[str, ...] = ()  # plain sentences that use the target in this sense
    idioms: tuple[str, ...] = ()  # words in dictionary form, such as "keep promise"
    pos: str | None = None  # Universal part of speech


@dataclass(frozen=True)
class Inventory:
    parents: dict[str, str] = field(default_factory=dict)  # sense -> the sense above it
    entries: dict[str, list[SenseEntry]] = field(default_factory=dict)  # by target
    classes: dict[str, tuple[str, ...]] = field(default_factory=dict)  # class -> its words


def lineage(sense: str, parents: Mapping[str, str]) -> list[str]:
    """The sense and those above it, up to its major sense."""
    senses = [sense]
    while senses[-1] in parents:
        senses.append(parents[senses[-1]])
    return senses
