"""Learn models in this process, from texts or examples that fit in memory."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from wsd.api.asking import Ask, taught
from wsd.api.model import Model, Path
from wsd.api.texts import occurrence_tables
from wsd.core.config import Config
from wsd.core.errors import InputError
from wsd.core.records import Example
from wsd.learn.fit import fit
from wsd.learn.material import Material
from wsd.learn.method import Method
from wsd.learn.source import Source, TableSource
from wsd.model.target_model import require_some_learned
from wsd.readers.configuration import parse_config, read_config
from wsd.readers.examples.inventory import load_inventory
from wsd.readers.files.small_files import read_file
from wsd.text.finder import Finder

Seeds = Mapping[str, Mapping[str, Sequence[str]]]  # target -> sense -> seeds
Settings = Mapping[str, Any] | Path  # a configuration, or its YAML file
Paths = Path | Sequence[Path]


def bootstrap(
    texts: Iterable[str | None],
    *,
    seeds: Seeds | None = None,
    config: Settings | None = None,
    analysis: str | None = None,
    preset: str | None = None,
    encoder: str | None = None,
    ask: Ask | None = None,
    questions: int = 20,
) -> Model:
    """Learn from seeds or spellings, as `wsd bootstrap` does.

    `ask` is then given up to so many `questions` per target, as in `wsd teach`.
    """
    checked = checked_config(with_seeds(config, seeds), needs_seeds=True)
    method = Method.chosen(checked, True, analysis, preset, encoder)
    material = Material.from_seeds(checked)
    occurrences = _occurrences(texts, material)
    return taught(learned(TableSource(occurrences), material, method), occurrences, ask, questions)


def train(
    examples: Iterable[Example] = (),
    *,
    texts: Iterable[str | None] | None = None,
    config: Settings | None = None,
    inventory: Paths = (),
    analysis: str | None = None,
    preset: str | None = None,
    encoder: str | None = None,
    teach_only: bool = False,
    ask: Ask | None = None,
    questions: int = 20,
) -> Model:
    """Learn from labelled examples, and from any unlabelled `texts`, as `wsd train` does."""
    checked = checked_config(config, needs_seeds=False)
    known = checked_examples(examples), checked, load_inventory(as_paths(inventory))
    material = Material.from_examples(*known, uses_corpus=texts is not None)
    method = Method.chosen(checked, False, analysis, preset, encoder, teach_only)
    if ask and texts is None:
        raise InputError("ask: give `texts` too. The questions are about their occurrences.")
    occurrences = _occurrences(() if texts is None else texts, material)
    return taught(learned(TableSource(occurrences), material, method), occurrences, ask, questions)


def _occurrences(texts: Iterable[str | None], material: Material) -> pa.Table:
    """A text counts once, however many copies of it there are."""
    occurrences = pa.concat_tables(occurrence_tables(texts, Finder(material.forms)))
    firsts = occurrences.group_by("text_hash").aggregate([("position", "min")])["position_min"]
    return occurrences.filter(pc.is_in(occurrences["position"], firsts))


def checked_examples(examples: Iterable[Example]) -> list[Example]:
    examples = list(examples)
    for one in examples:
        if not (0 <= one.start_char < one.end_char <= len(one.text)):
            raise InputError(f"Example {one.id}: its offsets mark no part of its text.")
        if isinstance(one.senses, str) or not one.senses:
            raise InputError(f'Example {one.id}: give its senses as a tuple, such as ("bird",).')
    return examples


def as_paths(paths: Paths) -> list[str]:
    return [os.fspath(one) for one in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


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


def learned(source: Source, material: Material, method: Method) -> Model:
    models = fit(source, material, method.for_tags(None))
    require_some_learned(models.values())
    return Model(models)
