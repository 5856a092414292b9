"""Confusion sets: where each sense has its own spellings, the corpus labels itself."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

import pyarrow as pa

from wsd.core.config import Target
from wsd.learn.seeds.hits import SeedHits, TargetHits
from wsd.model.target_model import FORMS, Origin, TargetModel
from wsd.text.forms import spelling

MAX_SPELLED_OUT = 20_000  # occurrences per target


def is_confusion_set(target: Target) -> bool:
    return not target.acronym and any(sense.forms for sense in target.senses)


def spelled_senses(targets: Mapping[str, Target], name: str, rows: pa.Table) -> list[str | None]:
    """The sense that each occurrence is spelled as, if any."""
    target = targets[name]
    senses = {spelling(form, target): one.name for one in target.senses for form in one.forms}
    return [senses.get(spelling(word, target)) for word in rows["word"].to_pylist()]


def checked(model: TargetModel) -> TargetModel:
    """Name the senses that the corpus never spells out. One sense alone is no model."""
    lists = model.lists if len(model.senses) > 1 else {}
    return replace(
        model, origin=Origin(FORMS), lists=lists, notes=_notes(model.target, model.senses)
    )


def form_hits(
    target: Target, words: Mapping[str, int], learned_from: Collection[str]
) -> TargetHits:
    """From the count of each word as it is written, and the words in the sample to learn from."""
    counts: Counter[str] = Counter()
    for word, count in words.items():
        counts[spelling(word, target)] += count
    forms = {
        spelling(form, target): (one.name, form) for one in target.senses for form in one.forms
    }
    hits = [SeedHits(*forms[spelled], counts[spelled], 0, None) for spelled in forms]
    senses = {forms[spelling(word, target)][0] for word in learned_from}
    senses |= {sense.name for sense in target.senses if sense.pin and learned_from}
    spelled_out, notes = sum(one.hits for one in hits), list(_notes(target, senses))
    return TargetHits(target.name, counts.total(), spelled_out, len(senses) > 1, hits, notes)


def _notes(target: Target, learned: Collection[str]) -> tuple[str, ...]:
    return tuple(
        f"{target.name}.senses.{sense.name}: none of its forms ({', '.join(sense.forms)}) occurs "
        "in the text that is learned from, so this sense cannot be learned. Add text that has them."
        for sense in target.senses
        if sense.name not in learned
    )
