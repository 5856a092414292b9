"""Learn models in this process, from texts or examples that fit in memory."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from wsd.api.model import Model, Path
from wsd.api.texts import occurrence_tables
from wsd.config import Config
from wsd.encoder.vectors import Encoder
from wsd.errors import InputError
from wsd.files import read_file
from wsd.inventory import Inventory
from wsd.learning import bootstrap as from_seeds
from wsd.learning.confusion import is_confusion_set
from wsd.learning.evidence import TableEvidence
from wsd.learning.targets import training_targets
from wsd.learning.train import train_target
from wsd.model import TargetModel, require_some_learned
from wsd.readers.configuration import parse_config, read_config
from wsd.records import Example
from wsd.text.analysis import analysis_for
from wsd.text.finder import Finder
from wsd.text.forms import forms_of, with_forms
from wsd.text.occurrences import by_target, example_table

Seeds = Mapping[str, Mapping[str, Sequence[str]]]  # target -> sense -> seeds
Settings = Mapping[str, Any] | Path  # a configuration, or its YAML file


def bootstrap(
    texts: Iterable[str | None],
    *,
    seeds: Seeds | None = None,
    config: Settings | None = None,
    analysis: str | None = None,
    preset: str | None = None,
) -> Model:
    """Learn from seeds, as `wsd bootstrap` does."""
    checked = checked_config(with_seeds(config, seeds), needs_seeds=True)
    depth = analysis_for(checked, analysis, preset, "surface")
    targets = [with_forms(target, checked.language) for target in checked.targets]
    if any(map(is_confusion_set, targets)):
        raise InputError("Senses with `forms` are learned by SenseEstimator or `wsd bootstrap`.")
    finder = Finder({target.name: forms_of(target) for target in targets})
    occurrences = _without_copies(pa.concat_tables(occurrence_tables(texts, finder)))
    return learned(from_seeds.bootstrap(TableEvidence(occurrences), targets, depth, preset))


def train(
    examples: Iterable[Example],
    *,
    config: Settings | None = None,
    analysis: str | None = None,
    preset: str | None = None,
    encoder: str | None = None,
) -> Model:
    """Learn from labelled examples, as `wsd train` does."""
    examples, checked = list(examples), checked_config(config, needs_seeds=False)
    for one in examples:
        if not (0 <= one.start_char < one.end_char <= len(one.text)):
            raise InputError(f"Example {one.id}: its offsets mark no part of its text.")
        if isinstance(one.senses, str) or not one.senses:
            raise InputError(f'Example {one.id}: give its senses as a tuple, such as ("bird",).')
    depth = analysis_for(checked, analysis, preset, "parsed")
    loaded = Encoder.named(encoder) if encoder else None
    rows = dict(by_target(example_table(examples)))
    return learned(
        {
            name: train_target(
                rows.get(name, example_table([])), target, depth, preset=preset, encoder=loaded
            )
            for name, target in training_targets(examples, checked, Inventory()).items()
        }
    )


def _without_copies(occurrences: pa.Table) -> pa.Table:
    firsts = occurrences.group_by("text_hash").aggregate([("position", "min")])["position_min"]
    return occurrences.filter(pc.is_in(occurrences["position"], firsts))


def with_seeds(config: Settings | None, seeds: Seeds | None) -> Settings | None:
    """`seeds` is short for a configuration that has nothing else."""
    if seeds is None:
        return config
    if config is not None:
        raise InputError("Give seeds or config, not both. A configuration holds its own seeds.")
    if not isinstance(seeds, Mapping) or not all(isinstance(s, Mapping) for s in seeds.values()):
        raise InputError('seeds: expected {"crane": {"bird": ["heron"], "machine": ["lift"]}}.')
    return {
        "targets": {
            target: {"senses": {sense: {"seeds": words} for sense, words in senses.items()}}
            for target, senses in seeds.items()
        }
    }


def checked_config(config: Settings | None, *, needs_seeds: bool) -> Config:
    if config is None and not needs_seeds:
        return Config()
    if config is None or isinstance(config, Mapping):
        return parse_config(dict(config or {}), "config", needs_seeds=needs_seeds)
    path = os.fspath(config)
    return read_config(path, read_file(path, "configuration"), "utf-8", needs_seeds=needs_seeds)


def learned(models: Mapping[str, TargetModel]) -> Model:
    require_some_learned(models.values())
    return Model(models)
