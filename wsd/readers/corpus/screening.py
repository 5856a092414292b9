"""Passing over sound records in which no target can be, many at a time.

Tagged text is many times the size of its words, and few of its sentences have a target. Whatever
is not plainly sound goes to the format's parser, which alone rejects a record or reads it.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pyarrow as pa

Screen = Callable[[bytes], Sequence[int]]  # the offsets in UTF-8 text at which a form may start


def is_decodable(text: bytes) -> bool:
    """Whether `decode_record` would take it, at a tenth of the cost."""
    bounds = pa.py_buffer(np.array([0, len(text)], np.int64))
    try:
        pa.LargeStringArray.from_buffers(1, bounds, pa.py_buffer(text)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return b"\0" not in text


def untouched(text: bytes, offsets: np.ndarray, screen: Screen) -> np.ndarray:
    """Whether each part of the text is free of forms."""
    free = np.ones(len(offsets) - 1, bool)
    free[np.searchsorted(offsets, np.array(screen(text), int), "right") - 1] = False
    return free


def stretches(passable: np.ndarray) -> Iterator[tuple[int, int]]:
    """The range of passable records before each other record, and the range after the last."""
    start = 0
    for end in (*np.flatnonzero(~passable).tolist(), len(passable)):
        yield start, end
        start = end + 1
