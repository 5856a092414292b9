"""The `models` and `rules` tables: every version of every target's model, as plain data."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.config import Target, frozen
from wsd.encoder.head import Head
from wsd.errors import InputError
from wsd.model import TargetModel
from wsd.readers.mistakes import list_some
from wsd.rules.decision_list import DecisionList, margins
from wsd.store.tables import Store
from wsd.text.analysis import Analysis
from wsd.text.features import FeatureSet
from wsd.text.occurrences import by_target

STORE_FORMAT = 1

MODELS = pa.schema(
    {
        "target": pa.string(),
        "model_version": pa.int64(),
        "active": pa.bool_(),
        "promotion": pa.int64(),
        "created_at": pa.timestamp("us", "UTC"),
        "method": pa.string(),
        "rules": pa.int64(),
        "digest": pa.string(),
        "definition": pa.string(),
        "libraries": pa.string(),
        "store_format": pa.int64(),
    }
)
RULES = pa.schema(
    {
        "target": pa.string(),
        "model_version": pa.int64(),
        "list": pa.string(),
        "rank": pa.int64(),
        "rule": pa.string(),
        "sense": pa.string(),
        "log_likelihood": pa.float64(),
        "next_list": pa.string(),
        "weights": pa.list_(pa.float64()),
        "counts": pa.list_(pa.float64()),
    }
)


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
        return replace(_from_definition(json.loads(self.definition)), version=self.model_version)


def read_versions(store: Store) -> list[Version]:
    formats = store.read("models", pa.schema([MODELS.field("store_format")]))
    newest = pc.max(formats["store_format"]).as_py() or STORE_FORMAT
    if newest > STORE_FORMAT:
        raise InputError(
            f"{store} has store format {newest}, and this spark-wsd knows only {STORE_FORMAT}. "
            "Upgrade spark-wsd; the store is untouched."
        )
    rows = store.read("models", MODELS).to_pylist()
    return sorted((Version(**row) for row in rows), key=lambda one: (one.target, one.model_version))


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
    numbers = sorted({version.model_version for version in versions})
    wanted: dict[str, list] = {
        "model_version": numbers,
        "target": [version.target for version in versions],
    }
    rules = dict(by_target(store.read("rules", RULES, wanted)))
    models = {}
    for version in versions:
        own = rules.get(version.target, RULES.empty_table())
        own = own.filter(pc.equal(own["model_version"], version.model_version))
        models[version.target] = model_from(version.definition, own, version.model_version)
    return models


def definition_of(model: TargetModel) -> str:
    """Everything but the rules, as JSON."""
    fields = asdict(replace(model, lists={}))
    del fields["version"]
    fields["lists"] = {
        name: {"decide": one.decide, "prior": None if one.prior is None else one.prior.tolist()}
        for name, one in model.lists.items()
    }
    return json.dumps(fields, ensure_ascii=False)


def _from_definition(fields: Mapping[str, Any]) -> TargetModel:
    parts = {
        "target": Target.from_json(fields["target"]),
        "analysis": Analysis(**fields["analysis"]),
        "features": FeatureSet(**frozen(fields["features"])),
        "lists": {},
        "head": Head(**frozen(fields["head"])) if fields.get("head") else None,
    }
    return TargetModel(**frozen({**fields, **parts}))


def model_from(definition: str, rules: pa.Table, version: int = 0) -> TargetModel:
    fields = json.loads(definition)
    model = _from_definition(fields)
    lists = {}
    for name, settings in fields["lists"].items():
        own = rules.filter(pc.equal(rules["list"], name)).sort_by("rank")
        weights, counts = (
            own[column].combine_chunks().flatten().to_numpy().reshape(-1, len(model.senses))
            for column in ("weights", "counts")
        )
        prior = None if settings["prior"] is None else np.array(settings["prior"])
        next_lists = own["next_list"].combine_chunks()
        lists[name] = DecisionList(
            own["rule"].combine_chunks(),
            weights,
            counts,
            prior,
            settings["decide"],
            next_lists if next_lists.null_count < len(own) else None,
        )
    return replace(model, lists=lists, version=version)


def rule_table(models: Iterable[TargetModel]) -> pa.Table:
    tables = [RULES.empty_table()]
    for model in models:
        for name, one in model.lists.items():
            size = len(one.rules)
            columns = [
                *(pa.repeat(value, size) for value in (model.target.name, model.version, name)),
                np.arange(1, size + 1),
                one.rules,
                pa.array(model.senses, pa.string()).take(one.weights.argmax(axis=1)),
                margins(one.weights),
                pa.nulls(size, pa.string()) if one.next_lists is None else one.next_lists,
                _lists(one.weights),
                _lists(one.counts),
            ]
            tables.append(pa.table(columns, schema=RULES))
    return pa.concat_tables(tables)


def _lists(matrix: np.ndarray) -> pa.Array:
    starts = np.arange(len(matrix) + 1, dtype=np.int32) * matrix.shape[1]
    return pa.ListArray.from_arrays(starts, matrix.astype(float).ravel())


def digest_of(model: TargetModel) -> str:
    """Equal for equal models, so that learning the same thing again makes no new version."""
    digest = hashlib.sha256(definition_of(model).encode())
    for one in model.lists.values():
        next_lists = [] if one.next_lists is None else one.next_lists.to_pylist()
        digest.update(json.dumps([one.rules.to_pylist(), next_lists]).encode())
        digest.update(np.ascontiguousarray([one.weights, one.counts], float).tobytes())
    return digest.hexdigest()[:32]
