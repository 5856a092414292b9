"""The public sets as the supervised benchmarks use them. Each is parsed once, and then cached."""

import argparse
import tarfile
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from wsd.core.config import Config, Target
from wsd.core.inventory import Inventory
from wsd.encoder.vectors import Encoder
from wsd.evaluation.judging import judge_table
from wsd.evaluation.scores import Judged, score
from wsd.learn.fit import fit
from wsd.learn.material import Material
from wsd.learn.method import Method
from wsd.learn.source import TableSource
from wsd.model.target_model import TargetModel
from wsd.readers.examples.inventory import read_inventory
from wsd.readers.examples.reader import read_examples
from wsd.readers.files.small_files import read_files
from wsd.readers.options import ReadOptions
from wsd.text.analysis import Analysis, analyse
from wsd.text.occurrences import by_target, example_table

SETS = ("senseval1", "senseval2", "homographs", "coarsewsd")
PARSED = Analysis("en", "en_core_web_sm")


@dataclass(frozen=True)
class Data:
    folder: Path
    cache: Path

    def cached(self, name: str, make: Callable[[], pa.Table]) -> pa.Table:
        path = self.cache / f"{name}.parquet"
        if not path.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            pq.write_table(make(), path)
        return pq.read_table(path)

    def table(self, name: str, part: str, analysis: Analysis = PARSED) -> pa.Table:
        def parse() -> pa.Table:
            files = read_files(str(self.folder / name / f"{part}.jsonl.gz"), "examples")
            return analyse(
                example_table(read_examples(files, ReadOptions(), labelled=True)), analysis
            )

        return self.cached(f"{name}.{part}.{analysis.reach}", parse)

    def originals(self, name: str, *parts: str) -> list[tuple[str, bytes]]:
        """The files as they circulate whose path has one of these parts."""
        with tarfile.open(self.folder / name / "original.tar.gz") as archive:
            return [
                (member.name, archive.extractfile(member).read())
                for member in archive
                if member.isfile() and any(part in member.name for part in parts)
            ]

    def inventory(self, name: str) -> Inventory:
        return read_inventory(self.originals(name, "DICT/", "sampletask.senses", "sensemap"))


def without_senses(examples: pa.Table) -> pa.Table:
    return few_examples(examples, 0)


def few_examples(examples: pa.Table, per_sense: int) -> pa.Table:
    """The same rows, but only so many keep their senses."""
    examples = examples.sort_by("text_hash")
    seen: Counter[tuple[str, str]] = Counter()
    kept = []
    for row in examples.select(["target", "senses"]).to_pylist():
        key = row["target"], row["senses"][0]
        seen[key] += 1
        kept.append(row["senses"] if seen[key] <= per_sense else None)
    at = examples.schema.get_field_index("senses")
    return examples.set_column(at, examples.field(at), pa.array(kept, examples.field(at).type))


def trained(
    rows: pa.Table,
    name: str,
    analysis: Analysis = PARSED,
    preset: str | None = None,
    inventory: Inventory | None = None,
    encoder: Encoder | None = None,
) -> TargetModel:
    method = replace(
        Method.chosen(Config(), False, preset=preset), analysis=analysis, encoder=encoder
    )
    targets = {name: Target(name, one_sense_per_document=False)}
    return fit(TableSource(), Material(targets, rows, inventory or Inventory()), method)[name]


def answers_on(train: pa.Table, test: pa.Table, **settings: Any) -> list[Judged]:
    """In the order of `by_target(test)`."""
    training = dict(by_target(train))
    return [
        answer
        for name, rows in by_target(test)
        for answer in judge_table(rows, trained(training.get(name, train[:0]), name, **settings))
    ]


def accuracy(name: str, answers: list[Judged]) -> float:
    return 100 * score(answers)["mean_recall" if name == "coarsewsd" else "recall"]


def show_row(*cells: object) -> None:
    texts = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def run_sections(sections: Mapping[str, Callable[[Data], None]], description: str | None) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(sections)}; by default all")
    parser.add_argument("--cache", type=Path, default=Path("build/benchmarks"))
    arguments = parser.parse_args()
    chosen: Iterable[str] = arguments.sections or sections
    for name in chosen:
        print(f"\n{name}")
        sections[name](Data(arguments.data, arguments.cache))
