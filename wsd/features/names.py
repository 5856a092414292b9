"""How features are spelled. A feature's name is its rule, so it is written for people."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from wsd.text.scalars import NO_TEXT, scalar

NEARBY = '"{}" nearby'
JUST_BEFORE = '"{}" just before'
JUST_AFTER = '"{}" just after'
TWO_BEFORE = '"{}" two before'
TWO_AFTER = '"{}" two after'
BETWEEN = 'between "{}" and "{}"'
WRITTEN = 'written "{}"'
SPELLED_OUT = '"{}" in the document'  # an acronym's long form
EDGE = "∅"  # stands for the word beyond either end of the text
NO_RULE = "the most likely sense, with no rule for it"


def spell(template: str, *words: pa.Array) -> pa.Array:
    """`template.format`, for arrays."""
    first, *rest = map(scalar, template.split("{}"))
    parts = [part for pair in zip(words, rest, strict=True) for part in pair]
    return pc.binary_join_element_wise(first, *parts, scalar(""))


def subject_of(name: str, template: str) -> str | None:
    """The word that a template was filled with, if the name came from that template."""
    match = re.fullmatch(re.escape(template).replace(r"\{\}", "(.+)"), name)
    return match[1] if match else None


def nearby_words(names: pa.Array) -> pa.Array:
    """The word of each `NEARBY` feature, and null for every other feature."""
    prefix, suffix = NEARBY.split("{}")
    matches = pc.and_(pc.starts_with(names, prefix), pc.ends_with(names, suffix))
    return pc.if_else(matches, pc.utf8_slice_codeunits(names, len(prefix), -len(suffix)), NO_TEXT)
