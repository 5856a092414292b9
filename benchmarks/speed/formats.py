"""Extraction from the same text in each input format, and labelling of unusual documents."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import wsd
from benchmarks.speed.inputs import Input, documents_of, large, small
from benchmarks.speed.session import extraction, labelling, on_unseen_text
from benchmarks.speed.shapes import SHAPES, Rows, write_jsonl
from benchmarks.speed.timing import Timing, best_of, report

_SHARDS = 8  # of the 31, since CoNLL-U is eight times the size of its text
_DOCUMENT_CHARS = 20_000_000


def run(data: Path) -> None:
    for given in (small(), large(data)):
        rows = documents_of(given.shards[-_SHARDS:])
        _formats(given, rows)
    _unusual_documents([row["text"] for row in rows], given)


def _formats(given: Input, rows: Rows) -> None:
    first: list[Timing] = []
    for name, shape in SHAPES.items():
        with tempfile.TemporaryDirectory() as folder:
            shape.write_all(Path(folder), rows)
            size = sum(path.stat().st_size for path in Path(folder).rglob("*")) / 1e6
            work = extraction(Path(folder), given.targets)
            unseen, seen = on_unseen_text(work, 3 if first else 5), best_of(2, work)
        first = first or [unseen, seen]
        report(f"{given.name}: {name}, {size:.3g} MB", unseen, JSON_Lines=first[0])
        report(f"{given.name}: the same, with every chunk known", seen, JSON_Lines=first[1])


def _unusual_documents(texts: Sequence[str], given: Input) -> None:
    """Each is one document, which one core must take alone."""
    models = wsd.bootstrap(texts, config=given.config).targets
    whole = "\n".join(texts)[:_DOCUMENT_CHARS]
    cases = {
        "20 MB as articles": [whole[at : at + 10_000] for at in range(0, len(whole), 10_000)],
        "20 MB as one document": [whole],
        "20 MB without a space": ["，".join(whole.split())],
        "100,000 occurrences in one document": ["The crane lifted the beam. " * 100_000],
    }
    first = None
    for name, documents in cases.items():
        with tempfile.TemporaryDirectory() as folder:
            write_jsonl(Path(folder, "part.jsonl"), [{"text": text} for text in documents])
            timing = on_unseen_text(labelling(Path(folder), models), 2)
        first = first or timing
        report(f"Labelling {name}", timing, articles=first)
