"""Cutting many strings apart at once, without copying their bytes."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.text.scalars import scalar


def split_after(text: bytes | pa.Buffer, mark: str) -> tuple[pa.Array, np.ndarray]:
    """The parts of UTF-8 text that each end with the mark, and their offsets in bytes."""
    marks = (np.frombuffer(text, np.uint8) == ord(mark)).nonzero()[0]
    offsets = np.zeros(len(marks) + 1, np.int32)
    np.add(marks, 1, offsets[1:], casting="unsafe")
    parts = pa.StringArray.from_buffers(len(marks), pa.py_buffer(offsets), pa.py_buffer(text))
    return parts, offsets


def joined(strings: pa.Array, mark: str) -> tuple[pa.Buffer, np.ndarray]:
    """The strings in one buffer, each followed by the mark, and their offsets in bytes."""
    _, starts, text = pc.binary_join_element_wise(strings, scalar(""), scalar(mark)).buffers()
    offsets = np.frombuffer(starts, np.int32, len(strings) + 1)
    return text[: offsets[-1]], offsets
