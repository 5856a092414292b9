"""The runs that learn models, and which of those models are promoted."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from wsd.core.config import OTHER
from wsd.core.errors import InputError
from wsd.core.records import Example
from wsd.core.wording import counted
from wsd.evaluation.sheets import Answered, judge_answered
from wsd.intake.inheritance import with_inherited_options
from wsd.intake.intake import Intake
from wsd.learn.discover.unnamed import SAMPLED, UnnamedSense, unnamed_senses
from wsd.learn.fit import fit
from wsd.learn.material import Material
from wsd.learn.method import Method
from wsd.learn.seeds.seeded import common_rules
from wsd.learn.source import Source, TableSource
from wsd.learn.teaching.adjusting import can_be_taught
from wsd.learn.teaching.answers import with_answers
from wsd.model.prediction import predict
from wsd.model.target_model import Corrections, Models, require_some_learned
from wsd.readers.corpus.listing import Corpus
from wsd.readers.corpus.shards import tag_scheme
from wsd.spark import sql
from wsd.spark.source import SparkSource
from wsd.store.ledger import read_ledger
from wsd.store.runs import RunRecord
from wsd.store.samples import audited_spots, random_labels
from wsd.store.store import Store
from wsd.store.vectors import encoded
from wsd.text.occurrences import by_target
from wsd.text.tokenizer import tokenizer_for
from wsd.workflow.run import Run, open_run

_TARGETS_DESCRIBED = 20


class Promotion(NamedTuple):
    """A new model is made active, unless that is turned off or it does worse on the gold."""

    is_wanted: bool = True
    gold: Sequence[Example] = ()
    answers: Sequence[Answered] = ()  # gold too, about the store's own occurrences


Learned = tuple[RunRecord, Models]  # with the models that were not held back


def bootstrap_store(
    store: Store, corpus: Corpus, material: Material, method: Method, promotion: Promotion
) -> Learned:
    """Learn from the corpus and from all that the store already holds of the targets."""
    shards = [one.shard for one in with_inherited_options(corpus, read_ledger(store))]
    corpus.require_readable(shards)
    method = method.for_tags(tag_scheme(shards))
    with open_run(store, "bootstrap", needs_model=False) as run:
        # These slow first steps are taken while Spark starts.
        common_rules(method.analysis.language)
        tokenizer_for(method.analysis.lexicon)
        return _adopt(run, _read_and_fit(run, corpus, material, method), promotion)


def train_store(
    store: Store, corpus: Corpus, material: Material, method: Method, promotion: Promotion
) -> Learned:
    method = method.for_tags(None)  # examples are raw text, whatever the corpus brings
    with open_run(store, "train", needs_model=False) as run:
        # An inventory often covers more words than the examples, and must not undo their models.
        if material.examples:
            untouched = set(run.versions.active) - set(material.examples["target"].to_pylist())
            targets = {name: one for name, one in material.targets.items() if name not in untouched}
            material = replace(material, targets=targets)
        return _adopt(run, _read_and_fit(run, corpus, material, method), promotion)


def correct_store(store: Store, answers: Mapping[str, Corrections]) -> Learned:
    with open_run(store, "correct") as run:
        answers = _not_audited(run, answers)
        models = run.versions.load(run.versions.active[name] for name in answers)
        with run.record.timed("learn"):
            few = (intake := run.read()).stored_here(sql.is_in("target", models))
            source: Source
            if few is None:
                source = _source(run, intake, models)
            else:
                source = TableSource(few.drop_columns("carried"))
            models = with_answers(source, models, answers)
        for name, model in models.items():
            if model.learned and not can_be_taught(model):
                later = "" if model.from_seeds else ", until the next `wsd train`"
                run.warn(
                    f"{name}: the corrections win, but do not teach a published method{later}."
                )
        return _adopt(run, models, Promotion())


def _not_audited(run: Run, answers: Mapping[str, Corrections]) -> dict[str, Corrections]:
    """A sheet can be older than an audit that has drawn some of its rows."""
    audited = {(spot.target, key) for spot, key in audited_spots(run.store).items()}
    kept: dict[str, Corrections] = {}
    for name, own in answers.items():
        kept[name] = {key: sense for key, sense in own.items() if (name, key) not in audited}
        if skipped := len(own) - len(kept[name]):
            run.warn(
                f"{name}: passed over {counted(skipped, 'answer')} that an audit asks for too. "
                "A model must not be taught what it is scored on."
            )
    return kept


def unnamed_in(store: Store, record: RunRecord, models: Models) -> dict[str, list[UnnamedSense]]:
    """For the targets of a run that have the most labels `other`. The report has them all."""
    shares = {
        one.target: one.shares[OTHER] * one.coverage
        for one in sorted(record.targets, key=lambda one: -one.labels * one.shares.get(OTHER, 0))
        if OTHER in one.shares and one.target in models and models[one.target].from_seeds
    }
    if not (targets := list(shares)[:_TARGETS_DESCRIBED]):
        return {}
    return {
        name: unnamed_senses(rows, shares[name], models[name])
        for name, rows in by_target(random_labels(store, targets, SAMPLED))
    }


def _read_and_fit(run: Run, corpus: Corpus, material: Material, method: Method) -> Models:
    intake = run.read(corpus, [(target, method.analysis) for target in material.targets.values()])
    material = replace(material, earlier=run.versions.outlines)
    with run.record.timed("learn"):
        return fit(_source(run, intake, material.targets), material, method)


def _source(run: Run, intake: Intake, targets: Collection[str]) -> SparkSource:
    return SparkSource(intake.occurrences(targets), intake.rows, partial(encoded, run.writer))


def _adopt(run: Run, models: Models, promotion: Promotion) -> Learned:
    """Store the models as new versions, promote those that may be, and commit."""
    is_gated = promotion.gold or promotion.answers
    held_back = _worse_on_gold(run, models, promotion) if is_gated else []
    held_back = held_back if promotion.is_wanted else list(models)
    require_some_learned(models.values())
    active, promoted, waiting = run.versions.active, [], set()
    for name, model in models.items():
        if not model.learned and name in active and active[name].rules:
            run.warn(f"{name}: keeps its model of version {active[name].model_version}.")
            continue
        version = run.versions.add(model)
        if name not in held_back:
            promoted.append(version)
        elif model.learned:
            waiting.add(version.model_version)
    run.versions.promote(promoted)
    for number in sorted(waiting):
        run.warn(f"Version {number} is stored; see `wsd diff {number}` and `wsd promote {number}`.")
    return run.commit(), {name: one for name, one in models.items() if name not in held_back}


def _worse_on_gold(run: Run, models: Models, promotion: Promotion) -> list[str]:
    """The targets whose active model gets more of the gold right than the new one does."""
    targets = [one.target for one in promotion.gold]
    targets += [one.spot.target for one in promotion.answers]
    if models.keys().isdisjoint(targets):
        raise InputError(f"--gate: no example is of {', '.join(models)}; nothing was stored.")
    active = run.versions.load(one for name, one in run.versions.active.items() if name in models)
    old, new = (_marks(run, promotion, one) for one in (active, {n: models[n] for n in active}))
    worse = []
    for name, model in active.items():
        if not old[name]:
            run.warn(f"{name}: --gate has no example of it, so its new model is not checked.")
            continue
        before, after = (sum(weight for weight, right in own[name] if right) for own in (old, new))
        if after < before and not math.isclose(after, before):
            worse.append(name)
            total = sum(weight for weight, _ in old[name])
            scores = (
                f"The new model gets {after:.0f} of {total:.0f} gold examples right, and version "
                f"{model.version} gets {before:.0f}."
                if promotion.gold
                else f"By {counted(len(old[name]), 'answer')}, the new model is "
                f"{after / total:.1%} right, and version {model.version} is {before / total:.1%}."
            )
            run.warn(f"{name}: not promoted. {scores}")
    return worse


def _marks(run: Run, promotion: Promotion, models: Models) -> dict[str, list[tuple[float, bool]]]:
    """Per target, the weight of each piece of gold and whether the model gets it right."""
    marks = defaultdict(list)
    if gold := [one for one in promotion.gold if one.target in models]:
        for example, label in zip(gold, predict(gold, models), strict=True):
            marks[example.target].append((1.0, label.sense in example.senses))
    if promotion.answers:
        for answer, judged in judge_answered(run.store, promotion.answers, models):
            marks[judged.target].append((answer.weight, judged.is_right))
    return marks
