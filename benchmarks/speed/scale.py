"""The largest bootstraps, on 3 GB with the default 2 GB driver, and each process's peak memory."""

import json
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.speed.inputs import MEANINGLESS_SENSES, large, write_copies, write_thousand_targets
from benchmarks.speed.timing import Timing, report, wsd
from wsd.store.runs import read_runs
from wsd.store.store import Store

# No one noun is frequent enough, so these count as the forms of one.
_FREQUENT = "time year state work city century war world system number people name part".split()


def run(data: Path) -> None:
    given = large(data)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_copies(given, folder / "corpus", 10)
        target = {"forms": _FREQUENT, "senses": MEANINGLESS_SENSES}
        (folder / "one.yaml").write_text(json.dumps({"targets": {"frequent": target}}))
        _bootstrap("One frequent target", folder / "one.yaml")
        store = "--store", folder / "one"
        report("Adding a shard to its store", wsd("label", "--corpus", given.shards[1], *store))
        report("`wsd report` on it", wsd("report", *store, "--output", folder / "report.html"))
        report("`wsd export` of it", wsd("export", *store, "--output", folder / "labels.parquet"))
        _bootstrap("1,000 targets", write_thousand_targets(given, folder / "thousand.yaml"))


def _bootstrap(name: str, config: Path) -> None:
    store, corpus, peaks = config.with_suffix(""), config.with_name("corpus"), Counter()
    options = "--config", config, "--corpus", corpus, "--store", store, "--json"
    start = time.perf_counter()
    with config.with_suffix(".json").open("w") as summary:
        driver = psutil.Popen([sys.executable, "-m", "wsd", "bootstrap", *options], stdout=summary)
    while driver.poll() is None:
        with suppress(psutil.NoSuchProcess, FileNotFoundError):
            peaks |= Counter({"driver": _peak_mb(driver)})
            for one in driver.children(recursive=True):
                peaks |= Counter({"JVM" if one.name() == "java" else "worker": _peak_mb(one)})
        time.sleep(1)
    assert driver.returncode == 0
    [record] = read_runs(Store(str(store)))
    details = f"{record.labels:,} labels; peak MB {dict(peaks)}; {record.timings}"
    report(f"{name} ({details})", Timing(time.perf_counter() - start))


def _peak_mb(process: psutil.Process) -> int:
    """Linux keeps the highest, so no peak falls between two samples."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].partition("kB")[0] or 0) * 1024 // 10**6
