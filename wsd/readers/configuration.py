"""The YAML configuration. Every mistake in it is reported at once, before Spark starts."""

import re
from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import yaml

from wsd.config import DEPTHS, SHARED_KEYS, Config, Sense, Target
from wsd.errors import InputError
from wsd.readers.decoding import decode_file
from wsd.readers.yaml_nodes import read_yaml
from wsd.text.lexicon import fold, languages, normalize

_TOP_KEYS = ("language", "analysis", "pipeline", "targets", *SHARED_KEYS)
_TARGET_KEYS = ("senses", "forms", "ban", *SHARED_KEYS)
_SENSE_KEYS = ("seeds", "definition", "forms", "pin")
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)(e-\d+)?", re.IGNORECASE)


def read_config(name: str, content: bytes, encoding: str, *, needs_seeds: bool) -> Config:
    repeated: list[str] = []
    try:
        root = read_yaml(decode_file(content, encoding), _TOP_KEYS)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    document = root and _plain(root, repeated)
    return parse_config(document, name, needs_seeds=needs_seeds, mistakes=dict.fromkeys(repeated))


def _plain(node: yaml.Node, repeated: list[str]) -> Any:
    """Lists, mappings and text. Notes the keys that are repeated."""
    if isinstance(node, yaml.ScalarNode):
        return node.value
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, repeated) for item in node.value]
    fields = {}
    for key, value in node.value:
        if key.value.strip() in fields:
            line = key.start_mark.line + 1
            repeated.append(f'line {line}: "{key.value}" is given twice. Merge the two.')
        fields[key.value.strip()] = _plain(value, repeated)
    return fields


def parse_config(
    document: Any, origin: str, *, needs_seeds: bool, mistakes: Collection[str] = ()
) -> Config:
    """Check a configuration that is already lists, mappings and text."""
    checker = _Checker(needs_seeds, list(mistakes))
    config = checker.config(document, origin)
    if checker.mistakes:
        raise InputError("\n".join(f"{origin}: {mistake}" for mistake in checker.mistakes))
    return config


