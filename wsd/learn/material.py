"""What models are learned from: targets with their seeds or examples, and corrections."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import pyarrow as pa

from wsd.core.config import NAME, Config, Target
from wsd.core.errors import InputError
from wsd.core.inventory import Inventory
from wsd.core.records import Example
from wsd.core.wording import list_some
from wsd.features.parts_of_speech import BY_TAG
from wsd.learn.examples.confusion import is_confusion_set
from wsd.model.target_model import Models
from wsd.text.analysis import choose_analysis
from wsd.text.forms import Form, forms_of, spelling, with_forms
from wsd.text.inflection import has_inflections
from wsd.text.occurrences import example_table

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Material:
    targets: Mapping[str, Target]  # each with its forms
    examples: pa.Table | None = None  # an `example_table`; None to learn from seeds and spellings
    inventory: Inventory = field(default_factory=Inventory)
    earlier: Models = field(default_factory=dict)  # those to be replaced, for their corrections
    uses_corpus: bool = False  # whether the examples also seed a bootstrap

    @classmethod
    def from_seeds(cls, config: Config) -> "Material":
        _say_if_not_inflected(config.targets, config.language)
        return cls({one.name: _completed(one, config) for one in config.targets})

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
    if any(one.acronym for one in (*config.targets, config.unlisted)):
        raise InputError(
            f"{config.origin}: `acronym` is for `bootstrap`, which learns from the corpus's "
            "definitions. To train on examples, leave it out."
        )
    _check_senses(examples, configured, config.origin)
    spans = defaultdict(set)
    for example in examples:
        spans[example.target].add(example.word)
    targets = {}
    for name in sorted({*spans, *configured, *inventory.entries}):
        target = configured.get(name, replace(config.unlisted, name=name))
        target = replace(target, language=config.language)
        marked = set() if target.forms else {spelling(span, target) for span in spans[name]}
        if name in configured or not marked:
            listed = (BY_TAG.get(entry.pos or "") for entry in inventory.entries.get(name, ()))
            _say_if_not_inflected([target], config.language)
            target = _completed(target, config, list(filter(None, listed)))
        targets[name] = replace(target, forms=tuple(sorted({*target.forms, *marked})))
    return targets


def _completed(target: Target, config: Config, also: Sequence[str] = ()) -> Target:
    if any(set(sense.pos) - {NAME} for sense in target.senses):
        target = replace(target, tagger=choose_analysis(config, "parsed").tagger or "")
    return with_forms(target, config.language, also)


def _say_if_not_inflected(targets: Sequence[Target], language: str) -> None:
    names = [one.name for one in targets if not (one.forms or one.acronym or is_confusion_set(one))]
    if names and not has_inflections(language):
        logger.warning(
            'No inflections are known for the language "%s", so only the typed forms of %s are '
            "searched for. List any others under `forms:`.",
            language,
            list_some(names),
        )


def _check_senses(examples: Sequence[Example], targets: dict[str, Target], origin: str) -> None:
    known = {name: [sense.name for sense in target.senses] for name, target in targets.items()}
    for example in examples:
        for sense in example.senses:
            if known.get(example.target) and sense not in known[example.target]:
                raise InputError(
                    f'{example.where}: "{sense}" is no sense of {example.target} in {origin}, '
                    f"which has {list_some(known[example.target])}. Correct it, or add the sense."
                )
