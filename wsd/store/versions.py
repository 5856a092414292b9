"""Which model versions a store has and which are active, changed in memory and then committed."""

import json
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version as library_version
from itertools import groupby
from operator import attrgetter

from wsd.core.errors import InputError
from wsd.model.stored import definition_of, digest_of
from wsd.model.target_model import Models, TargetModel
from wsd.store.models import Version, load_models, read_versions
from wsd.store.store import Store
from wsd.text.analysis import Analysis

_LIBRARIES = ("spark-wsd", "spacy", "spacy-lookups-data", "wordllama")
_TARGET = attrgetter("target")


class Versions:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.all = read_versions(store)
        self._stored = list(self.all)
        # The targets that one run trains share a version number.
        self.next_number = 1 + max((one.model_version for one in self.all), default=0)
        self.added: dict[str, TargetModel] = {}

    @property
    def changed(self) -> bool:
        return self.all != self._stored

    @property
    def active(self) -> dict[str, Version]:
        return {one.target: one for one in self.all if one.active}

    @property
    def outlines(self) -> Models:
        """Of the active models. Every retraining inherits their corrections."""
        return {name: one.outline for name, one in self.active.items()}

    @property
    def newly_active(self) -> set[str]:
        before = {(one.target, one.model_version) for one in self._stored if one.active}
        now = {(one.target, one.model_version) for one in self.active.values()}
        return {target for target, _ in now - before}

    def add(self, model: TargetModel) -> Version:
        """A new, inactive version; or the old one that is the same model."""
        name, digest = model.target.name, digest_of(model)
        for old in self.all:
            if (old.target, old.digest) == (name, digest):
                return old
        rules = sum(len(one.rules) for one in model.lists.values())
        made = datetime.now(UTC), model.method, rules, digest, definition_of(model)
        new = Version(name, self.next_number, False, None, *made, _libraries(model.analysis))
        self.all.append(new)
        self.added[name] = replace(model, version=self.next_number)
        return new

    def promote(self, chosen: Iterable[Version]) -> None:
        numbers = {one.target: one.model_version for one in chosen if not one.active}
        promotion = 1 + max((one.promotion or 0 for one in self.all), default=0)
        for index, one in enumerate(self.all):
            if one.model_version == numbers.get(one.target):
                self.all[index] = replace(one, active=True, promotion=promotion)
            elif one.target in numbers:
                self.all[index] = replace(one, active=False)

    def roll_back(self, targets: Iterable[str] = ()) -> None:
        """Undo these targets' last promotion; by default, the store's last promotion."""
        active = self.active
        last = max((one.promotion or 0 for one in active.values()), default=0)
        names = list(targets) or [name for name, one in active.items() if one.promotion == last]
        earlier = {}
        for one in sorted(self.all, key=lambda one: one.promotion or 0):
            if one.target in names and one.promotion and not one.active:
                earlier[one.target] = one
        stuck = [name for name in names if name not in earlier]
        if stuck and (targets or not earlier):
            raise InputError(f"No earlier model was ever active for {', '.join(stuck)}.")
        for index, one in enumerate(self.all):
            if one is earlier.get(one.target):
                self.all[index] = replace(one, active=True)
            elif one.target in earlier and one.active:
                self.all[index] = replace(one, active=False, promotion=None)

    def prune(self, keep: int) -> list[Version]:
        """Drop all but each target's newest versions and those that were last active."""
        kept: set[Version] = set()
        for _, group in groupby(sorted(self.all, key=_TARGET), _TARGET):
            own = list(group)
            promoted = sorted((one for one in own if one.promotion), key=lambda v: v.promotion or 0)
            kept.update(own[-keep:], promoted[-keep:])
        dropped = [one for one in self.all if one not in kept and not one.active]
        self.all = [one for one in self.all if one in kept or one.active]
        return dropped

    def numbered(self, number: int, targets: Iterable[str] = ()) -> list[Version]:
        """The models with this version number, of these targets or of all."""
        names = set(targets)
        found = [
            one
            for one in self.all
            if one.model_version == number and (one.target in names or not names)
        ]
        missing = sorted(names - {one.target for one in found})
        if missing or not found:
            of = f" of {', '.join(missing)}" if missing else ""
            raise InputError(f"{self._store} has no version {number}{of}. See `wsd models`.")
        return found

    def load(self, versions: Iterable[Version]) -> dict[str, TargetModel]:
        versions = list(versions)
        new = [one for one in versions if one.model_version == self.next_number]
        stored = load_models(self._store, [one for one in versions if one not in new])
        return stored | {one.target: self.added[one.target] for one in new}


@cache
def _libraries(analysis: Analysis) -> str:
    return json.dumps(
        {name: library_version(name) for name in _LIBRARIES} | {"analysis": analysis.key}
    )