class _Checker:
    def __init__(self, needs_seeds: bool, mistakes: list[str]) -> None:
        self._needs_seeds = needs_seeds
        self.mistakes = mistakes

    def config(self, document: Any, origin: str) -> Config:
        fields = self._mapping(document, "", _TOP_KEYS)
        language = self._text(fields, "", "language").lower() or "en"
        if language not in languages():
            self._wrong("language", f'spaCy has no language "{language}". Use a code such as en.')
        analysis = self._text(fields, "", "analysis")
        if analysis and analysis not in DEPTHS:
            self._wrong("analysis", f'"{analysis}" is neither {" nor ".join(DEPTHS)}.')
        shared = self._settings(fields, "")
        listed = self._mapping(fields.get("targets"), "targets")
        if not listed and self._needs_seeds:
            self._wrong("targets", "give at least one word, with its senses and their seeds.")
        targets = tuple(self._target(name, value, shared) for name, value in listed.items())
        pipeline = self._text(fields, "", "pipeline")
        unlisted = replace(Config.unlisted, **shared)
        return Config(targets, language, analysis or None, pipeline or None, origin, unlisted)

    def _target(self, name: str, value: Any, shared: dict[str, Any]) -> Target:
        key = f"targets.{name}"
        fields = self._mapping(value, key, _TARGET_KEYS)
        listed = self._mapping(fields.get("senses"), f"{key}.senses")
        senses = tuple(
            self._sense(sense, f"{key}.senses.{sense}", listed[sense]) for sense in listed
        )
        if len(senses) < 2 and self._needs_seeds:
            self._wrong(f"{key}.senses", f"give at least two senses; found {len(senses)}.")
        if 0 < sum(bool(sense.forms) for sense in senses) < len(senses):
            self._wrong(f"{key}.senses", "give `forms` for every sense, or for none.")
        settings = shared | self._settings(fields, key)
        self._check_distinct(senses, key, settings.get("case_sensitive", False))
        forms, ban = self._texts(fields, key, "forms"), self._texts(fields, key, "ban")
        return Target(name, senses, forms, ban=ban, **settings)

    def _sense(self, name: str, key: str, value: Any) -> Sense:
        found = len(self.mistakes)
        fields = self._mapping(value, key, _SENSE_KEYS)
        seeds, forms, pin = (self._texts(fields, key, part) for part in ("seeds", "forms", "pin"))
        sense = Sense(name, seeds, self._text(fields, key, "definition"), forms, pin)
        if self._needs_seeds and sense == Sense(name) and found == len(self.mistakes):
            self._wrong(key, "give `seeds: [word, word]`, a `definition`, or `forms`.")
        return sense

    def _check_distinct(self, senses: tuple[Sense, ...], key: str, case_sensitive: bool) -> None:
        owners: dict[str, str] = {}
        for sense in senses:
            forms = map(normalize if case_sensitive else fold, sense.forms)
            for word in (*map(fold, sense.seeds + sense.pin), *forms):
                if owners.setdefault(word, sense.name) != sense.name:
                    problem = f'"{word}" is also given for "{owners[word]}". Keep it in one sense.'
                    self._wrong(f"{key}.senses.{sense.name}", problem)

    def _settings(self, fields: dict[str, Any], key: str) -> dict[str, Any]:
        settings: dict[str, Any] = {}
        for name in SHARED_KEYS:
            text = self._text(fields, key, name)
            if not text:
                continue
            if name != "min_confidence" and text.lower() in _TRUTH:
                settings[name] = _TRUTH[text.lower()]
            elif name != "min_confidence":
                self._wrong(f"{key}.{name}", f'"{text}" is neither true nor false.')
            elif _NUMBER.fullmatch(text) and float(text) <= 1:
                settings[name] = float(text)
            else:
                self._wrong(f"{key}.{name}", f'"{text}" is not a number from 0 to 1, such as 0.8.')
        return settings

    def _mapping(self, value: Any, key: str, known: Collection[str] = ()) -> dict[str, Any]:
        if value is None or value == "":
            return {}
        if not isinstance(value, dict):
            example = f", such as `{next(iter(known))}: ...`" if known else ""
            self._wrong(key, f"expected `key: value` entries{example}, but found {value!r:.60}.")
            return {}
        fields = {str(name).strip(): entry for name, entry in value.items()}
        if fields.pop("", self) is not self:
            self._wrong(key, "a name is empty.")
        for name in fields:
            if known and name not in known:
                close = get_close_matches(name.lower(), known, 1)
                remedy = f'Did you mean "{close[0]}"?' if close else f"Use {', '.join(known)}."
                self._wrong(f"{key}.{name}", f"unknown key. {remedy}")
        return fields

    def _text(self, fields: dict[str, Any], key: str, name: str) -> str:
        value = fields.get(name)
        if isinstance(value, dict | list):
            self._wrong(f"{key}.{name}", f"expected one value, but found {value!r:.60}.")
            return ""
        return "" if value is None else str(value).strip()

    def _texts(self, fields: dict[str, Any], key: str, name: str) -> tuple[str, ...]:
        value = fields.get(name) or []
        if isinstance(value, str) and "," in value:
            self._wrong(f"{key}.{name}", f"put a list in brackets: [{value}].")
            return ()
        items = value if isinstance(value, list | tuple) else [value]
        if any(isinstance(item, dict | list) or not str(item).strip(" _\t\xa0") for item in items):
            self._wrong(f"{key}.{name}", f"expected a list of words, but found {value!r:.60}.")
            return ()
        return tuple(dict.fromkeys(str(item).strip() for item in items))

    def _wrong(self, key: str, problem: str) -> None:
        self.mistakes.append(f"{key.lstrip('.')}: {problem}" if key else problem)
