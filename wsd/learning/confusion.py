"""Confusion sets: where each sense has its own spellings, the corpus labels itself."""

from dataclasses import replace

import pyarrow as pa

from wsd.config import Target
from wsd.model import TargetModel
from wsd.text.forms import spelling


def is_confusion_set(target: Target) -> bool:
    return any(sense.forms for sense in target.senses)


def labelled_by_form(occurrences: pa.Table, target: Target) -> pa.Table:
    """The occurrences that are spelled as one of the senses, with it in `senses`."""
    senses = {spelling(form, target): [one.name] for one in target.senses for form in one.forms}
    found = [senses.get(spelling(word, target)) for word in occurrences["word"].to_pylist()]
    column = pa.array(found, pa.list_(pa.string()))
    return occurrences.append_column("senses", column).filter(column.is_valid())


def checked(model: TargetModel) -> TargetModel:
    """Name the senses that the corpus never spells out. One sense alone is no model."""
    name = model.target.name
    notes = tuple(
        f"{name}.senses.{sense.name}: none of its forms ({', '.join(sense.forms)}) occurs in the "
        "corpus, so this sense cannot be learned. Add text that has them."
        for sense in model.target.senses
        if sense.name not in model.senses
    )
    lists = model.lists if len(model.senses) > 1 else {}
    return replace(model, method="forms", lists=lists, notes=notes)
