"""Commands beside those of release 0.1.0, in turn. `make build/released/.installed` installs it."""

import compileall
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import yaml

from benchmarks.speed.bounds import empty_job, only_reading
from benchmarks.speed.inputs import ROOT, Input, documents_of, large, small, write_copies
from benchmarks.speed.shapes import sentences
from benchmarks.speed.timing import Timing, process, report

PYTHONS = {"released": ROOT / "build/released/bin/python", "today": Path(sys.executable)}
_SHARDS_OF_100_MB = "part-00*"
_CALLS = """
import sys, time, wsd
model, texts = wsd.load(sys.argv[1]), open(sys.argv[2]).read().splitlines()
model.label_many(texts[1000:])  # which loads the word lists, and is not timed
texts, size = texts[:1000], int(sys.argv[3])
start = time.perf_counter()
for at in range(0, len(texts), size):
    model.label_many(texts[at : at + size]) if size > 1 else model.label(texts[at])
print((time.perf_counter() - start) / len(texts) * 10_000)
"""

Arguments = Callable[[Path], Sequence[object]]  # from the store


def run(data: Path) -> None:
    given = large(data)
    compileall.compile_dir(ROOT / "wsd", quiet=1)  # as pip has done for the release
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _compare("The demo", folder / "demo", _bootstrap(small()), times=3)
        report("Only starting Spark for an empty job", empty_job())
        idle = "label", "--corpus", small().corpus, "--store"
        _compare("A night with nothing new", folder / "demo", lambda store: (*idle, store))
        today = _compare("`bootstrap` on enwiki", folder / "large", _bootstrap(given), times=3)
        report("Only reading enwiki", only_reading(given.config, given.corpus), today=today)
        script = sys.executable, "-m", "benchmarks.speed.baseline", given.corpus, *given.forms
        report("The baseline's process", process(*script), today=today)
        _single_calls(given, folder / "large")
        _upkeep(given, folder / "large")
        part = "--corpus", given.corpus / _SHARDS_OF_100_MB
        _compare("`check` on 100 MB", folder, lambda _: ("check", "--config", given.config, *part))
        _compare("`suggest` on 100 MB", folder, lambda _: ("suggest", "mercury", *part))
        write_copies(given, folder / "copies", 10)
        ten = given._replace(corpus=folder / "copies")
        today = _compare("`bootstrap` on 3 GB", folder / "ten", _bootstrap(ten))
        report("Only reading 3 GB", only_reading(ten.config, ten.corpus), today=today)


def _bootstrap(given: Input) -> Arguments:
    def arguments(store: Path) -> Sequence[object]:
        shutil.rmtree(store, ignore_errors=True)
        return "bootstrap", "--config", given.config, "--corpus", given.corpus, "--store", store

    return arguments


def _command(release: str, *arguments: object) -> Timing:
    # Not in the project's folder, where Python would find today's package first.
    return process(PYTHONS[release].with_name("wsd"), *arguments, cwd=tempfile.gettempdir())


def _compare(name: str, folder: Path, arguments: Arguments, times: int = 1) -> Timing:
    rounds = [[_command(one, *arguments(folder / one)) for one in PYTHONS] for _ in range(times)]
    return _report(name, *map(min, zip(*rounds, strict=True)))


def _report(name: str, released: Timing, today: Timing) -> Timing:
    return report(f"{name} (0.1.0: {released.seconds:.1f} s)", today, the_release=released)


def _upkeep(given: Input, folder: Path) -> None:
    """A second version, with one seed less for each sense, changes many labels."""
    config = folder / "fewer.yaml"
    config.write_text(json.dumps(_with_one_seed(yaml.safe_load(given.config.read_text()))))
    for one in PYTHONS:
        options = "--config", config, "--corpus", given.corpus, "--store", folder / one
        _command(one, "bootstrap", *options, "--no-promote")
    for command in (("diff", 2), ("promote", 2), ("rollback",), ("maintain",)):
        _compare(f"`{command[0]}`", folder, lambda store, own=command: (*own, "--store", store))


def _with_one_seed(config: dict) -> dict:
    for target in config["targets"].values():
        for sense in target["senses"].values():
            del sense["seeds"][1:]
    return config


def _single_calls(given: Input, folder: Path) -> None:
    has_target = re.compile(rf"\b({'|'.join(given.forms)})\b").search
    texts = (row["text"] for row in documents_of(given.shards[-2:]))
    found = [one for text in texts for one in sentences(text) if has_target(one)]
    (file := folder / "sentences.txt").write_text("\n".join(found[:2000]))

    def timed(release: str, per_call: int = 1) -> Timing:
        command = PYTHONS[release], "-c", _CALLS, folder / release, file, str(per_call)
        return min(Timing(float(subprocess.check_output(command, cwd=folder))) for _ in range(2))

    released = timed("released")
    _report("10,000 calls of `label`, a sentence each", released, timed("today"))
    report("The same sentences, four in a call", timed("today", 4), the_release=released)
