"""The YAML configuration. Every mistake in it is reported at once, before Spark starts."""

import re
from dataclasses import replace
from typing import Any

from wsd.core.config import DEPTHS, OTHER, PARTS_OF_SPEECH, SHARED_KEYS, Config, Sense, Target
from wsd.core.errors import InputError
from wsd.readers.checker import Checker
from wsd.readers.files.decoding import decode_file
from wsd.text.lexicon import fold, is_acronym, languages, normalize
from wsd.text.long_forms import long_form_key, long_forms_of, main_words

_TOP_KEYS = ("language", "analysis", "pipeline", "targets", *SHARED_KEYS)
_TARGET_KEYS = ("senses", "forms", "ban", *SHARED_KEYS)
_SENSE_KEYS = ("seeds", "definition", "forms", "pin", "pos")
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)(e-\d+)?", re.IGNORECASE)


def read_config(name: str, content: bytes, encoding: str, *, needs_seeds: bool) -> Config:
    checker = _ConfigChecker(needs_seeds)
    try:
        document = checker.read(decode_file(content, encoding), _TOP_KEYS)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return checker.config(document, name)


def parse_config(document: Any, origin: str, *, needs_seeds: bool) -> Config:
    """Check a configuration that is already lists, mappings and text."""
    return _ConfigChecker(needs_seeds).config(document, origin)


