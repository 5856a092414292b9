"""What is learned for one target: its decision lists and all that is needed to apply them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wsd.core.config import Target
from wsd.core.errors import InputError
from wsd.encoder.head import Head
from wsd.features.extractor import FeatureSet
from wsd.model.decision_list import DecisionList
from wsd.text.analysis import Analysis

TOP = "top"  # the list that every occurrence starts in
PINNED = "pinned"  # the user's rules, which overrule it
UNPARSED = "before parsing"  # decides alone where it is sure; see `stages`
WITH_ENCODER = "with encoder"  # the rules again, as they are weighted beside an encoder


Corrections = Mapping[str, str]  # the key of a window -> its sense

SEEDS, EXAMPLES, FORMS, DEFINITIONS = "seeds", "examples", "forms", "definitions"


class Origin(NamedTuple):
    """How a model was learned."""

    material: str  # SEEDS, EXAMPLES, FORMS or DEFINITIONS
    learner: str = ""  # the name of a published one
    encoder: str = ""  # the name of one that helped


@dataclass(frozen=True)
class TargetModel:
    target: Target
    analysis: Analysis
    features: FeatureSet
    origin: Origin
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
        return self.origin.material == SEEDS

    @property
    def method(self) -> str:
        """The origin in words, as people see it and as the stored format spells it."""
        material, learner, encoder = self.origin
        helper = encoder and f"{'encoder' if self.head else 'taught by'} {encoder}"
        return ", ".join(filter(None, [material, learner, helper]))

    @property
    def all_senses(self) -> list[str]:
        """Those that were learned, and those that are only configured."""
        return sorted({*self.senses, *(sense.name for sense in self.target.senses)})

    @property
    def learned(self) -> bool:
        return bool(self.lists)


Models = dict[str, TargetModel]  # by target


def require_some_learned(models: Collection[TargetModel]) -> None:
    if not any(model.learned for model in models):
        notes = [note for model in models for note in model.notes]
        raise InputError("\n".join(["No target could be learned.", *notes]))
