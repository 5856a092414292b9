"""The `models` and `rules` tables: every version of every target's model."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import pyarrow as pa
import pyarrow.compute as pc

from wsd.core.errors import InputError
from wsd.core.wording import list_some
from wsd.model.stored import RULES, model_from, outline_from
from wsd.model.target_model import TargetModel
from wsd.store import tables
from wsd.store.store import Store
from wsd.text.occurrences import by_target

STORE_FORMAT = 2


@dataclass(frozen=True)
class Version:
    """A row of `models`."""

    target: str
    model_version: int
    active: bool
    promotion: int | None  # counts up with each promotion, so that rollback knows the way back
    created_at: datetime
    method: str
    rules: int
    digest: str
    definition: str
    libraries: str
    store_format: int = STORE_FORMAT

    @property
    def outline(self) -> TargetModel:
        """The model without its lists."""
        return replace(outline_from(json.loads(self.definition)), version=self.model_version)


def format_of(store: Store) -> int:
    """A newer format is refused before anything else is read, since it may have other columns."""
    column = tables.MODELS._replace(schema=pa.schema([tables.MODELS.schema.field("store_format")]))
    newest = pc.max(store.read(column)["store_format"]).as_py() or STORE_FORMAT
    if newest > STORE_FORMAT:
        raise InputError(
            f"{store} has store format {newest}, and this spark-wsd knows only {STORE_FORMAT}. "
            "Upgrade spark-wsd; the store is untouched."
        )
    return newest


def read_versions(store: Store) -> list[Version]:
    format_of(store)
    rows = store.read(tables.MODELS).to_pylist()
    return sorted((Version(**row) for row in rows), key=lambda one: (one.target, one.model_version))


def version_rows(versions: Sequence[Version]) -> list[dict]:
    return [vars(one) | {"store_format": STORE_FORMAT} for one in versions]


def trained_versions(store: Store) -> list[Version]:
    versions = read_versions(store)
    if not versions:
        raise InputError(f"{store} has no model. Run `wsd bootstrap` or `wsd train` on it first.")
    return versions


def active_versions(store: Store, targets: Sequence[str] = ()) -> list[Version]:
    """Of these targets, or of all."""
    active = {version.target: version for version in trained_versions(store) if version.active}
    if not active:
        raise InputError(f"{store} has no active model. See `wsd models` and `wsd promote`.")
    for name in targets:
        if name not in active:
            raise InputError(f'{store} has no model of "{name}". It has {list_some(list(active))}.')
    return [active[name] for name in dict.fromkeys(targets or active)]


def load_models(store: Store, versions: Sequence[Version] | None = None) -> dict[str, TargetModel]:
    """These versions, one per target; by default the active ones."""
    if versions is None:
        versions = [version for version in trained_versions(store) if version.active]
    if not versions:
        return {}
    numbers = ", ".join(map(str, {version.model_version for version in versions}))
    rules = dict(by_target(store.read(tables.RULES, f"model_version IN ({numbers})")))
    models = {}
    for version in versions:
        own = rules.get(version.target, RULES.empty_table())
        own = own.filter(pc.equal(own["model_version"], version.model_version))
        models[version.target] = model_from(version.definition, own, version.model_version)
    return models
