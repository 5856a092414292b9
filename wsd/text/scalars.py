"""Constants for Arrow's functions, which take longer to convert one than to do a few rows."""

from functools import lru_cache

import pyarrow as pa

NO_TEXT = pa.scalar(None, pa.string())


@lru_cache(maxsize=1000)
def scalar(text: str) -> pa.Scalar:
    return pa.scalar(text, pa.string())
