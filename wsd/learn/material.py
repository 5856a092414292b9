"""What models are learned from: targets with their seeds or examples, and corrections."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import pyarrow as pa

from wsd.core.config import Config, Target
from wsd.core.errors import InputError
from wsd.core.inventory import Inventory
from wsd.core.records import Example
from wsd.core.wording import list_some
from wsd.learn.seeds.corrections import Corrections
from wsd.text.forms import Form, forms_of, spelling, with_forms
from wsd.text.occurrences import example_table


@dataclass(frozen=True)
class Material:
    targets: Mapping[str, Target]  # each with its forms
    examples: pa.Table | None = None  # an `example_table`; None to learn from seeds and spellings
    inventory: Inventory = field(default_factory=Inventory)
    corrections: Mapping[str, Corrections] = field(default_factory=dict)  # by target
    uses_corpus: bool = False  # whether the examples also seed a bootstrap

    @classmethod
    def from_seeds(cls, config: Config) -> "Material":
        return cls({one.name: with_forms(one, config.language) for one in config.targets})

    @classmethod
    def from_examples(
        cls, examples: Sequence[Example], config: Config, inventory: Inventory, *, uses_corpus: bool
    ) -> "Material":
        if not (targets := training_targets(examples, config, inventory)):
            raise InputError("Nothing to learn from. Give examples, or an inventory with entries.")
        return cls(targets, example_table(examples), inventory, uses_corpus=uses_corpus)

    @property
    def forms(self) -> dict[str, frozenset[Form]]:
        return {name: forms_of(target) for name, target in self.targets.items()}


def training_targets(
    examples: Sequence[Example], config: Config, inventory: Inventory
) -> dict[str, Target]:
    """Every target that any of them names. Forms are the marked spans, unless configured."""
    configured = {target.name: target for target in config.targets}
    _check_senses(examples, configured, config.origin)
    spans = defaultdict(set)
    for example in examples:
        spans[example.target].add(example.word)
    targets = {}
    for name in sorted({*spans, *configured, *inventory.entries}):
        target = configured.get(name, replace(config.unlisted, name=name))
        marked = set() if target.forms else {spelling(span, target) for span in spans[name]}
        if name in configured or not marked:
            target = with_forms(target, config.language)
        targets[name] = replace(target, forms=tuple(sorted({*target.forms, *marked})))
    return targets


def _check_senses(examples: Sequence[Example], targets: dict[str, Target], origin: str) -> None:
    known = {name: [sense.name for sense in target.senses] for name, target in targets.items()}
    for example in examples:
        for sense in example.senses:
            if known.get(example.target) and sense not in known[example.target]:
                raise InputError(
                    f'{example.where}: "{sense}" is no sense of {example.target} in {origin}, '
                    f"which has {list_some(known[example.target])}. Correct it, or add the sense."
                )
