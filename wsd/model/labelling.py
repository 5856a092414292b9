"""Apply models to occurrences. The Spark jobs, the commands and the Python API all come here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.features import names
from wsd.features.extractor import extract_features, features_of_each
from wsd.features.matrix import Features
from wsd.features.parts_of_speech import has_pos, ruled_out
from wsd.model.cascade import TargetBatch, revised_by_encoders
from wsd.model.decision_list import POOLED, Decisions, tempered
from wsd.model.defined import MOST_CONFIDENCE, with_definitions
from wsd.model.discourse import Discourse
from wsd.model.routing import follow
from wsd.model.stages import first_stage, is_unsure, second_stage
from wsd.model.target_model import PINNED, TOP, WITH_ENCODER, TargetModel
from wsd.text.blocks import LongDocument, blocks
from wsd.text.lexicon import normalize
from wsd.text.occurrences import OCCURRENCES, by_target, places_of, select_forms, stable_hash
from wsd.text.scalars import NO_TEXT, scalar

LABEL_COLUMNS = pa.schema(
    {
        "sense": pa.string(),
        "confidence": pa.float64(),
        "rule": pa.string(),
        "model_version": pa.int64(),
    }
)
_PLACE = ("source", "doc_id", "start_char", "end_char", "target", "word")
LABELS = pa.schema([*map(OCCURRENCES.field, _PLACE), *LABEL_COLUMNS])
CORRECTED = "corrected by the user"
_CONFIDENCE_DIGITS = 4
_LEAST_PROBABILITY = 1e-100

_Question = tuple[pa.Table, TargetModel, Mapping[str, Discourse]]


def label_occurrences(
    occurrences: pa.Table, models: Mapping[str, TargetModel], *, marked: bool = False
) -> pa.Table:
    """The occurrences, grouped by target, with `LABEL_COLUMNS` added.

    Rows that lack their model's forms are dropped, unless they are `marked` in examples.
    If there is a `vector` column, it comes back with the vectors that an encoder had to add.
    """
    asked = []
    for name, rows in by_target(occurrences):
        rows = rows if marked else select_forms(rows, models[name].target)
        if len(rows):
            asked.append((rows, models[name]))
    return _labelled(occurrences.schema, _decided(asked, {}))


def label_in_blocks(
    batches: Iterable[pa.RecordBatch],
    models: Mapping[str, TargetModel],
    rows: int,
    *,
    marked: bool = False,
) -> Iterator[pa.Table]:
    """The same for a stream, with about so many rows in memory, however long a document is."""
    for block in blocks(batches, rows):
        yield from label_block(block, models, marked=marked)


def label_block(
    block: pa.Table | LongDocument, models: Mapping[str, TargetModel], *, marked: bool = False
) -> Iterator[pa.Table]:
    if isinstance(block, LongDocument):
        yield from _label_long_document(block, models[block.target], marked)
    else:
        yield label_occurrences(block, models, marked=marked)


def _label_long_document(
    document: LongDocument, model: TargetModel, marked: bool
) -> Iterator[pa.Table]:
    """A first reading adds up the document's evidence, and a second one labels."""
    places = document.select_forms(None if marked else model.target)
    first = first_stage(model)

    def evidence(name: str) -> Iterator[np.ndarray]:
        for rows in document.parts():
            features = extract_features(rows, first.analysis, first.features)
            yield first.lists[name].evidence(features)

    whole = {
        name: Discourse.of(places, len(model.senses), evidence(name))
        for name in (TOP, WITH_ENCODER)
        if model.uses_document and name in model.lists and model.lists[name].decide == POOLED
    }
    for rows in document.parts():
        yield _labelled(rows.schema, _decided([(rows, model)], whole))


def _labelled(columns: pa.Schema, decided: Iterable[TargetBatch]) -> pa.Table:
    schema = pa.schema([*columns, *LABEL_COLUMNS])
    parts = []
    for model, rows, _, decisions, _ in decided:
        versions = pa.array(np.full(len(rows), model.version, np.int64))
        labels = [*_labels(rows, model, decisions), versions]
        own = rows.columns[: len(columns)]  # an encoder may have added its vectors
        parts.append(pa.Table.from_arrays([*own, *labels], schema=schema))
    return pa.concat_tables(parts) if parts else schema.empty_table()


def decide(occurrences: pa.Table, model: TargetModel) -> Decisions:
    """What the model says of one target's occurrences."""
    return _decided([(occurrences, model)], {})[0].decisions


def reach_main_list(occurrences: pa.Table, model: TargetModel) -> np.ndarray:
    """Which of one target's occurrences start in the main list, and not in `UNPARSED`."""
    if not model.analysis.parses_below:
        return np.ones(len(occurrences), bool)
    [first] = _by_rules([(occurrences, first_stage(model), {})])
    return is_unsure(model, occurrences, first.decisions)


def _decided(
    asked: Sequence[tuple[pa.Table, TargetModel]], whole: Mapping[str, Discourse]
) -> list[TargetBatch]:
    first = _by_rules([(rows, first_stage(model), whole) for rows, model in asked])
    revised = revised_by_encoders(_with_parses(first, [model for _, model in asked]))
    return [_with_definitions(_with_parts_of_speech(batch)) for batch in revised]


def _by_rules(asked: Sequence[_Question]) -> list[TargetBatch]:
    features = features_of_each(
        (rows, model.analysis, model.features) for rows, model, _ in asked if model.learned
    )
    return [
        _ask_rules(rows, model, next(features), whole) if model.learned else _silence(rows, model)
        for rows, model, whole in asked
    ]


