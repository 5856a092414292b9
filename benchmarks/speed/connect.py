"""The DataFrame API through Spark Connect, beside a classic session with the same settings."""

import subprocess
import sys
from pathlib import Path

from pyspark.sql import SparkSession

import wsd
from benchmarks.speed.baseline import documents, plain_session
from benchmarks.speed.inputs import large, small
from benchmarks.speed.session import consume
from benchmarks.speed.timing import Timing, best_of, report

_STEPS = [f"{size}: `{step}`" for size in ("small", "large") for step in ("fit", "transform")]


def run(data: Path) -> None:
    # One process cannot have both kinds of session.
    printed = (
        subprocess.check_output([sys.executable, "-m", __name__, data, kind]).split()
        for kind in ("classic", "connect")
    )
    timings = ([Timing(float(one)) for one in words[-len(_STEPS) :]] for words in printed)
    for step, classic, connect in zip(_STEPS, *timings, strict=True):
        report(f"{step} (classic: {classic.seconds:.2f} s)", connect, classic=classic)


def _time_all(spark: SparkSession, data: Path) -> None:
    for given in (small(), large(data)):
        print(*_fit_and_transform(spark, given.config, given.corpus))


def _fit_and_transform(spark: SparkSession, config: Path, corpus: Path) -> tuple[float, float]:
    frame, fitted = documents(spark, str(corpus)), []
    fit = best_of(2, lambda: fitted.append(wsd.SenseEstimator(config=config).fit(frame)))
    transform = best_of(2, lambda: consume(fitted[0].transform(frame).select("labels")))
    return fit.seconds, transform.seconds


if __name__ == "__main__":
    through = {"spark.api.mode": sys.argv[2], "spark.connect.grpc.binding.address": "127.0.0.1"}
    _time_all(plain_session(**through), Path(sys.argv[1]))
