"""The one way to learn models, for the commands, the Python API and the Spark ML stage alike."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import pyarrow as pa

from wsd.core.config import Target
from wsd.encoder.vectors import Encoder
from wsd.learn.acronyms import learn_acronym, teaching_draw
from wsd.learn.examples import confusion
from wsd.learn.examples.training import MAX_EXAMPLES, MAX_UNLABELLED, train_target
from wsd.learn.examples.with_encoder import without_encoder
from wsd.learn.material import Material
from wsd.learn.method import Method
from wsd.learn.seeds.loop import bootstrap, in_groups
from wsd.learn.seeds.with_encoder import with_encoder
from wsd.learn.source import NO_EXAMPLES, Draw, Source
from wsd.learn.teaching.answers import corrected, with_earlier_answers
from wsd.model.target_model import Models, TargetModel
from wsd.text.analysis import Analysis


def fit(source: Source, material: Material, method: Method) -> Models:
    """A model per target. One that cannot be learned has no lists, and its notes say why."""
    if material.examples is not None:
        models = _from_examples(source, material, method)
    else:
        spelled = {n: one for n, one in material.targets.items() if confusion.is_confusion_set(one)}
        acronyms = {name: one for name, one in material.targets.items() if one.acronym}
        seeded = [one for n, one in material.targets.items() if not (n in spelled or one.acronym)]
        models = _from_seeds(source, seeded, method) if seeded else {}
        models |= _from_spellings(source, spelled, method) if spelled else {}
        models |= from_definitions(source, acronyms, method) if acronyms else {}
    if not method.keeps_encoder:
        models = {name: without_encoder(model) for name, model in models.items()}
    return with_earlier_answers(source, models, material.earlier)


def _from_seeds(source: Source, targets: list[Target], method: Method) -> Models:
    models: dict[str, TargetModel] = {}
    for group in in_groups(targets, method.from_seeds):
        with source.evidence() as evidence:
            models |= bootstrap(evidence, group, method.analysis, method.from_seeds)
    learned = {name: model for name, model in models.items() if model.learned}
    if method.encoder and learned:
        teach = partial(_teach_encoder, learned, method.encoder)
        draws = [Draw(list(learned), MAX_UNLABELLED)]
        models |= source.fit_each(teach, NO_EXAMPLES, draws, method.encoder)
    return models


def _from_spellings(source: Source, targets: Mapping[str, Target], method: Method) -> Models:
    # The document gets no say, since it uses both "their" and "there". No encoder is used, since it
    # would read the answer off the word.
    targets = {name: replace(one, one_sense_per_document=False) for name, one in targets.items()}
    material, method = Material(targets, NO_EXAMPLES), replace(method, encoder=None)
    models = _train_each(source, material, method, [spelled_out(targets)], hide_form=True)
    return {name: confusion.checked(model) for name, model in models.items()}


def from_definitions(source: Source, targets: Mapping[str, Target], method: Method) -> Models:
    learn = partial(_learn_acronym, targets, method.analysis.surface)
    models = source.fit_each(learn, NO_EXAMPLES, [teaching_draw(targets)], None)
    return {name: models.get(name) or learn(name, NO_EXAMPLES) for name in sorted(targets)}


def spelled_out(targets: Mapping[str, Target]) -> Draw:
    """The occurrences of confusion sets that are learned from."""
    return Draw(
        list(targets), confusion.MAX_SPELLED_OUT, partial(confusion.spelled_senses, targets)
    )


def _from_examples(source: Source, material: Material, method: Method) -> Models:
    """Corrected occurrences are examples too, and the examples seed a bootstrap on the corpus."""
    draws = [Draw(list(material.targets), MAX_UNLABELLED)] if material.uses_corpus else []
    earlier = (material.earlier[name] for name in material.targets if name in material.earlier)
    if corrections := {one.target.name: one.corrections for one in earlier if one.corrections}:
        draws.append(corrected(corrections, MAX_EXAMPLES))
    return _train_each(source, material, method, draws, hide_form=False)


def _train_each(
    source: Source, material: Material, method: Method, draws: list[Draw], *, hide_form: bool
) -> Models:
    train = partial(_train, replace(material, examples=None, earlier={}), method, hide_form)
    models = source.fit_each(train, material.examples, draws, method.encoder)
    # A target with no row may still have dictionary entries.
    return {name: models.get(name) or train(name, NO_EXAMPLES) for name in sorted(material.targets)}


# These are sent to the executors, so they are no closures.


def _train(
    material: Material, method: Method, hide_form: bool, name: str, rows: pa.Table
) -> TargetModel:
    how = method.analysis, method.from_examples, material.inventory, method.encoder
    return train_target(rows, material.targets[name], *how, hide_form=hide_form)


def _learn_acronym(
    targets: Mapping[str, Target], analysis: Analysis, name: str, rows: pa.Table
) -> TargetModel:
    return learn_acronym(targets[name], analysis, rows)


def _teach_encoder(models: Models, encoder: Encoder, name: str, rows: pa.Table) -> TargetModel:
    return with_encoder(models[name], rows, encoder)
