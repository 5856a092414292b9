"""What an encoder adds to training and prediction, from start to exit."""

import tempfile
from importlib.util import find_spec
from pathlib import Path

from benchmarks.speed.inputs import large, small
from benchmarks.speed.timing import report, wsd

_ENCODER = "--encoder", "sentence-transformers/all-MiniLM-L6-v2"


def run(data: Path) -> None:
    if not find_spec("torch"):
        print("Left out: the extra `encoder` is not installed.")
        return
    for given in (small(), large(data)):
        timings = []
        for options in ((), _ENCODER):
            with tempfile.TemporaryDirectory() as store:
                trained = wsd("train", "--examples", given.examples, "--store", store, *options)
                predicted = wsd(
                    "predict", "--examples", given.test, "--store", store, "--output", "-"
                )
            timings.append((trained, predicted))
        for command, plain, encoded in zip(("train", "predict"), *timings, strict=True):
            report(f"{given.name}: `wsd {command}` with MiniLM", encoded, rules_alone=plain)
