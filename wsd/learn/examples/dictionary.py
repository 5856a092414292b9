"""What an inventory adds to training: examples made of its entries, idioms and word classes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from wsd.core.config import PARTS_OF_SPEECH, Target
from wsd.core.inventory import Inventory, SenseEntry
from wsd.core.records import Example
from wsd.features.extractor import FeatureSet
from wsd.features.matrix import fixed_point
from wsd.model.decision_list import DecisionList
from wsd.text.finder import Finder
from wsd.text.forms import forms_of, with_forms
from wsd.text.lexicon import fold

_ORDER_WEIGHT = 0.9


def entries_of(target: Target, inventory: Inventory) -> list[SenseEntry]:
    """The inventory's, and the definitions that the configuration gives."""
    defined = [SenseEntry(one.name, one.definition) for one in target.senses if one.definition]
    return [*inventory.entries.get(target.name, ()), *defined]


def with_inventory(features: FeatureSet, target: Target, inventory: Inventory) -> FeatureSet:
    idioms = {fold(idiom) for entry in entries_of(target, inventory) for idiom in entry.idioms}
    members = {
        f"{fold(word)}\t{fold(name)}" for name, words in inventory.classes.items() for word in words
    }
    return replace(features, idioms=tuple(sorted(idioms - {""})), classes=tuple(sorted(members)))


def dictionary_examples(
    target: Target, entries: Sequence[SenseEntry], language: str
) -> Iterator[Example]:
    """Each entry's sentences and idioms that have the target in them, and its definition."""
    if not entries:
        return
    inflected = with_forms(replace(target, forms=()), language, PARTS_OF_SPEECH)
    finder = Finder(
        {target.name: forms_of(replace(target, language=language)) | forms_of(inflected)}
    )
    for entry in entries:
        defining = [f"{target.name}: {entry.definition}"] if entry.definition else []
        for text in (*entry.examples, *entry.idioms, *defining):
            for start, end, *_ in sorted(finder.find(text))[:1]:
                yield Example("", target.name, text, start, end, (entry.sense,), entry.pos)


def with_order_as_prior(
    rules: DecisionList, entries: Sequence[SenseEntry], senses: Sequence[str]
) -> DecisionList:
    """Within a part of speech, dictionaries put the commonest sense first."""
    assert rules.prior is not None
    listed: Counter[str | None] = Counter()
    ranks: dict[str, int] = {}
    for entry in entries:
        listed[entry.pos] += 1
        ranks.setdefault(entry.sense, listed[entry.pos])
    handicap = _ORDER_WEIGHT * np.log([ranks.get(sense, 1) for sense in senses])
    return replace(rules, prior=fixed_point(rules.prior - handicap))