def _with_parses(first: Sequence[TargetBatch], models: Sequence[TargetModel]) -> list[TargetBatch]:
    """Targets share the parser's batches, since each may have few unsure rows."""
    batches = [batch._replace(model=model) for batch, model in zip(first, models, strict=True)]
    unsure = {}
    for at, model in enumerate(models):
        if model.analysis.parses_below:
            _ = model.analysis.key  # a missing pipeline shows even if these rows need none
            if (rows := is_unsure(model, first[at].occurrences, first[at].decisions)).any():
                unsure[at] = rows
    asked = [
        (first[at].occurrences.filter(rows), second_stage(models[at]), _discourse(first[at]))
        for at, rows in unsure.items()
    ]
    for (at, rows), second in zip(unsure.items(), _by_rules(asked), strict=True):
        decisions = first[at].decisions.replaced(rows, second.decisions)
        batches[at] = batches[at]._replace(decisions=decisions)
    return batches


def _discourse(batch: TargetBatch) -> Mapping[str, Discourse]:
    """The first stage speaks for the document, since it alone has seen all occurrences."""
    model, rows, features, _, whole = batch
    if whole or not model.uses_document:
        return whole
    evidence = model.lists[TOP].evidence(features)
    return {TOP: Discourse.of(places_of(rows), len(model.senses), [evidence])}


def _with_definitions(batch: TargetBatch) -> TargetBatch:
    if not (batch.model.learned and batch.model.target.acronym):
        return batch
    decisions = with_definitions(batch.occurrences, batch.model, batch.decisions)
    return batch._replace(decisions=decisions)


def _with_parts_of_speech(batch: TargetBatch) -> TargetBatch:
    """They overrule every rule, pinned ones too."""
    model, target = batch.model, batch.model.target
    if not (model.learned and has_pos(target)):
        return batch
    probabilities, answered, rules = batch.decisions
    found = ruled_out(batch.occurrences, target, model.analysis)
    listed = {sense.name: at for at, sense in enumerate(target.senses)}
    places = np.array([listed.get(sense, -1) for sense in model.senses])
    barred = found.senses[:, places] & (places >= 0)
    best = probabilities.argmax(axis=1)
    overruled = barred[np.arange(len(best)), best]
    reasons = (found.reason(row, target, places[best[row]]) for row in np.flatnonzero(overruled))
    rules = pc.replace_with_mask(rules, pa.array(overruled), pa.array(reasons, pa.string()))
    left = np.where(barred, 0, np.maximum(probabilities, _LEAST_PROBABILITY))
    left /= np.maximum(left.sum(axis=1, keepdims=True), _LEAST_PROBABILITY)
    return batch._replace(decisions=Decisions(left, answered & ~barred.all(axis=1), rules))


def _silence(occurrences: pa.Table, model: TargetModel) -> TargetBatch:
    size = len(occurrences)
    nothing = Decisions(np.zeros((size, 1)), np.zeros(size, bool), pa.nulls(size, pa.string()))
    return TargetBatch(model, occurrences, Features.from_rows([]), nothing)


def _ask_rules(
    occurrences: pa.Table, model: TargetModel, features: Features, whole: Mapping[str, Discourse]
) -> TargetBatch:
    has_company = len(occurrences) > 1 or whole
    places = places_of(occurrences) if model.uses_document and has_company else None
    # A capital rules out the metal, but says nothing of why this Mercury is not the planet.
    is_open = not model.target.all_senses_named
    decisions = follow(model.lists, TOP, features, places, whole.get(TOP), over_runner_up=is_open)
    if model.tempering != 1:
        probabilities = tempered(decisions.probabilities, model.tempering)
        decisions = decisions._replace(probabilities=probabilities)
    if PINNED in model.lists:
        pinned = model.lists[PINNED].apply(features)
        decisions = Decisions(
            np.where(pinned.answered[:, None], pinned.probabilities, decisions.probabilities),
            pinned.answered | decisions.answered,
            pc.coalesce(pinned.rules, decisions.rules),
        )
    return TargetBatch(model, occurrences, features, decisions, whole)


def _labels(occurrences: pa.Table, model: TargetModel, decisions: Decisions) -> list[pa.Array]:
    if not model.learned:
        return [pa.nulls(len(occurrences), type) for type in LABEL_COLUMNS.types[:3]]
    probabilities, answered, rules = decisions
    confidence = probabilities.max(axis=1).round(_CONFIDENCE_DIGITS)
    if model.target.acronym:
        confidence = np.minimum(confidence, MOST_CONFIDENCE)
    abstains = ~answered | (confidence < model.target.min_confidence)
    if rules.null_count:
        rules = rules.fill_null(scalar(names.NO_RULE))
    labels = [
        pa.array(model.senses, pa.string()).take(pa.array(probabilities.argmax(1), mask=abstains)),
        pa.array(confidence, mask=~answered),
        rules if answered.all() else pc.if_else(answered, rules, NO_TEXT),
    ]
    if model.corrections:
        senses = pa.array(map(model.corrections.get, window_keys(occurrences)), pa.string())
        corrected = senses.is_valid()
        labels = [
            pc.if_else(corrected, new, old)
            for new, old in zip((senses, 1.0, CORRECTED), labels, strict=True)
        ]
    return labels


def window_keys(occurrences: pa.Table) -> list[str]:
    """A hash of each window, by which corrections find it in any shard or spreadsheet."""
    sides = (occurrences[name].to_pylist() for name in ("before", "word", "after"))
    return [str(stable_hash("\n".join(map(normalize, row)))) for row in zip(*sides, strict=True)]
