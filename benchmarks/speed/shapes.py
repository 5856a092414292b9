"""The same documents, written in each input format and cut into very many or very few files."""

import csv
import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import write_deltalake

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_TOKEN = re.compile(r"\w+|\S")

Rows = list[dict[str, str]]


class Shape(NamedTuple):
    suffix: str
    write: Callable[[Path, Rows], object]
    files: int | None = 8  # None is a file per document

    def write_all(self, folder: Path, rows: Rows) -> None:
        files = min(self.files or len(rows), len(rows))
        for number in range(files):
            self.write(folder / f"{number}{self.suffix}", rows[number::files])


def sentences(text: str) -> list[str]:
    return [sentence for part in _SENTENCE_END.split(text) if (sentence := part.strip())]


def write_jsonl(path: Path, rows: Rows) -> None:
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))


def _csv(path: Path, rows: Rows) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *(row.values() for row in rows)])


def _parquet(path: Path, rows: Rows) -> None:
    pq.write_table(pa.Table.from_pylist(rows), path)


def _delta(path: Path, rows: Rows) -> None:
    write_deltalake(path.parent, pa.Table.from_pylist(rows), mode="append")


def _lines(path: Path, rows: Rows) -> None:
    path.write_text("".join(row["text"].replace("\n", " ") + "\n" for row in rows))


def _text(path: Path, rows: Rows) -> None:
    path.write_text(rows[0]["text"])


def _tagged(path: Path, rows: Rows) -> None:
    """A sentence per line. The tags are made up, and cost the reader what real ones would."""
    lines = (
        " ".join([f"{word}/NN/{word}" for word in _TOKEN.findall(sentence)]) + "\n"
        for row in rows
        for sentence in sentences(row["text"])
    )
    path.write_text("".join(lines))


def _conllu(path: Path, rows: Rows, *, newdoc: bool) -> None:
    def blocks() -> Iterator[str]:
        for row in rows:
            yield f"# newdoc id = {row['id']}\n" * newdoc
            for number, sentence in enumerate(sentences(row["text"])):
                words = enumerate(_TOKEN.findall(sentence), 1)
                lines = [f"{n}\t{w}\t{w}\tNOUN\tNN\t_\t{n - 1}\tdep\t_\t_\n" for n, w in words]
                yield f"# sent_id = {row['id']}-{number}\n# text = {sentence}\n{''.join(lines)}\n"

    with path.open("w") as file:
        file.writelines(blocks())


SHAPES = {
    "JSON Lines": Shape(".jsonl", write_jsonl),
    "JSON Lines, one file": Shape(".jsonl", write_jsonl, 1),
    "JSON Lines, 2,000 files": Shape(".jsonl", write_jsonl, 2000),
    "CSV": Shape(".csv", _csv),
    "Parquet": Shape(".parquet", _parquet),
    "Delta": Shape("", _delta),
    "A document per line": Shape(".lines", _lines),
    "A document per file": Shape(".txt", _text, None),
    "word/TAG/lemma": Shape(".tagged", _tagged),
    "CoNLL-U": Shape(".conllu", partial(_conllu, newdoc=False)),
    "CoNLL-U with `# newdoc`": Shape(".conllu", partial(_conllu, newdoc=True)),
}
