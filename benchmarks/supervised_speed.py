"""Training time beside spaCy and an SVM: python -m benchmarks.supervised_speed DATA"""

import json
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import Timing, process, report, wsd

# Start-up is all that a run on a single example takes: the JVM, Delta's classes and the workers.
_ONE_EXAMPLE = {"target": "a", "text": "a", "start_char": 0, "end_char": 1, "sense": "a"}

if __name__ == "__main__":
    examples = Path(sys.argv[1], "senseval2", "train.jsonl.gz")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    script = sys.executable, "-m", "benchmarks.supervised_svm", examples, "--cores"
    svm = min(
        report(f"spaCy and an SVM, {cores} processes", process(*script, cores))
        for cores in sorted({1, os.cpu_count()})
    )
    with tempfile.TemporaryDirectory() as folder:
        one = Path(folder, "one.jsonl")
        one.write_text(json.dumps(_ONE_EXAMPLE))
        train = "train", "--store"
        start_up = wsd(*train, f"{folder}/1", "--examples", one, "--analysis", "surface")
        whole = wsd(*train, f"{folder}/2", "--examples", examples)
    report("Start-up", start_up)
    report("`wsd train`", whole, SVM=svm)
    report("`wsd train`, start-up aside", Timing(whole.seconds - start_up.seconds), SVM=svm)
