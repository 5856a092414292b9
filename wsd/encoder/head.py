"""What a target's model knows about an encoder's vectors, as plain data."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from wsd.encoder.vectors import Encoder
from wsd.features.matrix import fixed_point
from wsd.text.vectors import unit

SURE = 0.93  # from this confidence on, the rules decide alone
_EXAMPLES_PER_SENSE = 300  # kept to be shown
_SHOWN_WORDS = 6
_WITHOUT_EXAMPLES = "by the encoder: like other occurrences"
_BECAUSE = 'by the encoder: like the example "{}"'


def directions(vectors: np.ndarray, centre: np.ndarray) -> list[np.ndarray]:
    """The target's half and the window's, each as a unit vector from the examples' centre."""
    return [unit(half) for half in np.split(vectors - centre, 2, axis=1)]


@dataclass(frozen=True)
class Head:
    name: str
    revision: str
    centre: str  # arrays are in base 64
    weights: str  # dimension × sense
    example_vectors: str = ""
    example_texts: tuple[str, ...] = ()
    example_senses: tuple[int, ...] = ()
    sure: float = SURE
    snapshot: str = ""

    @classmethod
    def of(cls, encoder: Encoder, centre: np.ndarray, weights: np.ndarray) -> "Head":
        arrays = _packed(centre, "<f4"), _packed(fixed_point(weights), "<f4")
        return cls(encoder.name, encoder.revision, *arrays, snapshot=encoder.snapshot)

    def showing(self, examples: pa.Table, vectors: np.ndarray, labels: np.ndarray) -> "Head":
        """Keep examples, for labels to point to. `labels` is example × sense."""
        rows, senses = np.nonzero((labels > 0) & (labels.cumsum(axis=0) <= _EXAMPLES_PER_SENSE))
        own = directions(vectors[rows], self._centre)[0]
        columns = "source", "before", "word", "after"
        sides = (examples[name].take(rows).to_pylist() for name in columns)
        return replace(
            self,
            example_vectors=_packed(np.rint(own * 127 / np.abs(own).max(initial=1e-6)), "i1"),
            example_texts=tuple(map(_snippet, *sides)),
            example_senses=tuple(senses.tolist()),
        )

    @property
    def encoder(self) -> Encoder:
        return Encoder(self.name, self.revision, self.snapshot)

    @cached_property
    def _centre(self) -> np.ndarray:
        return np.frombuffer(b64decode(self.centre), "<f4")

    @property
    def matrix(self) -> np.ndarray:
        return np.frombuffer(b64decode(self.weights), "<f4").reshape(len(self._centre), -1)

    def weighted(self, matrix: np.ndarray) -> "Head":
        return replace(self, weights=_packed(fixed_point(matrix), "<f4"))

    def scores(self, vectors: np.ndarray) -> np.ndarray:
        """Occurrence × sense, to add to the rules' weights."""
        return fixed_point(np.hstack(directions(vectors, self._centre)).astype(float) @ self.matrix)

    def reasons(self, vectors: np.ndarray, senses: Sequence[int] | np.ndarray) -> pa.Array:
        """Name the nearest example that has each occurrence's sense."""
        if not self.example_texts:
            return pa.repeat(_WITHOUT_EXAMPLES, len(vectors))
        flat = np.frombuffer(b64decode(self.example_vectors), "i1")
        known = flat.reshape(len(self.example_texts), -1).astype(np.float32)
        likeness = directions(vectors, self._centre)[0] @ known.T
        likeness -= 1e6 * np.not_equal.outer(senses, self.example_senses)
        nearest = likeness.argmax(axis=1)
        return pa.array([_BECAUSE.format(self.example_texts[i]) for i in nearest], pa.string())


def _packed(array: np.ndarray, type: str) -> str:
    return b64encode(array.astype(type).tobytes()).decode()


def _snippet(source: str, before: str, word: str, after: str) -> str:
    if source:  # a correction: its text must stay where `wsd forget` reaches it
        return f"[{word}], as the user corrected it"
    left, right = before[-60:].split()[-_SHOWN_WORDS:], after[:60].split()[:_SHOWN_WORDS]
    return " ".join([*left, f"[{word}]", *right])
