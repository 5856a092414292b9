"""Every type of feature, with its traits. Learners weight rules by these, not by their wording."""

import math
from collections.abc import Mapping
from enum import Flag, auto
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.features import names, rich, syntax, word_classes


class Trait(Flag):
    NONE = 0
    # Where the feature looks.
    TOPIC = auto()  # anywhere in the window
    OWN = auto()  # at the target itself: its spelling, tag or role
    HINT = auto()
    TWO_AWAY = auto()
    NEXT_CONTENT_WORD = auto()
    COLLOCATION = auto()  # at an object, modifier, particle or preposition
    DEPENDENT_ROLE = auto()
    IDIOM = auto()
    # What it says of the word there.
    LEMMA = auto()
    TAG = auto()
    TAG_PAIR = auto()
    CLUSTER = auto()
    WIDE = auto()  # a cluster that is cut near the root
    LISTED_CLASS = auto()


_POSITIONS = {
    **dict.fromkeys(syntax.RELATIONS, Trait.NONE),
    **dict.fromkeys(syntax.COLLOCATIONS, Trait.COLLOCATION),
    **{one: Trait.TWO_AWAY if abs(at) == 2 else Trait.NONE for at, one in rich.OFFSETS.items()},
    **dict.fromkeys((rich.NEXT_BEFORE, rich.NEXT_AFTER), Trait.NEXT_CONTENT_WORD),
}
_WORDS = {
    **dict.fromkeys((rich.WORD, rich.ANY_WORD, *rich.SHAPES), Trait.NONE),
    **dict.fromkeys(word_classes.WIDE_CLUSTERS, Trait.CLUSTER | Trait.WIDE),
    word_classes.CLUSTER: Trait.CLUSTER,
    word_classes.LISTED: Trait.LISTED_CLASS,
    rich.LEMMA: Trait.LEMMA,
    rich.TAG: Trait.TAG,
}
_OWN = names.WRITTEN, syntax.TAGGED, rich.INFLECTION, rich.PART_OF_SPEECH, rich.ROLE
# By template. A type that is not listed has no trait.
TRAITS = {
    **{at.format(word): _POSITIONS[at] | _WORDS[word] for at in _POSITIONS for word in _WORDS},
    **dict.fromkeys((*_OWN, rich.WITH_NEXT, rich.WITH_LAST), Trait.OWN),
    **{one.format(shape): Trait.OWN for one in rich.OWN_SHAPES for shape in rich.SHAPES},
    **dict.fromkeys(rich.TAG_PAIRS, Trait.TAG_PAIR),
    names.NEARBY: Trait.TOPIC,
    rich.CLASS_NEARBY.format(word_classes.LISTED): Trait.LISTED_CLASS,
    rich.DEPENDENT_ROLE: Trait.DEPENDENT_ROLE,
    rich.GIVEN_AS: Trait.HINT,
    rich.IDIOM: Trait.IDIOM,
}


class Types(NamedTuple):
    """Names taken apart: `"heron" nearby` has the type `"{}" nearby` and the subject `heron`."""

    templates: list[str]
    numbers: np.ndarray  # each name's place among the templates
    subjects: pa.Array

    @classmethod
    def of(cls, rules: pa.Array) -> "Types":
        subjects = pc.struct_field(pc.extract_regex(rules, r'(?s)"(?P<subject>.*)"'), "subject")
        types = pc.replace_substring_regex(rules, r'(?s)".*"', '"{}"').dictionary_encode()
        return cls(types.dictionary.to_pylist(), types.indices.to_numpy(), subjects)

    def where(self, *templates: str) -> np.ndarray:
        """The positions of the names of these types."""
        wanted = np.array([template in templates for template in self.templates], bool)
        return np.flatnonzero(wanted[self.numbers])

    def factors(self, by_traits: Mapping[Trait, float]) -> np.ndarray:
        """For each name, the product of the factors whose traits its type has."""
        products = [
            math.prod(by for traits, by in by_traits.items() if traits in _traits(template))
            for template in self.templates
        ]
        return np.array(products, float)[self.numbers]


def _traits(template: str) -> Trait:
    # The target's tag has no quotes, so each tag is a type of its own.
    is_tag = names.subject_of(template, syntax.TAGGED)
    return TRAITS.get(syntax.TAGGED if is_tag else template, Trait.NONE)
