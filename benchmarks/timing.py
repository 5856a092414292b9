"""Timing a function or a whole process, and printing it beside a baseline from the same run."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Timing(NamedTuple):
    seconds: float
    peak_mb: float = 0


def best_of(times: int, work: Callable[[], object]) -> Timing:
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return Timing(min(seconds), _memory(psutil.Process()))


def process(*command: object, status: int = 0, **options) -> Timing:
    """From start to exit. Memory is sampled, and covers the JVM and the Python workers too."""
    start, peak = time.perf_counter(), 0.0
    log = Path(options.pop("log", "/dev/null")).open("w")  # noqa: SIM115
    with log, psutil.Popen(list(map(str, command)), stdout=log, stderr=log, **options) as child:
        while True:
            with suppress(psutil.TimeoutExpired):
                code = child.wait(timeout=1)
                break
            peak = max(peak, _memory(child))
    if code != status:
        raise subprocess.CalledProcessError(code, command)
    return Timing(time.perf_counter() - start, peak)


def wsd(*arguments: object, **options) -> Timing:
    return process(sys.executable, "-m", "wsd", *arguments, **options)


def _memory(parent: psutil.Process) -> float:
    total = 0
    with suppress(psutil.NoSuchProcess):
        for member in (parent, *parent.children(recursive=True)):
            total += member.memory_info().rss
    return total / 1e6


def report(name: str, timing: Timing, **baselines: Timing) -> Timing:
    """Each ratio is this time over the baseline's."""
    ratios = [
        f"{timing.seconds / other.seconds:.2f}× {label.replace('_', ' ')}"
        for label, other in baselines.items()
    ]
    memory = f"{timing.peak_mb:,.0f} MB" if timing.peak_mb else ""
    print(f"| {name} | {timing.seconds:.2f} s | {memory} | {', '.join(ratios)} |", flush=True)
    return timing
