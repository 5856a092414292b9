"""Whole runs in a running session, with every table written: relabelling, and 1,000 targets."""

import io
import json
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from benchmarks.speed.inputs import Input, large, small, write_copies, write_thousand_targets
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

        twelve = _per_label("12 targets", given.config, given, folder / "twelve")
        config = write_thousand_targets(given, folder / "thousand.yaml")
        _per_label("1,000 targets", config, given, folder / "thousand", twelve)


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


def _per_label(
    name: str, config: Path, given: Input, store: Path, baselines: dict[str, Timing] | None = None
) -> dict[str, Timing]:
    common = "--corpus", given.corpus, "--store", store, "--json"
    runs = {"bootstrap": _command("bootstrap", "--config", config, *common)}
    _command("forget", "--shard", given.corpus, "--store", store)
    runs["label"] = _command("label", *common)
    timings = {}
    for command, (timing, labels) in runs.items():
        timings[command] = timing._replace(seconds=timing.seconds / labels * 1e5)
        twelve = {"twelve": baselines[command]} if baselines else {}
        whole = f"{labels:,} in {timing.seconds:.1f} s"
        report(f"{name}: `{command}` per 100,000 labels ({whole})", timings[command], **twelve)
    return timings
