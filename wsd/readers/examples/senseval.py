"""What all Senseval formats share: instances, key files and answer files."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from wsd.core.errors import InputError
from wsd.core.records import Example
from wsd.core.wording import list_some
from wsd.readers.examples.spans import without_pos_suffix
from wsd.readers.files.decoding import decode_file
from wsd.readers.mistakes import Mistakes

logger = logging.getLogger(__name__)

_SENSEVAL1_ID = re.compile(r"(\S+-[nvap])\.([0-9]+)")
_WEIGHT = re.compile(r"/[0-9.]+$")


class Instance(NamedTuple):
    """An example, with the item and the id by which a key file names it."""

    item: str
    id: str
    example: Example


def join_context(before: str, word: str, after: str) -> tuple[str, int, int]:
    """A context on one line, and the word's offsets in it."""
    if not word.strip():
        raise InputError("the marked word is empty. Mark a word, or remove the instance.")
    before += word[: len(word) - len(word.lstrip())]
    after = word[len(word.rstrip()) :] + after
    before, word, after = (re.sub(r"\s+", " ", part) for part in (before, word.strip(), after))
    before = before.lstrip()
    return before + word + after.rstrip(), len(before), len(before) + len(word)


class Keys:
    """The senses that key files give to instances. They override those inside the instances."""

    def __init__(self, instances: Sequence[Instance], encoding: str, mistakes: Mistakes) -> None:
        self._instances = instances
        self._encoding = encoding
        self._mistakes = mistakes
        self._senses: dict[int, tuple[str, ...]] = {}
        self._by_id: dict[str, list[int]] = defaultdict(list)
        for index, instance in enumerate(instances):
            self._by_id[instance.id].append(index)

    def read(self, name: str, content: bytes) -> bool:
        """Take in lines of `item id sense...`, and say whether any was about our instances."""
        used = False
        with self._mistakes.at(name):
            lines = decode_file(content, self._encoding).split("\n") if self._instances else []
            for number, line in enumerate(lines, 1):
                fields = line.partition("!!")[0].split()
                if len(fields) < 3:
                    continue
                senses = tuple(dict.fromkeys(_WEIGHT.sub("", sense) for sense in fields[2:]))
                for index in self._find(fields[0], fields[1]):
                    used = True
                    if set(self._senses.setdefault(index, senses)) != set(senses):
                        message = f"{fields[1]} already has other senses. Keep one key for it."
                        self._mistakes.add(f"{name}, line {number}", message)
        return used

    def _find(self, item: str, instance_id: str) -> list[int]:
        indexes = self._by_id.get(instance_id, [])
        # Keys spell items loosely, but only a bare number needs its item to be unique.
        if len(indexes) == 1 and not instance_id.isdigit():
            return indexes
        items = [self._instances[index].item for index in indexes]
        return [
            index
            for index, own in zip(indexes, items, strict=True)
            if item in (own, without_pos_suffix(own))
        ]

    def examples(self, *, labelled: bool) -> list[Example]:
        examples = [
            example._replace(senses=self._senses.get(index, example.senses))
            for index, (_, _, example) in enumerate(self._instances)
        ]
        unkeyed = [example for example in examples if not example.senses]
        if not (labelled and unkeyed):
            return examples
        if len(unkeyed) == len(examples):
            raise InputError(
                f"{unkeyed[0].where}: neither this instance nor any other has a sense. "
                "Give their key file with --key."
            )
        ids = list_some([example.id for example in unkeyed])
        logger.warning("Skipped %d instances that have no sense in any key: %s", len(unkeyed), ids)
        return [example for example in examples if example.senses]


def answer_line(example: Example, sense: str) -> str:
    """A line of an answer file, with the item and id as the task's own key file has them."""
    item, instance_id = example.target, example.id
    if numbered := _SENSEVAL1_ID.fullmatch(instance_id):
        item, instance_id = numbered.groups()
    elif item != without_pos_suffix(item) and re.fullmatch(r"[^.]+\.[0-9]+", instance_id):
        item = instance_id.partition(".")[0]  # Senseval-2 drops the part of speech
    return " ".join("_".join(field.split()) for field in (item, instance_id, sense))
