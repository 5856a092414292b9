"""How features are spelled. A feature's name is its rule, so it is written for people."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

NEARBY = '"{}" nearby'
JUST_BEFORE = '"{}" just before'
JUST_AFTER = '"{}" just after'
TWO_BEFORE = '"{}" two before'
TWO_AFTER = '"{}" two after'
BETWEEN = 'between "{}" and "{}"'
WRITTEN = 'written "{}"'
EDGE = "∅"  # stands for the word beyond either end of the text
NO_RULE = "the most likely sense, with no rule for it"


def spell(template: str, *words: pa.Array) -> pa.Array:
    """`template.format`, for arrays."""
    first, *rest = template.split("{}")
    parts = [part for pair in zip(words, rest, strict=True) for part in pair]
    return pc.binary_join_element_wise(first, *parts, "")


def subject_of(name: str, template: str) -> str | None:
    """The word that a template was filled with, if the name came from that template."""
    match = re.fullmatch(re.escape(template).replace(r"\{\}", "(.+)"), name)
    return match[1] if match else None


def nearby_words(names: pa.Array) -> pa.Array:
    """The word of each `NEARBY` feature, and null for every other feature."""
    prefix, suffix = NEARBY.split("{}")
    matches = pc.and_(pc.starts_with(names, prefix), pc.ends_with(names, suffix))
    return pc.if_else(matches, pc.utf8_slice_codeunits(names, len(prefix), -len(suffix)), None)


class Types(NamedTuple):
    """Names taken apart: `"heron" nearby` has the type `"{}" nearby` and the subject `heron`."""

    templates: list[str]
    numbers: np.ndarray  # each name's place among the templates
    subjects: pa.Array

    @classmethod
    def of(cls, names: pa.Array) -> "Types":
        subjects = pc.struct_field(pc.extract_regex(names, r'(?s)"(?P<subject>.*)"'), "subject")
        types = pc.replace_substring_regex(names, r'(?s)".*"', '"{}"').dictionary_encode()
        return cls(types.dictionary.to_pylist(), types.indices.to_numpy(), subjects)

    def where(self, *templates: str) -> np.ndarray:
        """The positions of the names of these types."""
        wanted = np.array([template in templates for template in self.templates], bool)
        return np.flatnonzero(wanted[self.numbers])

    def factors(self, by_pattern: Mapping[str, float]) -> np.ndarray:
        """For each name, the product of the factors whose pattern its type matches."""
        products = [
            math.prod(by for pattern, by in by_pattern.items() if re.search(pattern, template))
            for template in self.templates
        ]
        return np.array(products, float)[self.numbers]
