"""What is learned for one target: its decision lists and all that is needed to apply them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from wsd.config import Target
from wsd.encoder.head import Head
from wsd.errors import InputError
from wsd.rules.decision_list import DecisionList
from wsd.text.analysis import Analysis
from wsd.text.features import FeatureSet

TOP = "top"  # the list that every occurrence starts in
PINNED = "pinned"  # the user's rules, which overrule it
WITH_ENCODER = "with encoder"  # the rules again, as they are weighted beside an encoder


@dataclass(frozen=True)
class TargetModel:
    target: Target
    analysis: Analysis
    features: FeatureSet
    method: str  # how it was learned, in words
    senses: tuple[str, ...] = ()  # the columns of the lists' weights and counts
    lists: dict[str, DecisionList] = field(default_factory=dict)  # empty if learning failed
    notes: tuple[str, ...] = ()  # what the user should know, such as why learning failed
    # Facts for reports: `occurrences`, `labelled` (a count per sense), `history`, `seeds`.
    training: dict[str, Any] = field(default_factory=dict)
    corrections: dict[str, str] = field(default_factory=dict)  # hash of a window -> its sense
    tempering: float = 1.0  # calibrates the lists' probabilities; see `tempered`
    head: Head | None = None  # an encoder's part, for where the rules are unsure
    version: int = 0  # given by the store

    @property
    def needs_windows(self) -> bool:
        """Whether labelling reads the raw text even where the stored analysis is current."""
        return bool(self.corrections or self.head)

    @property
    def uses_document(self) -> bool:
        """Whether a document's other occurrences have a say in each label."""
        return self.learned and self.target.one_sense_per_document

    @property
    def from_seeds(self) -> bool:
        return self.method.startswith("seeds")

    @property
    def learned(self) -> bool:
        return bool(self.lists)


def require_some_learned(models: Collection[TargetModel]) -> None:
    if not any(model.learned for model in models):
        notes = [note for model in models for note in model.notes]
        raise InputError("\n".join(["No target could be learned.", *notes]))
