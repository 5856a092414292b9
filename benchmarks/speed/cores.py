"""Extraction and labelling in a running session, held to one core and to two."""

import subprocess
import sys
from pathlib import Path

import wsd
from benchmarks.speed.inputs import documents_of, large
from benchmarks.speed.session import labelling, on_unseen_text
from benchmarks.speed.timing import Timing, report


def run(data: Path) -> None:
    timings = []
    for allowed in ("0", "0,1"):
        command = "taskset", "-c", allowed, sys.executable, "-m", __name__, data
        printed = subprocess.run(command, check=True, capture_output=True).stdout
        timings.append(Timing(*map(float, printed.split()[-2:])))
    report("Two cores", timings[1])
    report("One core", timings[0], two_cores=timings[1])


if __name__ == "__main__":
    given = large(Path(sys.argv[1]))
    texts = [row["text"] for row in documents_of(given.shards[:8])]
    models = wsd.bootstrap(texts, config=given.config).targets
    print(*on_unseen_text(labelling(given.corpus, models), 5))
