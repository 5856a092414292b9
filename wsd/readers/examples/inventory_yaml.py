"""Our own inventory format."""

from collections.abc import Iterator
from typing import Any

from wsd.core.errors import InputError
from wsd.core.inventory import Inventory, SenseEntry
from wsd.readers.checker import Checker
from wsd.readers.parts_of_speech import POS_REMEDY, universal_pos

_TOP_KEYS = ("targets", "classes")
_SENSE_KEYS = ("definition", "examples", "idioms", "pos", "senses")


def read_yaml_inventory(text: str) -> Inventory:
    check = Checker()
    top = check.mapping(check.read(text, _TOP_KEYS), "", _TOP_KEYS)
    if not (top or check.mistakes):
        raise InputError("the file is empty. Give `targets:` or `classes:`.")
    inventory = Inventory()
    parents: dict[str, str | None] = {}
    for target, value in check.mapping(top.get("targets"), "targets").items():
        entries: dict[str, SenseEntry] = {}
        fields = check.mapping(value, key := f"targets.{target}", ("senses",))
        for place, entry, parent in _senses(check, fields, key, None):
            if entry.sense in entries:
                check.wrong(place, f"{target} has this sense twice. Rename one.")
            elif parents.setdefault(entry.sense, parent) != parent:
                problem = "another target has this sense elsewhere in its hierarchy"
                check.wrong(place, f"{problem}. Rename one, as in {target}.{entry.sense}.")
            entries[entry.sense] = entry
        inventory.entries[target] = list(entries.values())
    inventory.parents.update((sense, parent) for sense, parent in parents.items() if parent)
    classes = check.mapping(top.get("classes"), "classes")
    inventory.classes.update((name, check.sentences(classes, "classes", name)) for name in classes)
    if check.mistakes:
        raise InputError("\n  ".join(dict.fromkeys(check.mistakes)))
    return inventory


def _senses(
    check: Checker, above: dict[str, Any], key: str, parent: str | None
) -> Iterator[tuple[str, SenseEntry, str | None]]:
    for sense, value in check.mapping(above.get("senses"), f"{key}.senses").items():
        place, value = (
            f"{key}.senses.{sense}",
            {"definition": value} if type(value) is str else value,
        )
        fields = check.mapping(value, place, _SENSE_KEYS)
        hint = check.text(fields, place, "pos")
        if hint and not universal_pos(hint):
            check.wrong(f"{place}.pos", f'unknown part of speech "{hint}". {POS_REMEDY}.')
        examples, idioms = (check.sentences(fields, place, one) for one in ("examples", "idioms"))
        definition = check.text(fields, place, "definition")
        yield place, SenseEntry(sense, definition, examples, idioms, universal_pos(hint)), parent
        yield from _senses(check, fields, place, sense)
