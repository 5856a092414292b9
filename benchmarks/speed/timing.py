"""Timing a function or a whole process, and printing it beside a baseline from the same run."""

import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import psutil

_SECONDS_BETWEEN_SAMPLES = 0.25


class Timing(NamedTuple):
    seconds: float
    peak_mb: float = 0
    busy: float = 0  # the percentage of all cores' time that was in use


def best_of(times: int, work: Callable[[], object]) -> Timing:
    """In this process. Memory is that of the process, its JVM and its Python workers."""
    seconds = []
    with _sampling(psutil.Process()) as samples:
        for _ in range(times):
            start = time.perf_counter()
            work()
            seconds.append(time.perf_counter() - start)
    return Timing(min(seconds), max(samples))


def process(*command: object, status: int = 0, **options) -> Timing:
    """From start to exit."""
    with tempfile.TemporaryFile("w+") as log:
        psutil.cpu_percent()  # the next call gives the use since this one
        start = time.perf_counter()
        child = psutil.Popen(list(map(str, command)), stdout=log, stderr=log, **options)
        with _sampling(child) as samples:
            code = child.wait()
            seconds = time.perf_counter() - start
        if code != status:
            log.seek(0)
            raise RuntimeError(f"{command} ended with status {code}:\n{log.read()[-3000:]}")
    return Timing(seconds, max(samples), psutil.cpu_percent())


def wsd(*arguments: object, **options) -> Timing:
    return process(sys.executable, "-m", "wsd", *arguments, **options)


@contextmanager
def _sampling(parent: psutil.Process) -> Iterator[list[float]]:
    """Resident megabytes. Pages that forked workers share count once for each."""
    samples, done = [0.0], threading.Event()

    def sample() -> None:
        with suppress(psutil.NoSuchProcess):
            family = parent, *parent.children(recursive=True)
            samples.append(sum(member.memory_info().rss for member in family) / 1e6)

    def keep_sampling() -> None:
        while not done.wait(_SECONDS_BETWEEN_SAMPLES):
            sample()

    threading.Thread(target=keep_sampling, daemon=True).start()
    try:
        yield samples
        sample()
    finally:
        done.set()


def report(name: str, timing: Timing, **baselines: Timing) -> Timing:
    """Each ratio is this time over the baseline's."""
    ratios = [
        f"{timing.seconds / other.seconds:.3g}× {label.replace('_', ' ')}"
        for label, other in baselines.items()
    ]
    ratios += [f"cores {timing.busy:.0f}% busy"] * bool(timing.busy)
    memory = f"{timing.peak_mb:,.0f} MB" if timing.peak_mb else ""
    print(f"| {name} | {timing.seconds:.2f} s | {memory} | {', '.join(ratios)} |", flush=True)
    return timing
