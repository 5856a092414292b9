"""Our own inventory format."""

from collections.abc import Collection, Iterator

import yaml

from wsd.errors import InputError
from wsd.inventory import Inventory, SenseEntry
from wsd.readers.parts_of_speech import POS_REMEDY, universal_pos
from wsd.readers.yaml_nodes import error_at, read_yaml

_TOP_KEYS = ("targets", "classes")
_SENSE_KEYS = ("definition", "examples", "idioms", "pos", "senses")


def read_yaml_inventory(text: str) -> Inventory:
    top = _mapping(read_yaml(text, _TOP_KEYS), _TOP_KEYS)
    if not top:
        raise InputError("the file is empty. Give `targets:` or `classes:`.")
    inventory = Inventory()
    parents: dict[str, str | None] = {}
    for target, node in _mapping(top.get("targets")).items():
        entries: dict[str, SenseEntry] = {}
        for sense_node, entry, parent in _senses(_mapping(node, ("senses",)).get("senses"), None):
            if entry.sense in entries:
                raise error_at(
                    sense_node, f'{target} has the sense "{entry.sense}" twice. Rename one'
                )
            if parents.setdefault(entry.sense, parent) != parent:
                problem = f'another target has "{entry.sense}" elsewhere in its hierarchy'
                raise error_at(sense_node, f"{problem}. Rename one, as in {target}.{entry.sense}")
            entries[entry.sense] = entry
        inventory.entries[target] = list(entries.values())
    inventory.parents.update((sense, parent) for sense, parent in parents.items() if parent)
    for name, node in _mapping(top.get("classes")).items():
        inventory.classes[name] = _texts(node)
    return inventory


def _senses(
    node: yaml.Node | None, parent: str | None
) -> Iterator[tuple[yaml.Node, SenseEntry, str | None]]:
    for sense, body in _mapping(node).items():
        if isinstance(body, yaml.ScalarNode):  # a definition alone
            yield body, SenseEntry(sense, _text(body)), parent
            continue
        fields = _mapping(body, _SENSE_KEYS)
        hint = _text(fields.get("pos"))
        if hint and not universal_pos(hint):
            raise error_at(fields["pos"], f'unknown part of speech "{hint}". {POS_REMEDY}')
        entry = SenseEntry(
            sense,
            _text(fields.get("definition")),
            _texts(fields.get("examples")),
            _texts(fields.get("idioms")),
            universal_pos(hint),
        )
        yield body, entry, parent
        yield from _senses(fields.get("senses"), sense)


def _mapping(node: yaml.Node | None, allowed: Collection[str] = ()) -> dict[str, yaml.Node]:
    if node is None or node.value == "":
        return {}
    if not isinstance(node, yaml.MappingNode):
        raise error_at(node, f"expected lines of the form `{next(iter(allowed), 'name')}: ...`")
    mapping = {}
    for key_node, value in node.value:
        key = _text(key_node)
        if allowed and key not in allowed:
            raise error_at(key_node, f'unknown key "{key}". Use {", ".join(allowed)}')
        if key in mapping:
            raise error_at(key_node, f'"{key}" is given twice. Merge the two')
        mapping[key] = value
    return mapping


def _text(node: yaml.Node | None) -> str:
    if node is None:
        return ""
    if not isinstance(node, yaml.ScalarNode):
        raise error_at(node, "expected text. Put it in quotes if it has a colon or brackets")
    return node.value.strip()


def _texts(node: yaml.Node | None) -> tuple[str, ...]:
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    return tuple(filter(None, map(_text, items)))
