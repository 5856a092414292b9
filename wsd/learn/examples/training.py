"""Learn one target's model from labelled examples."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.core.config import OTHER, Target
from wsd.core.inventory import Inventory
from wsd.encoder.vectors import Encoder
from wsd.features.extractor import extract_features, parses
from wsd.features.matrix import Features, positions_in
from wsd.features.rich import part_of_speech
from wsd.learn.examples.dictionary import (
    dictionary_examples,
    entries_of,
    with_inventory,
)
from wsd.learn.examples.labelled import ExampleLearner, Labelled
from wsd.learn.examples.rounds import with_guesses
from wsd.learn.examples.with_encoder import JointFit
from wsd.learn.seed_rules import SeedReader
from wsd.model.routing import follow
from wsd.model.stages import in_stages, sure_enough
from wsd.model.target_model import EXAMPLES, TOP, WITH_ENCODER, Origin, TargetModel
from wsd.text.analysis import Analysis, analyse
from wsd.text.occurrences import example_table, stable_hash

MAX_EXAMPLES = 50_000  # per target; more are sampled
MAX_UNLABELLED = 1500
_DICTIONARY_TRUST = 0.25


def train_target(
    occurrences: pa.Table,
    target: Target,
    analysis: Analysis,
    learner_type: type[ExampleLearner],
    inventory: Inventory,
    encoder: Encoder | None,
    *,
    hide_form: bool,
) -> TargetModel:
    """`occurrences` is an `example_table`, in any order. Rows without senses are bootstrapped."""
    reader = SeedReader(target, analysis.language, learner_type.features)
    wanted = replace(with_inventory(reader.features, target, inventory), hide_form=hide_form)
    origin = Origin(EXAMPLES, learner_type.name)
    model = TargetModel(target, analysis, wanted, origin, tempering=learner_type.tempering)

    is_labelled = pc.greater(pc.list_value_length(occurrences["senses"]).fill_null(0), 0)
    given = _in_fixed_order(occurrences.filter(is_labelled))[:MAX_EXAMPLES]
    unlabelled = _in_fixed_order(occurrences.filter(pc.invert(is_labelled)))[:MAX_UNLABELLED]
    entries = [] if hide_form else entries_of(target, inventory)
    defined = example_table(list(dictionary_examples(target, entries, analysis.language)))
    answers = given["senses"].to_pylist() + defined["senses"].to_pylist()
    if not answers:
        return replace(model, notes=(f"{target.name}: no example has this target.",))

    senses = tuple(sorted({pin.sense for pin in reader.pins}.union(*answers)))
    labels = np.array([[sense in row for sense in senses] for row in answers], float)
    trust = np.repeat([1, _DICTIONARY_TRUST], [len(given), len(defined)])
    rows = pa.concat_tables([given, defined, unlabelled], promote_options="default")
    rows = rows if hide_form else analyse(rows, analysis)
    banned = pa.array(reader.banned, pa.string())
    min_count = 2 if len(labels) > learner_type.thins_above else 1
    values, rules = _values(extract_features(rows, analysis, wanted), banned, min_count)
    examples = Labelled(rules, values[: len(labels)], labels, trust)
    pool = Features(values[len(labels) :], rules)
    # Without examples, only the dictionary's order tells which sense is common.
    order = [] if len(given) else inventory.entries.get(target.name, [])
    new_learner = partial(learner_type, senses, inventory.parents, analysis.language, order)
    learner = new_learner()
    if encoder:
        joint = JointFit(rows, encoder, analysis.language)
        known, chosen = with_guesses(examples, pool.values, partial(joint.guess, unlabelled=pool))
        lists = learner.learn(examples)  # this settles the emphasis before any guess is seen
        lists = learner.learn(known) if len(unlabelled) else lists
        lists[WITH_ENCODER], head = joint.fit(known, chosen)
        model = replace(model, origin=origin._replace(encoder=encoder.name), head=head)
    else:
        known, chosen = with_guesses(
            examples,
            pool.values,
            lambda known, _: follow(learner.learn(known), TOP, pool).probabilities,
        )
        lists = learner.learn(known)
    lists = {name: one.without(banned) for name, one in lists.items()}
    training = {
        "occurrences": len(given),
        "labelled": labels[: len(given) or None].sum(axis=0).astype(int).tolist(),
        "from_dictionary": len(defined),
        "unlabelled": len(unlabelled),
    }
    notes = _notes(target, senses, answers, len(occurrences.filter(is_labelled)))
    lists |= reader.pinned_list(senses)
    model = replace(model, target=replace(target, all_senses_named=OTHER not in senses))
    model = replace(model, senses=senses, lists=lists, notes=notes, training=training)
    # An encoder's list and a pinned rule may need the parse of any occurrence.
    needs_all_parses = encoder or reader.pins or not learner_type.may_skip_parses
    if needs_all_parses or hide_form or not analysis.runs_pipeline:
        return model

    values, rules = _values(extract_features(rows, analysis.surface, wanted), banned, min_count)
    learner = new_learner()
    lists = learner.learn(Labelled(rules, values[: len(labels)], labels, trust))
    if len(chosen) > len(labels):
        lists = learner.learn(known._replace(rules=rules, values=values[chosen]))
    sure = sure_enough(labels, list(map(part_of_speech, parses(rows[: len(labels)]))))
    return in_stages(replace(model, lists={TOP: lists[TOP].without(banned)}), model, sure)


def _in_fixed_order(occurrences: pa.Table) -> pa.Table:
    """Shuffled by content, so that any stretch of rows is a fair sample."""
    columns = [
        name
        for name in ("before", "word", "after", "senses", "pos")
        if name in occurrences.schema.names
    ]
    rows = zip(*(occurrences[name].to_pylist() for name in columns), strict=True)
    return occurrences.take(np.argsort(np.array([stable_hash(repr(row)) for row in rows], int)))


def _values(features: Features, banned: pa.Array, min_count: int) -> Features:
    """With a column for each feature that may become a rule, in the order of their names."""
    counts = np.bincount(features.values.indices, minlength=len(features.names))
    kept = features.names.filter((counts >= min_count) & (positions_in(features.names, banned) < 0))
    rules = kept.take(pc.sort_indices(kept))
    return Features(features.over(rules), rules)


def _notes(
    target: Target, senses: Sequence[str], answers: Sequence[Sequence[str]], examples: int
) -> tuple[str, ...]:
    notes = []
    if examples > MAX_EXAMPLES:
        notes.append(f"{target.name}: learned from {MAX_EXAMPLES:,} of its {examples:,} examples.")
    if len(senses) == 1:
        notes.append(f'{target.name}: every example is "{senses[0]}", so every label will be.')
    missing = sorted({sense.name for sense in target.senses}.difference(*answers))
    return (*notes, *(f'{target.name}: no example has the sense "{name}".' for name in missing))
