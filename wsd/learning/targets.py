"""Which targets a training run learns, and under which spellings they are searched for."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from wsd.config import Config, Target
from wsd.errors import InputError
from wsd.inventory import Inventory
from wsd.records import Example
from wsd.text.forms import spelling, with_forms
from wsd.wording import list_some


def training_targets(
    examples: Sequence[Example], config: Config, inventory: Inventory
) -> dict[str, Target]:
    """Every target that any of them names. Forms are the marked spans, unless configured."""
    configured = {target.name: target for target in config.targets}
    _check_senses(examples, configured, config.origin)
    spans = defaultdict(set)
    for example in examples:
        spans[example.target].add(example.text[example.start_char : example.end_char])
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
