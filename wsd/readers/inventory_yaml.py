"""Our own inventory format. It is read as YAML nodes, which know their lines and stay text."""

from collections.abc import Collection, Iterator

import yaml

from wsd.errors import InputError
from wsd.inventory import Inventory, SenseEntry
from wsd.readers.parts_of_speech import POS_REMEDY, universal_pos

_SENSE_KEYS = ("definition", "examples", "idioms", "pos", "senses")


def read_yaml_inventory(text: str) -> Inventory:
    try:
        root = yaml.compose(text, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise InputError(f"not valid YAML: {' '.join(str(error).split())}") from None
    top = _mapping(root, ("targets", "classes"))
    inventory = Inventory()
    parents: dict[str, str | None] = {}
    for target, node in _mapping(top.get("targets")).items():
        entries: dict[str, SenseEntry] = {}
        for sense_node, entry, parent in _senses(_mapping(node, ("senses",)).get("senses"), None):
            if entry.sense in entries:
                raise _error(
                    sense_node, f'{target} has the sense "{entry.sense}" twice. Rename one'
                )
            if parents.setdefault(entry.sense, parent) != parent:
                problem = f'another target has "{entry.sense}" elsewhere in its hierarchy'
                raise _error(sense_node, f"{problem}. Rename one, as in {target}.{entry.sense}")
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
            raise _error(fields["pos"], f'unknown part of speech "{hint}". {POS_REMEDY}')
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
        raise _error(node, f"expected lines of the form `{next(iter(allowed), 'name')}: ...`")
    mapping = {}
    for key_node, value in node.value:
        key = _text(key_node)
        if allowed and key not in allowed:
            raise _error(key_node, f'unknown key "{key}". Use {", ".join(allowed)}')
        if key in mapping:
            raise _error(key_node, f'"{key}" is given twice. Merge the two')
        mapping[key] = value
    return mapping


def _text(node: yaml.Node | None) -> str:
    if node is None:
        return ""
    if not isinstance(node, yaml.ScalarNode):
        raise _error(node, "expected text. Put it in quotes if it has a colon or brackets")
    return node.value.strip()


def _texts(node: yaml.Node | None) -> tuple[str, ...]:
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    return tuple(filter(None, map(_text, items)))


def _error(node: yaml.Node, message: str) -> InputError:
    return InputError(f"line {node.start_mark.line + 1}: {message}.")
