"""A sense inventory, from our YAML form, SENSEVAL-1's dictionary or a Senseval sense map."""

import logging
from collections.abc import Sequence

from wsd.core.errors import InputError
from wsd.core.inventory import Inventory
from wsd.core.wording import list_some
from wsd.readers.examples.hector import read_dictionary
from wsd.readers.examples.inventory_yaml import read_yaml_inventory
from wsd.readers.examples.senseval1 import target_of
from wsd.readers.files.decoding import decode_file
from wsd.readers.files.names import plain_path
from wsd.readers.files.small_files import read_files
from wsd.readers.mistakes import Mistakes

logger = logging.getLogger(__name__)

_KINDS = {".yaml": "yaml", ".yml": "yaml", ".dic": "dictionary", ".senses": "sense map"}
_KNOWN_NAMES = "An inventory's name ends in .yaml, .dic, .senses or sensemap"


def load_inventory(paths: Sequence[str], encoding: str = "utf-8") -> Inventory:
    files = [file for path in paths for file in read_files(path, "inventory")]
    return read_inventory(files, encoding) if files else Inventory()


def read_inventory(files: Sequence[tuple[str, bytes]], encoding: str = "utf-8") -> Inventory:
    """Merge the inventories among (name, decompressed content) pairs."""
    kinds = {name: _kind(name) for name, _ in files}
    unused = [name for name, kind in kinds.items() if kind is None]
    if len(unused) == len(kinds):
        raise InputError(f"{list_some(unused) or 'no files'}: no inventory. {_KNOWN_NAMES}.")
    if unused:
        logger.info("Not read as an inventory: %s. %s.", list_some(unused), _KNOWN_NAMES)
    merged, mistakes = Inventory(), Mistakes()
    for name, content in dict(files).items():
        with mistakes.at(name):
            if kinds[name] == "yaml":
                _merge(merged, read_yaml_inventory(decode_file(content, encoding)))
            elif kinds[name] == "sense map":
                _merge(merged, Inventory(_read_sense_map(decode_file(content, encoding))))
            elif kinds[name] == "dictionary":
                entries, nesting = read_dictionary(decode_file(content, encoding))
                # Scoring follows the sense map, where there is one.
                parents = {} if "sense map" in kinds.values() else nesting
                _merge(merged, Inventory(parents, {target_of(name): entries}))
    mistakes.raise_if_any("the inventory")
    return merged


def _kind(name: str) -> str | None:
    path = plain_path(name)
    return "sense map" if path.name.endswith("sensemap") else _KINDS.get(path.suffix)


def _read_sense_map(text: str) -> dict[str, str]:
    """Lines of `sense count parent count grandparent...`; a count is of the parent's children."""
    parents: dict[str, str] = {}
    for number, line in enumerate(text.split("\n"), 1):
        fields = line.split()
        if fields and (len(fields) % 2 == 0 or not all(map(str.isdigit, fields[1::2]))):
            raise InputError(f"line {number}: expected `sense`, or `sense count parent`.")
        for sense, parent in zip(fields[::2], fields[2::2], strict=False):
            _add_parent(parents, sense, parent)
    return parents


def _merge(merged: Inventory, part: Inventory) -> None:
    for sense, parent in part.parents.items():
        _add_parent(merged.parents, sense, parent)
    for target, entries in part.entries.items():
        merged.entries.setdefault(target, []).extend(entries)
    for name, words in part.classes.items():
        merged.classes[name] = tuple(dict.fromkeys(merged.classes.get(name, ()) + words))


def _add_parent(parents: dict[str, str], sense: str, parent: str) -> None:
    ancestor: str | None = parent
    while ancestor is not None:
        if ancestor == sense:
            raise InputError(f'the sense "{sense}" would lie below itself. Correct its parent.')
        ancestor = parents.get(ancestor)
    if parents.setdefault(sense, parent) != parent:
        raise InputError(
            f'the sense "{sense}" has two parents, "{parents[sense]}" and "{parent}". Keep one.'
        )
