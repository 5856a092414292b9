"""YAML as nodes, which know their lines and stay text, so `no` and `1990` are words."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

import yaml

from wsd.core.errors import InputError

# An alias stands for a copy, so a few nested ones can stand for more than any memory holds.
_MAX_COPIED_CHARS = 10_000_000
_CHARS_PER_NODE = 10
_MAX_DEPTH = 100


def read_yaml(text: str, top_keys: Collection[str]) -> yaml.Node | None:
    """Merge keys are applied, and other top keys that only hold something for aliases are gone."""
    try:
        loader = _Loader(text.replace("\xa0", " "))  # web pages indent with no-break spaces
        root = loader.get_single_node()
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        problem = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        remedy = "Indent with spaces, and put values that have quotes or colons in 'single quotes'"
        raise InputError(f"not valid YAML: {problem}. {remedy}.") from None
    if isinstance(root, yaml.MappingNode):
        root.value = [
            (key, value)
            for key, value in root.value
            # A known key stays even if it is misspelled, so that the mistake is reported.
            if get_close_matches(key.value, top_keys, cutoff=0.8) or not loader.is_copied(value)
        ]
    return root


def error_at(place: yaml.Node | yaml.Event, message: str) -> InputError:
    mark: Any = place.start_mark
    return InputError(f"line {mark.line + 1}: {message}.")


class _Loader(yaml.BaseLoader):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._sizes: dict[yaml.Node, int] = {}  # of each finished node, with its aliases copied
        self._depths: dict[yaml.Node, int] = {}
        self._copied: set[yaml.Node] = set()
        self._copied_chars = 0

    def is_copied(self, node: yaml.Node) -> bool:
        """Whether an alias stands for this node, or for a part of it."""
        start, end = node.start_mark.index, node.end_mark.index
        return any(start <= copied.start_mark.index < end for copied in self._copied)

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.peek_event()
        node: Any = super().compose_node(parent, index)
        if isinstance(event, yaml.AliasEvent):
            self._count_copy(event, node)
            return node
        parts, chars = (node.value, 0) if node.id != "scalar" else ([], len(node.value))
        if isinstance(node, yaml.MappingNode):
            parts = [part for entry in node.value for part in entry]
            node.value = _merged(node.value)
        self._sizes[node] = _CHARS_PER_NODE + chars + sum(self._sizes[part] for part in parts)
        self._depths[node] = 1 + max((self._depths[part] for part in parts), default=0)
        if self._depths[node] > _MAX_DEPTH:
            raise error_at(node, f"this is nested more than {_MAX_DEPTH} deep. Flatten it")
        return node

    def _count_copy(self, alias: yaml.AliasEvent, node: yaml.Node) -> None:
        if node not in self._sizes:
            raise error_at(alias, f"*{alias.anchor} is inside what it stands for. Remove it")
        self._copied.add(node)
        self._copied_chars += self._sizes[node]
        if self._copied_chars > _MAX_COPIED_CHARS:
            problem = f"the aliases stand for more than {_MAX_COPIED_CHARS:,} characters"
            raise error_at(alias, f"{problem}. Use fewer, or do not nest them")


def _merged(entries: list[tuple[yaml.Node, yaml.Node]]) -> list[tuple[yaml.Node, yaml.Node]]:
    """Replace each `<<` by its entries. A mapping's own keys win, and then the earlier ones."""
    for key, _ in entries:
        if not isinstance(key, yaml.ScalarNode):
            raise error_at(key, "not valid YAML: a key must be text. Put it in quotes")
    taken = {key.value.strip() for key, _ in entries}
    merged = []
    for key, value in entries:
        if key.value != "<<" or getattr(key, "style", None):
            merged.append((key, _blank_if_null(value)))
            continue
        for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
            if not isinstance(source, yaml.MappingNode):
                raise error_at(key, "`<<` takes `key: value` entries, as in `<<: *defaults`")
            merged += [entry for entry in source.value if entry[0].value.strip() not in taken]
            taken.update(name.value.strip() for name, _ in source.value)
    return merged


def _blank_if_null(value: yaml.Node) -> yaml.Node:
    if isinstance(value, yaml.ScalarNode) and value.value in ("null", "~") and not value.style:
        return yaml.ScalarNode(value.tag, "", value.start_mark, value.end_mark)
    return value
