"""Label marked examples, as the Spark job would label them in their documents."""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import pyarrow as pa

from wsd.core.records import Document, Example, Label
from wsd.core.wording import list_some
from wsd.model.labelling import label_occurrences
from wsd.model.target_model import TargetModel
from wsd.text.finder import Finder, Hit
from wsd.text.forms import forms_of
from wsd.text.occurrences import document_rows, occurrence_table, with_columns

logger = logging.getLogger(__name__)

Labeller = Callable[[pa.Table, Mapping[str, TargetModel]], pa.Table]


def _in_this_process(occurrences: pa.Table, models: Mapping[str, TargetModel]) -> pa.Table:
    return label_occurrences(occurrences, models, marked=True)


def predict(
    examples: Sequence[Example],
    models: Mapping[str, TargetModel],
    labeller: Labeller = _in_this_process,
) -> list[Label]:
    """A label per example. One whose target has no model gets no sense."""
    unknown = sorted({example.target for example in examples} - set(models))
    if unknown:
        logger.warning(
            "No model for %s; the store has %s.", list_some(unknown), list_some(sorted(models))
        )
    labels = labeller(_occurrences(examples, models), models)
    found = [
        Label(one.start_char, one.end_char, one.target, one.word, None, None, None, 0)
        for one in examples
    ]
    columns = (labels[name].to_pylist() for name in ("doc_id", *Label._fields))
    for index, *label in zip(*columns, strict=True):
        if index:
            found[int(index)] = Label(*label)
    return found


def _occurrences(examples: Sequence[Example], models: Mapping[str, TargetModel]) -> pa.Table:
    """`doc_id` holds the example's index; it is empty for the text's other occurrences."""
    documents = defaultdict(list)
    for index, example in enumerate(examples):
        if example.target in models:
            documents[example.target, example.text].append(index)
    finders = {
        name: Finder({name: forms_of(model.target)})
        for name, model in models.items()
        if model.uses_document or model.target.acronym
    }
    rows, indexes = [], []
    for position, ((name, text), members) in enumerate(documents.items()):
        spans = [(Hit(examples[i].start_char, examples[i].end_char, name), i) for i in members]
        if name in finders:
            hits = finders[name].find(text)
            said = {hit[:3]: hit.expansion for hit in hits}
            spans = [(hit._replace(expansion=said.get(hit[:3])), i) for hit, i in spans]
            if models[name].target.acronym:  # its long forms are no occurrences to label
                hits = [hit for hit in hits if hit.expansion]
            spans += [(hit, -1) for hit in _unmarked(hits, spans)]
        spans.sort()
        rows += document_rows("", Document(position, "", text), [hit for hit, _ in spans])
        indexes += [index for _, index in spans]
    ids = pa.array([str(index) if index >= 0 else "" for index in indexes], pa.string())
    hints = pa.array(
        [examples[index].pos if index >= 0 else None for index in indexes], pa.string()
    )
    return with_columns(occurrence_table(rows), {"doc_id": ids}).append_column("pos", hints)


def _unmarked(hits: Sequence[Hit], marked: Sequence[tuple[Hit, int]]) -> list[Hit]:
    taken = {at for hit, _ in marked for at in range(hit.start_char, hit.end_char)}
    others = []
    for hit in sorted(hits, key=lambda hit: (hit.start_char, -hit.end_char)):
        span = range(hit.start_char, hit.end_char)
        if taken.isdisjoint(span):
            others.append(hit)
            taken.update(span)
    return others
