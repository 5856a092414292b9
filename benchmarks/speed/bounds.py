"""Processes that do only a part of a bootstrap, and so show the least that a whole one can take.

python -m benchmarks.speed.bounds [CONFIG CORPUS]
"""

import gc
import sys
from pathlib import Path

from benchmarks.speed.timing import Timing, process
from wsd.system.session import (
    INTERPRETED,
    session_settings,
    spark_session,
    start_spark_early,
    start_workers,
)


def empty_job() -> Timing:
    """Spark starts as the command starts it, and runs one task in Python on one row."""
    return min(process(sys.executable, "-m", __name__) for _ in range(3))


def only_reading(config: Path, corpus: Path) -> Timing:
    """The targets are found and their windows tokenized. Nothing is learned or written."""
    return process(sys.executable, "-m", __name__, config, corpus)


def _read(config: str, corpus: str) -> None:
    start_spark_early()
    from benchmarks.speed.inputs import small
    from benchmarks.speed.session import extracted
    from wsd.readers.corpus.listing import Corpus

    targets = small()._replace(config=Path(config)).targets
    with session_settings(INTERPRETED if Corpus.at(corpus).is_small else {}):
        extracted(Path(corpus), targets)


if __name__ == "__main__":
    if sys.argv[1:]:
        _read(*sys.argv[1:])
    else:
        start_workers(spark_session())
    gc.freeze()  # as the command does
