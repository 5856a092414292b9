"""Checking a document of lists, mappings and text. All of its mistakes are reported at once."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

import yaml

from wsd.core.errors import InputError
from wsd.readers.yaml_nodes import read_yaml

_QUOTE = "Put text in quotes if it has a colon or brackets."


class Checker:
    """A `key` is the way to a value, such as `targets.crane.senses`."""

    def __init__(self) -> None:
        self.mistakes: list[str] = []

    def read(self, text: str, top_keys: Collection[str]) -> Any:
        return (root := read_yaml(text, top_keys)) and self._plain(root)

    def _plain(self, node: yaml.Node) -> Any:
        if isinstance(node, yaml.ScalarNode):
            return node.value
        if isinstance(node, yaml.SequenceNode):
            return list(map(self._plain, node.value))
        fields = {}
        for key, value in node.value:
            if key.value.strip() in fields:
                line = f"line {key.start_mark.line + 1}"
                self.wrong(line, f'"{key.value}" is given twice. Merge the two.')
            fields[key.value.strip()] = self._plain(value)
        return fields

    def mapping(self, value: Any, key: str, known: Collection[str] = ()) -> dict[str, Any]:
        if value is None or value == "":
            return {}
        if not isinstance(value, dict):
            example = f", such as `{next(iter(known))}: ...`" if known else ""
            self.wrong(key, f"expected `key: value` entries{example}, but found {value!r:.60}.")
            return {}
        fields = {str(name).strip(): entry for name, entry in value.items()}
        if fields.pop("", self) is not self:
            self.wrong(key, "a name is empty.")
        for name in fields:
            if known and name not in known:
                close = get_close_matches(name.lower(), known, 1)
                remedy = f'Did you mean "{close[0]}"?' if close else f"Use {', '.join(known)}."
                self.wrong(f"{key}.{name}", f"unknown key. {remedy}")
        return fields

    def text(self, fields: dict[str, Any], key: str, name: str) -> str:
        value = fields.get(name)
        if isinstance(value, dict | list):
            self.wrong(f"{key}.{name}", f"expected one value, but found {value!r:.60}. {_QUOTE}")
            return ""
        return "" if value is None else str(value).strip()

    def sentences(self, fields: dict[str, Any], key: str, name: str) -> tuple[str, ...]:
        """One or several texts, which may be blank or have commas."""
        items = value if isinstance(value := fields.get(name), list | tuple) else [value]
        return tuple(filter(None, (self.text({name: item}, key, name) for item in items)))

    def words(self, fields: dict[str, Any], key: str, name: str) -> tuple[str, ...]:
        value = fields.get(name) or []
        if isinstance(value, str) and "," in value:
            self.wrong(f"{key}.{name}", f"put a list in brackets: [{value}].")
            return ()
        items = value if isinstance(value, list | tuple) else [value]
        if any(isinstance(item, dict | list) or not str(item).strip(" _\t\xa0") for item in items):
            self.wrong(f"{key}.{name}", f"expected a list of words, but found {value!r:.60}.")
            return ()
        return tuple(dict.fromkeys(str(item).strip() for item in items))

    def wrong(self, key: str, problem: str) -> None:
        self.mistakes.append(f"{key.lstrip('.')}: {problem}" if key else problem)

    def raise_if_any(self, origin: str) -> None:
        if mistakes := dict.fromkeys(self.mistakes):
            raise InputError("\n".join(f"{origin}: {mistake}" for mistake in mistakes))