class _ConfigChecker(Checker):
    def __init__(self, needs_seeds: bool) -> None:
        super().__init__()
        self._needs_seeds = needs_seeds

    def config(self, document: Any, origin: str) -> Config:
        fields = self.mapping(document, "", _TOP_KEYS)
        language = self.text(fields, "", "language").lower() or "en"
        if language not in languages():
            self.wrong("language", f'spaCy has no language "{language}". Use a code such as en.')
        analysis = self.text(fields, "", "analysis")
        if analysis and analysis not in DEPTHS:
            self.wrong("analysis", f'"{analysis}" is neither {" nor ".join(DEPTHS)}.')
        shared = self._settings(fields, "")
        listed = self.mapping(fields.get("targets"), "targets")
        if not listed and self._needs_seeds:
            self.wrong("targets", "give at least one word, with its senses and their seeds.")
        targets = tuple(self._target(name, value, shared) for name, value in listed.items())
        pipeline = self.text(fields, "", "pipeline")
        unlisted = replace(Config.unlisted, **shared)
        self.raise_if_any(origin)
        return Config(targets, language, analysis or None, pipeline or None, origin, unlisted)

    def _target(self, name: str, value: Any, shared: dict[str, Any]) -> Target:
        key = f"targets.{name}"
        fields = self.mapping(value, key, _TARGET_KEYS)
        listed = self.mapping(fields.get("senses"), f"{key}.senses")
        acronym = _TRUTH.get(
            self.text(fields, key, "acronym").lower(), shared.get("acronym", False)
        )
        senses = tuple(
            self._sense(sense, f"{key}.senses.{sense}", listed[sense], acronym) for sense in listed
        )
        settings = shared | self._settings(fields, key)
        all_named = settings.get("all_senses_named", False)
        if acronym:
            self._check_long_forms(senses, key, all_named)
        else:
            if 0 < sum(bool(sense.forms) for sense in senses) < len(senses):
                self.wrong(f"{key}.senses", "give `forms` for every sense, or for none.")
            self._check_count(senses, f"{key}.senses", all_named)
        self._check_distinct(senses, key, settings.get("case_sensitive", False))
        forms, ban = self.words(fields, key, "forms"), self.words(fields, key, "ban")
        return Target(name, senses, forms, ban=ban, **settings)

    def _sense(self, name: str, key: str, value: Any, is_long_form: bool) -> Sense:
        found = len(self.mistakes)
        fields = self.mapping(value, key, _SENSE_KEYS)
        seeds, forms, pin = (self.words(fields, key, part) for part in ("seeds", "forms", "pin"))
        pos = tuple(one.lower() for one in self.words(fields, key, "pos"))
        for one in pos:
            if one not in PARTS_OF_SPEECH:
                self.wrong(f"{key}.pos", f'"{one}" is none of {", ".join(PARTS_OF_SPEECH)}.')
        if pos and forms:
            self.wrong(key, "give `forms` or `pos`. A part of speech would give the form away.")
        sense = Sense(name, seeds, self.text(fields, key, "definition"), forms, pin, pos)
        is_bare = sense == Sense(name, pos=pos) and found == len(self.mistakes)
        if self._needs_seeds and is_bare and name != OTHER and not is_long_form:
            self.wrong(key, "give `seeds: [word, word]`, a `definition`, or `forms`.")
        return sense

    def _check_long_forms(self, senses: tuple[Sense, ...], key: str, all_named: bool) -> None:
        if all_named:
            self.wrong(key, "an acronym may always be `other`. Leave out `all_senses_named`.")
        if all(sense.name == OTHER for sense in senses):
            self.wrong(f"{key}.senses", "give at least one long form.")
        owners: dict[str, str] = {}
        for sense in senses:
            where = f"{key}.senses.{sense.name}"
            if sense.pos:
                self.wrong(where, "a long form takes no `pos`.")
            if sense.name == OTHER and sense.forms:
                self.wrong(where, "takes every long form that is not listed, so it has no `forms`.")
            for one in long_forms_of(sense):
                if not main_words(one):
                    self.wrong(where, f'"{one}" is no long form: it has no word.')
                elif (owner := owners.setdefault(long_form_key(one), sense.name)) != sense.name:
                    self.wrong(where, f'"{one}" is a spelling of "{owner}". Keep one of them.')

    def _check_count(self, senses: tuple[Sense, ...], key: str, all_senses_named: bool) -> None:
        other = next((sense for sense in senses if sense.name == OTHER), None)
        if other and other.pos:
            self.wrong(f"{key}.{OTHER}", "takes what the other senses leave, so it has no `pos`.")
        if not self._needs_seeds:
            return
        if any(sense.forms for sense in senses) and len(senses) < 2:
            self.wrong(key, "give at least two senses with `forms`; found 1.")
        elif all_senses_named and len(senses) < 2:
            self.wrong(key, f"`all_senses_named` needs at least two senses; found {len(senses)}.")
        elif all_senses_named and other == Sense(OTHER):
            self.wrong(f"{key}.{OTHER}", "give it seeds, or leave out `all_senses_named`.")
        elif len(senses) == bool(other):
            self.wrong(key, f"give at least one sense{' besides `other`' * bool(other)}.")

    def _check_distinct(self, senses: tuple[Sense, ...], key: str, case_sensitive: bool) -> None:
        owners: dict[str, str] = {}
        for sense in senses:
            seeds = (one if is_acronym(one) else fold(one) for one in sense.seeds + sense.pin)
            forms = map(normalize if case_sensitive else fold, sense.forms)
            for word in (*seeds, *forms):
                if owners.setdefault(word, sense.name) != sense.name:
                    problem = f'"{word}" is also given for "{owners[word]}". Keep it in one sense.'
                    self.wrong(f"{key}.senses.{sense.name}", problem)

    def _settings(self, fields: dict[str, Any], key: str) -> dict[str, Any]:
        settings: dict[str, Any] = {}
        for name in SHARED_KEYS:
            text = self.text(fields, key, name)
            if not text:
                continue
            if name != "min_confidence" and text.lower() in _TRUTH:
                settings[name] = _TRUTH[text.lower()]
            elif name != "min_confidence":
                self.wrong(f"{key}.{name}", f'"{text}" is neither true nor false.')
            elif _NUMBER.fullmatch(text) and float(text) <= 1:
                settings[name] = float(text)
            else:
                self.wrong(f"{key}.{name}", f'"{text}" is not a number from 0 to 1, such as 0.8.')
        return settings
