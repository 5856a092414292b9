"""What a target's model knows about an encoder's vectors, as plain data."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from wsd.encoder.vectors import Encoder
from wsd.rules.matrix import fixed_point

SURE = 0.9  # from this confidence on, the rules decide alone
_EXAMPLES_PER_SENSE = 300  # kept to be shown
_SHOWN_WORDS = 6
_BECAUSE = 'by the encoder: like the example "{}"'


def directions(vectors: np.ndarray, centre: np.ndarray) -> list[np.ndarray]:
    """The target's half and the window's, each as a unit vector from the examples' centre."""
    return [
        half / np.maximum(np.linalg.norm(half, axis=1, keepdims=True), 1e-6)
        for half in np.split(vectors - centre, 2, axis=1)
    ]


@dataclass(frozen=True)
class Head:
    name: str
    revision: str
    centre: str  # arrays are in base 64
    weights: str  # dimension × sense
    example_vectors: str
    example_texts: tuple[str, ...]
    example_senses: tuple[int, ...]
    sure: float = SURE

    @classmethod
    def of(
        cls,
        encoder: Encoder,
        centre: np.ndarray,
        weights: np.ndarray,
        examples: pa.Table,
        vectors: np.ndarray,
        labels: np.ndarray,
    ) -> "Head":
        kept = (labels > 0) & (labels.cumsum(axis=0) <= _EXAMPLES_PER_SENSE)
        rows, senses = np.nonzero(kept)
        own = directions(vectors[rows], centre)[0]
        own = np.rint(own * 127 / max(np.abs(own).max(), 1e-6))
        arrays = centre.astype("<f4"), fixed_point(weights).astype("<f4"), own.astype("i1")
        columns = "source", "before", "word", "after"
        sides = (examples[name].take(rows).to_pylist() for name in columns)
        packed_centre, packed_weights, packed_own = (
            b64encode(a.tobytes()).decode() for a in arrays
        )
        texts = tuple(map(_snippet, *sides))
        return cls(
            encoder.name,
            encoder.revision,
            packed_centre,
            packed_weights,
            packed_own,
            texts,
            tuple(senses.tolist()),
        )

    @property
    def encoder(self) -> Encoder:
        return Encoder(self.name, self.revision)

    @cached_property
    def _centre(self) -> np.ndarray:
        return np.frombuffer(b64decode(self.centre), "<f4")

    def scores(self, vectors: np.ndarray) -> np.ndarray:
        """Occurrence × sense, to add to the rules' weights."""
        weights = np.frombuffer(b64decode(self.weights), "<f4").reshape(len(self._centre), -1)
        return fixed_point(np.hstack(directions(vectors, self._centre)).astype(float) @ weights)

    def reasons(self, vectors: np.ndarray, senses: Sequence[int] | np.ndarray) -> pa.Array:
        """Name the nearest example that has each occurrence's sense."""
        known = np.frombuffer(b64decode(self.example_vectors), "i1")
        known = known.reshape(len(self.example_texts), -1).astype(np.float32)
        likeness = directions(vectors, self._centre)[0] @ known.T
        likeness -= 1e6 * np.not_equal.outer(senses, self.example_senses)
        nearest = likeness.argmax(axis=1)
        return pa.array([_BECAUSE.format(self.example_texts[i]) for i in nearest], pa.string())


def _snippet(source: str, before: str, word: str, after: str) -> str:
    if source:  # a correction: its text must stay where `wsd forget` reaches it
        return f"[{word}], as the user corrected it"
    left, right = before[-60:].split()[-_SHOWN_WORDS:], after[:60].split()[:_SHOWN_WORDS]
    return " ".join([*left, f"[{word}]", *right])
