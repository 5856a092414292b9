"""A model as plain data: a table of its rules, and JSON for the rest."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.core.config import Sense, Target
from wsd.encoder.head import Head
from wsd.features.extractor import FeatureSet
from wsd.model.decision_list import DecisionList, margins
from wsd.model.target_model import TargetModel
from wsd.text.analysis import Analysis

# What a definition holds of each record, in the order that its digest depends on. To add a field,
# see "Changing the store" in docs/architecture.md.
MODEL_FORMAT = 2
_FIELDS = {
    TargetModel: "target analysis features method senses lists notes training corrections "
    "tempering head",
    Target: "name senses forms case_sensitive one_sense_per_document min_confidence ban "
    "language tagger all_senses_named acronym",
    Sense: "name seeds definition forms pin pos",
    Analysis: "language tagger reach revision parses_below",
    FeatureSet: "kind phrases idioms classes hide_form",
    Head: "name revision centre weights example_vectors example_texts example_senses sure snapshot",
    DecisionList: "decide prior",
}
# The fields that format 1 lacks. These values are not written, so its models keep their digests.
_IN_FORMAT_1 = {
    (Target, "language"): "",
    (Target, "tagger"): "",
    (Target, "all_senses_named"): True,
    (Target, "acronym"): False,
    (Sense, "pos"): (),
    (Analysis, "revision"): 1,
    (Analysis, "parses_below"): 0,
    (Head, "snapshot"): "",
}
_ORIGIN = re.compile(r"(\w+)(?:, (\w+)(?=,|$))?(?:, (?:encoder|taught by) (.*))?")  # in `method`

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


def definition_of(model: TargetModel) -> str:
    """Everything but the rules, as JSON."""
    return json.dumps(model, ensure_ascii=False, default=_stored_fields)


def _stored_fields(record: Any) -> Any:
    if isinstance(record, np.ndarray):
        return record.tolist()
    fields = {name: getattr(record, name) for name in _FIELDS[type(record)].split()}
    for (kind, name), absent in _IN_FORMAT_1.items():
        if type(record) is kind and fields[name] == absent:
            del fields[name]
    return fields


def outline_from(fields: Mapping[str, Any]) -> TargetModel:
    """The model without its lists."""
    origin = _ORIGIN.fullmatch(fields["method"])
    outline = {**fields, "origin": origin and origin.groups(""), "lists": {}}
    for key, kind in (("analysis", Analysis), ("target", Target)):
        absent = {name: value for (of, name), value in _IN_FORMAT_1.items() if of is kind}
        outline[key] = absent | fields[key]
    return msgspec.convert(outline, TargetModel)


def model_from(definition: str, rules: pa.Table, version: int = 0) -> TargetModel:
    fields = json.loads(definition)
    model = outline_from(fields)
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
