"""The report at a million labels, and `wsd explain` on the same store.

    python -m benchmarks.report STORE

The store's labels and occurrences are copied under new document ids, into a temporary folder.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import pyarrow as pa
import pyarrow.compute as pc
from deltalake import write_deltalake

from wsd.store.folding import columns_of
from wsd.store.tables import Store

LABELS = 1_000_000
_EXPLAIN_RUNS = 5


def enlarge(original: Path, copy: Path) -> int:
    store = Store(str(original))
    for name in ("models", "rules"):
        shutil.copytree(original / name, copy / name)
    tables = {
        name: pa.Table.from_batches(store.local_batches(name, columns_of(store, name)))
        for name in ("labels", "occurrences")
    }
    copies = -(-LABELS // len(tables["labels"]))
    for name, table in tables.items():
        at = table.schema.get_field_index("doc_id")
        for number in range(copies):
            ids = pc.binary_join_element_wise(table["doc_id"], str(number), "-")
            write_deltalake(copy / name, table.set_column(at, "doc_id", ids), mode="append")
    return copies * len(tables["labels"])


def timed(*arguments: object) -> tuple[float, float]:
    """Seconds by the clock, and of CPU time."""
    command = [sys.executable, "-m", "wsd", *map(str, arguments)]
    start, used = time.monotonic(), sum(os.times()[2:4])
    subprocess.run(command, check=True, capture_output=True)
    return time.monotonic() - start, sum(os.times()[2:4]) - used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path, help="a local store with a model of crane")
    original = parser.parse_args().store
    explain = "explain", "The crane lifted the beam.", "--store", original
    clock, cpu = map(median, zip(*(timed(*explain) for _ in range(_EXPLAIN_RUNS)), strict=True))
    print(f"explain: {clock:.2f} s, {cpu:.2f} s of CPU time")
    with tempfile.TemporaryDirectory() as folder:
        store, page = Path(folder, "store"), Path(folder, "report.html")
        labels = enlarge(original, store)
        clock, cpu = timed("report", "--store", store, "--output", page)
        size = page.stat().st_size / 1e6
        print(f"report on {labels:,} labels: {clock:.1f} s, {cpu:.1f} s of CPU time, {size:.1f} MB")


if __name__ == "__main__":
    main()
