"""Give models their answers: new ones, or those of the models that they replace."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial

import pyarrow as pa
from threadpoolctl import threadpool_limits

from wsd.core.config import OTHER
from wsd.core.wording import counted, list_some
from wsd.learn.source import NO_EXAMPLES, Draw, Source
from wsd.learn.teaching.adjusting import can_be_taught, with_senses
from wsd.learn.teaching.lesson import MAX_ANSWERS, POOL, Lesson
from wsd.model.labelling import window_keys
from wsd.model.target_model import EXAMPLES, Corrections, Models, TargetModel

_WINDOW = "before", "word", "after"


def with_answers(source: Source, models: Models, answers: Mapping[str, Corrections]) -> Models:
    """An answer may name a new sense. A model that already has its answers stays as it is."""
    changed = {}
    for name, model in models.items():
        corrections = dict(sorted({**model.corrections, **answers.get(name, {})}.items()))
        if corrections != model.corrections:
            wider = with_senses(model, answers[name].values())
            changed[name] = replace(wider, corrections=corrections)
    return models | _taught(source, changed, {})


def with_earlier_answers(source: Source, models: Models, earlier: Models) -> Models:
    """An answer with a sense that the configuration has dropped still wins, and teaches nothing."""
    heirs, gained = {}, {}
    for name, model in models.items():
        if (old := earlier.get(name)) and old.corrections:
            listed = (
                old.senses
                if old.origin.material == EXAMPLES
                else [one.name for one in old.target.senses]
            )
            on_the_spot = set(old.senses).difference(listed)
            known = {OTHER, *model.all_senses, *on_the_spot}
            wider = with_senses(model, known.intersection(old.corrections.values()))
            heirs[name] = replace(wider, corrections=old.corrections)
            gained[name] = set(model.senses) - {OTHER, *old.senses}
    return models | _taught(source, heirs, gained)


def corrected(corrections: Mapping[str, Corrections], limit: int) -> Draw:
    """The occurrences that have a correction, each with its sense."""
    return Draw(list(corrections), limit, partial(_corrected_senses, corrections), _WINDOW)


def _taught(source: Source, models: Models, gained: Mapping[str, Collection[str]]) -> Models:
    if not (pupils := {name: one for name, one in models.items() if can_be_taught(one)}):
        return models
    corrections = {name: one.corrections for name, one in pupils.items()}
    draws = [Draw(list(pupils), POOL), corrected(corrections, MAX_ANSWERS)]
    return models | source.fit_each(partial(_teach, pupils, gained), NO_EXAMPLES, draws, None)


# These are sent to the executors, so they are no closures.


def _teach(
    models: Models, gained: Mapping[str, Collection[str]], name: str, rows: pa.Table
) -> TargetModel:
    with threadpool_limits(1):
        lesson = Lesson(models[name], rows)
        answers, notes = dict(lesson.model.corrections), lesson.model.notes
        # `other` meant none of the senses of that time, and must not hold back one named since.
        labels = lesson.labels() if gained.get(name) and lesson.keys else {}
        outdated = [k for k in labels if labels[k] in gained[name] and answers.get(k) == OTHER]
        for key in outdated:
            del answers[key]
        if outdated:
            notes += (
                f"{name}: dropped {counted(len(outdated), 'answer')} `other`, where the new sense "
                f"{list_some(sorted({labels[key] for key in outdated}))} fits.",
            )
        return replace(lesson.taught(answers), corrections=answers, notes=notes)


def _corrected_senses(
    corrections: Mapping[str, Corrections], name: str, rows: pa.Table
) -> list[str | None]:
    return list(map(corrections[name].get, window_keys(rows)))
