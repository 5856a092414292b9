"""Commands from start to exit, at ten times the size and with the default 2 GB driver."""

import json
import shutil
import tempfile
from pathlib import Path

import pyarrow.compute as pc
import yaml
from deltalake import DeltaTable, write_deltalake

from benchmarks.speed.inputs import large, write_copies
from benchmarks.speed.timing import Timing, report, wsd
from wsd.store.runs import read_runs
from wsd.store.store import Store

_SKEWED = ("space", "palm", "crane", "poach")  # the first has nine in ten of their occurrences
_REPORTED_LABELS = 1_000_000


def run(data: Path) -> None:
    given = large(data)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        corpus, skewed = folder / "corpus", folder / "skewed.yaml"
        write_copies(given, corpus, 10)
        targets = yaml.safe_load(given.config.read_text())["targets"]
        skewed.write_text(json.dumps({"targets": {word: targets[word] for word in _SKEWED}}))
        once = _bootstrap("Once", given.config, corpus / "0", folder / "one")
        _bootstrap("Ten times", given.config, corpus, folder / "ten", once=once)
        _bootstrap("Ten times, skewed", skewed, corpus, folder / "skewed", once=once)

        labels = _enlarge(folder / "one", folder / "enlarged")
        page = wsd("report", "--store", folder / "enlarged", "--output", folder / "report.html")
        report(f"`wsd report` on {labels:,} labels", page, once=once)

        wsd("forget", "--store", folder / "one", "--shard", corpus)
        shard = "label", "--corpus", given.shards[1], "--store"
        empty = report("One shard into a store with only models", wsd(*shard, folder / "one"))
        report("One shard into the large store", wsd(*shard, folder / "ten"), that=empty)


def _bootstrap(name: str, config: Path, corpus: Path, store: Path, **baselines: Timing) -> Timing:
    timing = wsd("bootstrap", "--config", config, "--corpus", corpus, "--store", store)
    [record] = read_runs(Store(str(store)))
    largest = max(target.labels for target in record.targets) / record.labels
    details = f"{record.labels:,} labels, {largest:.0%} in one target; {record.timings}"
    return report(f"{name} ({details})", timing, **baselines)


def _enlarge(original: Path, copy: Path) -> int:
    """Copy the store's labels and occurrences again and again, under new document ids."""
    for name in ("models", "rules"):
        shutil.copytree(original / name, copy / name)
    tables = {
        name: DeltaTable(original / name).to_pyarrow_table() for name in ("labels", "occurrences")
    }
    copies = -(-_REPORTED_LABELS // len(tables["labels"]))
    for name, table in tables.items():
        at = table.schema.get_field_index("doc_id")
        for number in range(copies):
            ids = pc.binary_join_element_wise(table["doc_id"], str(number), "-")
            write_deltalake(copy / name, table.set_column(at, "doc_id", ids), mode="append")
    return copies * len(tables["labels"])
