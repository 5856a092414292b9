"""Models outside a store: one Parquet file of their rules, with the rest in its metadata."""

import json
from collections.abc import Mapping

import pyarrow as pa
import pyarrow.parquet as pq

from wsd.core.errors import InputError
from wsd.model.stored import MODEL_FORMAT, RULES, definition_of, model_from, rule_table
from wsd.model.target_model import TargetModel
from wsd.text.occurrences import by_target

_KEY = b"spark-wsd"
CELL = "saved_model"  # Spark Connect writes only tables, so there the file is the one cell of one


def to_bytes(models: Mapping[str, TargetModel]) -> bytes:
    definitions = {name: [model.version, definition_of(model)] for name, model in models.items()}
    header = json.dumps({"store_format": MODEL_FORMAT, "models": definitions})
    sink = pa.BufferOutputStream()
    rules = rule_table(models.values()).replace_schema_metadata({_KEY: header})
    pq.write_table(rules, sink, compression="zstd")
    return sink.getvalue().to_pybytes()


def from_bytes(content: bytes, origin: str) -> dict[str, TargetModel]:
    try:
        table = pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False)
        if table.column_names == [CELL]:
            return from_bytes(table[CELL][0].as_py(), origin)
        header = json.loads((table.schema.metadata or {})[_KEY])
    except (pa.ArrowException, OSError, KeyError):
        raise InputError(f"{origin} is not a saved spark-wsd model, or is damaged.") from None
    if header["store_format"] > MODEL_FORMAT:
        raise InputError(f"{origin} was saved by a newer spark-wsd. Upgrade to load it.")
    rules = dict(by_target(table.cast(RULES)))
    return {
        name: model_from(definition, rules.get(name, RULES.empty_table()), version)
        for name, (version, definition) in header["models"].items()
    }
