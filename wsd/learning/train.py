"""Learn one target's model from labelled examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.config import Target
from wsd.encoder.vectors import Encoder
from wsd.errors import InputError
from wsd.inventory import Inventory, SenseEntry
from wsd.learning.dictionary import (
    dictionary_examples,
    entries_of,
    with_inventory,
    with_order_as_prior,
)
from wsd.learning.fitted import Regression
from wsd.learning.hierarchy import hierarchical_lists
from wsd.learning.rounds import with_guesses
from wsd.learning.seeds import SeedReader
from wsd.learning.with_encoder import JointFit
from wsd.model import TOP, WITH_ENCODER, TargetModel
from wsd.rules import eker
from wsd.rules.decision_list import DecisionList
from wsd.rules.labelled import Labelled
from wsd.rules.matrix import Features, positions_in
from wsd.rules.ridge import MAX_EXACT, TEMPERING
from wsd.rules.routing import follow
from wsd.text.analysis import Analysis
from wsd.text.features import EKER, RICH, extract_features
from wsd.text.occurrences import example_table, stable_hash

MAX_EXAMPLES = 50_000  # per target; more are sampled
MAX_UNLABELLED = 1500
_PRUNING_EVERY = 5  # the thesis holds out 500 examples beside 2,000
_DICTIONARY_TRUST = 0.25

Lists = dict[str, DecisionList]


def train_target(
    occurrences: pa.Table,
    target: Target,
    analysis: Analysis,
    *,
    preset: str | None = None,
    inventory: Inventory | None = None,
    hide_form: bool = False,
    encoder: Encoder | None = None,
) -> TargetModel:
    """`occurrences` is an `example_table`, in any order. Rows without senses are bootstrapped."""
    check_method(analysis, preset, with_encoder=encoder is not None)
    inventory = inventory or Inventory()
    reader = SeedReader(target, analysis.language, EKER if preset == "eker" else RICH)
    wanted = replace(with_inventory(reader.features, target, inventory), hide_form=hide_form)
    method = f"examples, {preset}" if preset else "examples"
    model = TargetModel(target, analysis, wanted, method, tempering=1.0 if preset else TEMPERING)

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
    features = extract_features(rows, analysis, wanted)
    banned = pa.array(reader.banned, pa.string())
    rules = _vocabulary(features, banned, 1 if preset or len(labels) <= MAX_EXACT else 2)
    values = features.over(rules)
    examples = Labelled(rules, values[: len(labels)], labels, trust)

    pool = Features(values[len(labels) :], rules)
    # Without examples, only the dictionary's order tells which sense is common.
    order = [] if len(given) else inventory.entries.get(target.name, [])
    learner = _Learner(preset, senses, inventory.parents, analysis.language, order)
    if encoder:
        joint = JointFit(rows, encoder, analysis.language)
        known, chosen = with_guesses(examples, pool.values, partial(joint.guess, unlabelled=pool))
        lists = learner.learn(examples)  # this settles the emphasis before any guess is seen
        lists = learner.learn(known) if len(unlabelled) else lists
        lists[WITH_ENCODER], head = joint.fit(known, chosen)
        model = replace(model, method=f"{method}, encoder {encoder.name}", head=head)
    else:
        known, _ = with_guesses(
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
    return replace(model, senses=senses, lists=lists, notes=notes, training=training)


def check_method(analysis: Analysis, preset: str | None, *, with_encoder: bool) -> None:
    if preset == "eker" and not analysis.tagger:
        raise InputError("--preset eker needs tags. Leave out --analysis surface.")
    if preset and with_encoder:
        raise InputError(f"--preset {preset} is a published method, and takes no --encoder.")


@dataclass
class _Learner:
    preset: str | None
    senses: Sequence[str]
    parents: Mapping[str, str]
    language: str
    dictionary_order: Sequence[SenseEntry]
    emphasis: float | None = None  # chosen once: guesses would only confirm their own

    def learn(self, examples: Labelled) -> Lists:
        if self.preset == "eker":
            return {TOP: _eker_list(examples)}
        if self.preset == "yarowsky":
            return hierarchical_lists(examples, self.senses, self.parents)
        regression = Regression(examples, self.emphasis)
        self.emphasis = regression.emphasis
        rules = regression.decision_list(self.language)
        return {TOP: with_order_as_prior(rules, self.dictionary_order, self.senses)}


def _in_fixed_order(occurrences: pa.Table) -> pa.Table:
    """Shuffled by content, so that any stretch of rows is a fair sample."""
    columns = [
        name
        for name in ("before", "word", "after", "senses", "pos")
        if name in occurrences.schema.names
    ]
    rows = zip(*(occurrences[name].to_pylist() for name in columns), strict=True)
    return occurrences.take(np.argsort(np.array([stable_hash(repr(row)) for row in rows], int)))


def _vocabulary(features: Features, banned: pa.Array, min_count: int) -> pa.Array:
    counts = np.bincount(features.values.indices, minlength=len(features.names))
    kept = features.names.filter((counts >= min_count) & (positions_in(features.names, banned) < 0))
    return kept.take(pc.sort_indices(kept))


def _eker_list(examples: Labelled) -> DecisionList:
    held = np.arange(1, len(examples.labels) + 1) % _PRUNING_EVERY == 0
    rules = eker.eker_list(examples.rules, examples.take(~held).counts(), eker.THRESHOLD)
    held_out = eker.Gold(examples.values[held], examples.labels[held].argmax(axis=1))
    return eker.prune(rules, examples.rules, held_out)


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
