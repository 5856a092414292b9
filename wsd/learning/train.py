"""Learn one target's model from labelled examples."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.config import Target
from wsd.errors import InputError
from wsd.inventory import Inventory
from wsd.learning.fitted import Regression
from wsd.learning.seeds import SeedReader
from wsd.model import TOP, TargetModel
from wsd.rules import eker
from wsd.rules.decision_list import DecisionList
from wsd.rules.labelled import Labelled
from wsd.rules.matrix import Features, positions_in
from wsd.rules.ridge import MAX_EXACT
from wsd.text.analysis import Analysis
from wsd.text.features import EKER, RICH, extract_features
from wsd.text.occurrences import stable_hash

_PRUNING_EVERY = 5  # the thesis holds out 500 examples beside 2,000


def train_target(
    occurrences: pa.Table,
    target: Target,
    analysis: Analysis,
    *,
    preset: str | None = None,
    inventory: Inventory | None = None,
    hide_form: bool = False,
) -> TargetModel:
    """`occurrences` is an `example_table`. The order of its rows makes no difference."""
    if preset == "eker" and not analysis.tagger:
        raise InputError("--preset eker needs tags. Leave out --analysis surface.")
    reader = SeedReader(target, analysis.language, EKER if preset == "eker" else RICH)
    wanted = replace(reader.features, hide_form=hide_form)
    method = "examples" + (f", {preset}" if preset else "")
    if not len(occurrences):
        return TargetModel(
            target, analysis, wanted, method, notes=(f"{target.name}: no examples.",)
        )
    occurrences = _in_fixed_order(occurrences)
    answers = occurrences["senses"].to_pylist()
    senses = tuple(sorted({*(s for row in answers for s in row), *(p.sense for p in reader.pins)}))
    labels = np.array([[sense in row for sense in senses] for row in answers], float)
    banned = pa.array(reader.banned, pa.string())
    features = extract_features(occurrences, analysis, wanted)
    rules = _vocabulary(features, banned, 1 if preset or len(labels) <= MAX_EXACT else 2)
    examples = Labelled(rules, features.over(rules), labels, np.ones(len(labels), bool))
    training = {"occurrences": len(labels), "labelled": labels.sum(axis=0).astype(int).tolist()}
    if preset == "eker":
        lists = {TOP: _eker_list(examples)}
    else:
        lists = {TOP: Regression(examples).decision_list(analysis.language, banned)}
    lists |= reader.pinned_list(senses)
    return TargetModel(target, analysis, wanted, method, senses, lists, training=training)


def _in_fixed_order(occurrences: pa.Table) -> pa.Table:
    """Shuffled by content, so that every nth row is a fair held-out part."""
    columns = (occurrences[name].to_pylist() for name in ("before", "word", "after", "senses"))
    return occurrences.take(
        np.argsort([stable_hash(repr(row)) for row in zip(*columns, strict=True)])
    )


def _vocabulary(features: Features, banned: pa.Array, min_count: int) -> pa.Array:
    counts = np.bincount(features.values.indices, minlength=len(features.names))
    kept = features.names.filter((counts >= min_count) & (positions_in(features.names, banned) < 0))
    return kept.take(pc.sort_indices(kept))


def _eker_list(examples: Labelled) -> DecisionList:
    held = np.arange(1, len(examples.labels) + 1) % _PRUNING_EVERY == 0
    rules = eker.eker_list(examples.rules, examples.take(~held).counts(), eker.THRESHOLD)
    held_out = eker.Gold(examples.values[held], examples.labels[held].argmax(axis=1))
    return eker.prune(rules, examples.rules, held_out)
