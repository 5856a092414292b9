"""The `vector` column of occurrences: what an encoder makes of each window, filled on demand."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.core.errors import InputError
from wsd.encoder.snapshots import pinned

if TYPE_CHECKING:
    from wsd.encoder.network import Network

VECTOR = "vector"  # half-precision floats, as bytes
NEW_WINDOW = "new_window"  # a window's key if the store has no vector for it, else null
VECTOR_COLUMNS = pa.schema({NEW_WINDOW: pa.binary(), VECTOR: pa.binary()})


@dataclass(frozen=True)
class Encoder:
    name: str  # on huggingface.co, or a folder
    revision: str  # a digest of its weights, and how it is run
    snapshot: str = ""  # its commit, or a digest of the folder; the first release kept none

    @classmethod
    def named(cls, given: str) -> "Encoder":
        require_extra(given)
        name, snapshot = pinned(given)
        return cls(name, _network(name, snapshot).revision, snapshot)

    @property
    def key(self) -> str:
        return f"{self.name} {self.revision} {self.snapshot}".rstrip()

    def network(self) -> "Network":
        network = _network(self.name, self.snapshot)
        if network.revision != self.revision:
            raise InputError(
                f"The encoder {self.name} has changed since the model was trained: it is "
                f"{network.revision}, and was {self.revision}. Restore it, or train again."
            )
        return network


def require_extra(name: str) -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise InputError(
            f"The encoder {name} needs PyTorch and Transformers, on the driver and on every "
            "executor. Run `pip install 'spark-wsd[encoder]'`, or train without an encoder."
        )


def _network(name: str, snapshot: str) -> "Network":
    require_extra(name)
    from wsd.encoder.network import network_for

    return network_for(name, snapshot)


def with_vectors(
    occurrences: pa.Table, encoder: Encoder, needed: np.ndarray | None = None
) -> pa.Table:
    """Encode the rows that lack a vector, or only the `needed` ones among them."""
    if VECTOR not in occurrences.column_names:
        occurrences = occurrences.append_column(VECTOR, pa.nulls(len(occurrences), pa.binary()))
    column = occurrences[VECTOR].combine_chunks()
    missing = column.is_null().to_numpy(zero_copy_only=False)
    missing = missing if needed is None else missing & needed
    if missing.any():
        fresh = encode(occurrences.filter(missing), encoder.network())
        column = pc.replace_with_mask(column, pa.array(missing), fresh)
    return occurrences.set_column(occurrences.column_names.index(VECTOR), VECTOR, column)


def encode(occurrences: pa.Table, network: "Network") -> pa.Array:
    sides = (occurrences[name].to_pylist() for name in ("before", "word", "after"))
    vectors = network.encode(list(zip(*sides, strict=True))).astype("<f2")
    return pa.array([vector.tobytes() for vector in vectors], pa.binary())


def as_matrix(column: pa.Array | pa.ChunkedArray) -> np.ndarray:
    numbers = np.frombuffer(b"".join(column.to_pylist()), "<f2")
    return numbers.reshape(len(column), -1).astype(np.float32)
