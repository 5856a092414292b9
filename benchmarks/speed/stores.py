"""Whole runs in a running session, with every table written: labelling, and relabelling."""

import io
import json
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from benchmarks.speed.inputs import Input, large, small, write_copies
from benchmarks.speed.session import on_unseen_text
from benchmarks.speed.timing import Timing, report
from wsd.cli.main import main


def run(data: Path) -> None:
    given = large(data)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_copies(given, folder / "ten", 10)
        _relabelling("warming up", small(), small().corpus, folder / "first")
        _relabelling("small", small(), small().corpus, folder / "small")
        _relabelling("large", given, given.corpus, folder / "large")
        _relabelling("ten times large", given, folder / "ten", folder / "larger")
        _relabelling("large, `parsed`", given, given.corpus, folder / "parsed", "parsed")


def _command(*arguments: object) -> tuple[Timing, int]:
    """The time, and the labels written."""
    out, err = io.StringIO(), io.StringIO()

    def work() -> None:
        with redirect_stdout(out), redirect_stderr(err):
            assert main([*map(str, arguments)]) == 0, err.getvalue()

    timing = on_unseen_text(work, 1)
    return timing, json.loads(out.getvalue())["labels"] if "--json" in arguments else 0


def _relabelling(name: str, given: Input, corpus: Path, store: Path, analysis="surface") -> None:
    """The store starts with two versions of each model, and no occurrence."""
    common = "--store", store, "--json"
    for shard in given.shards[:2]:
        learn = "--config", given.config, "--corpus", shard, "--analysis", analysis
        _command("bootstrap", *learn, *common)
    _command("forget", "--shard", given.corpus, "--store", store)
    first, labels = _command("label", "--corpus", corpus, *common)
    again, relabelled = _command("rollback", *common)
    idle, _ = _command("label", "--corpus", corpus, *common)
    report(f"{name}: the first labelling, of {labels:,}", first)
    report(f"{name}: relabelling, of {relabelled:,}", again, the_first=first)
    report(f"{name}: a run with nothing to do", idle, the_first=first)
