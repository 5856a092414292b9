"""The same text in each input format, and cut into very many or very few files."""

import csv
import gzip
import json
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import write_deltalake

from benchmarks.extraction import time_extraction, twelve_targets
from benchmarks.timing import report

_SHARDS = 8  # of the 31, since CoNLL-U is six times the size of its text


def formats(data: Path) -> None:
    rows = []
    for shard in sorted((data / "enwiki").glob("*.gz"))[-_SHARDS:]:
        with gzip.open(shard) as lines:
            rows += [{"id": row["id"], "text": row["text"]} for row in map(json.loads, lines)]
    writers = {
        "JSON Lines": (".jsonl", _jsonl, 8),
        "JSON Lines, one file": (".jsonl", _jsonl, 1),
        "JSON Lines, 2,000 files": (".jsonl", _jsonl, 2000),
        "CSV": (".csv", _csv, 8),
        "Parquet": (
            ".parquet",
            lambda path, rows: pq.write_table(pa.Table.from_pylist(rows), path),
            8,
        ),
        "Delta": (
            "",
            lambda path, rows: write_deltalake(
                path.parent, pa.Table.from_pylist(rows), mode="append"
            ),
            8,
        ),
        "A document per line": (".lines", _lines, 8),
        "A document per file": (
            ".txt",
            lambda path, rows: path.write_text(rows[0]["text"]),
            len(rows),
        ),
        "word/TAG/lemma": (".tagged", _tagged, 8),
        "CoNLL-U": (".conllu", _conllu, 8),
    }
    first = None
    for name, (suffix, write, files) in writers.items():
        with tempfile.TemporaryDirectory() as folder:
            for number in range(files):
                write(Path(folder, f"{number}{suffix}"), rows[number::files])
            timing = time_extraction(Path(folder), twelve_targets(data), times=2 if first else 3)
        first = first or timing
        report(name, timing, JSON_Lines=first)


def _jsonl(path: Path, rows: list[dict]) -> None:
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))


def _csv(path: Path, rows: list[dict]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *(row.values() for row in rows)])


def _lines(path: Path, rows: list[dict]) -> None:
    path.write_text("".join(row["text"].replace("\n", " ") + "\n" for row in rows))


def _sentences(rows: list[dict]) -> list[list[str]]:
    texts = (row["text"].replace("\n", ". ") for row in rows)
    return [words for text in texts for part in text.split(". ") if (words := part.split())]


def _tagged(path: Path, rows: list[dict]) -> None:
    lines = (" ".join(f"{word}/NN/{word}" for word in words) for words in _sentences(rows))
    path.write_text("\n".join(lines) + "\n")


def _conllu(path: Path, rows: list[dict]) -> None:
    with path.open("w") as file:
        for words in _sentences(rows):
            tokens = (
                f"{n}\t{w}\t{w}\tNOUN\tNN\t_\t{n - 1}\tdep\t_\t_\n" for n, w in enumerate(words, 1)
            )
            file.write(f"# text = {' '.join(words)}\n{''.join(tokens)}\n")
