"""Random sequences of what operators do, against a plain model of what the store should hold."""

import gzip
import json
import random
import shutil
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import pytest
from planted import CONFIG, TOPICS, failing_writes, files_that_hold, read_table, sentence

from wsd import load

COLUMNS = "source doc_id start_char sense model_version".split()


@dataclass
class File:
    """A shard on disk. `held` is what the store should have of it, and `held_at` where."""

    path: Path
    records: list[dict]
    is_cut: bool = False
    is_deleted: bool = False
    held: list[dict] = field(default_factory=list)
    held_at: Path | None = None

    def write(self):
        content = "".join(json.dumps(record) + "\n" for record in self.records).encode()
        content = gzip.compress(content) if self.path.suffix == ".gz" else content
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(content[:-9] if self.is_cut else content)


class Operator:
    def __init__(self, seed, folder, wsd, monkeypatch):
        self.rng, self.numbers = random.Random(seed), count()
        self.wsd, self.monkeypatch = wsd, monkeypatch
        self.corpus, self.store, self.config = (
            folder / "corpus",
            folder / "store",
            folder / "a.yaml",
        )
        self.id_column, self.carry, self.given = "id", ["day"], ["--carry", "day"]
        self.files, self.forgotten, self.promoted, self.log = [], set(), [], []
        for size in (30, 30, 6):
            self.add(size)
        self.retrain()

    # What happens to the files. Each acts on a shard that is as the store last saw it.

    def record(self, ids):
        number = next(self.numbers)
        text = f"{sentence(self.rng, self.rng.choice(['bird', 'machine']))} Note{number}x."
        record = {
            "serial": number,
            "text": text,
            "day": f"day {number % 7}",
            "desk": f"desk {number % 3}",
        }
        return (
            record | {"id": f"id-{number}@example.org", "uid": f"u-{number}@example.org"}
            if ids
            else record | {"uid": None}
        )

    def new_path(self):
        return self.corpus / self.rng.choice(["", "a", "b c"]) / f"{next(self.numbers)}.jsonl"

    def add(self, size=None):
        ids = self.rng.random() < 0.7
        records = [self.record(ids) for _ in range(size or self.rng.randint(1, 5))]
        self.files.append(File(self.new_path(), records))
        self.files[-1].write()

    def edit(self, file):
        ids = "id" in file.records[0]
        file.records = [*file.records[self.rng.randint(0, 1) :], self.record(ids)]
        if ids:  # without an id, an edited text is another document
            for at, record in enumerate(file.records):
                if record["serial"] in self.forgotten or at == 0:
                    file.records[at] = record | {"text": record["text"] + " Edited."}
        file.write()

    def move(self, file):
        file.path.unlink()
        file.path = self.new_path()
        if self.rng.random() < 0.4:
            file.records = [*file.records, self.record("id" in file.records[0])]
        file.write()

    def compress(self, file):
        file.path.unlink()
        is_packed = file.path.suffix == ".gz"
        file.path = file.path.with_suffix("") if is_packed else Path(f"{file.path}.gz")
        file.write()

    def delete(self, file):
        if file not in self.files[:2]:  # retraining needs enough text
            file.path.unlink()
            file.is_deleted = True

    def start_writing(self, file):
        file.records, file.is_cut = [*file.records, self.record("id" in file.records[0])], True
        file.write()

    def move_corpus(self):
        old, self.corpus = self.corpus, self.corpus.with_name(f"corpus-{next(self.numbers)}")
        shutil.move(old, self.corpus)
        for file in self.present:
            file.path = self.corpus / file.path.relative_to(old)

    def change_an_option(self):
        if self.rng.random() < 0.5:
            self.id_column = "uid" if self.id_column == "id" else "id"
            self.given = ["--id-column", "uid" if self.id_column == "uid" else ""]
        else:
            self.carry = self.rng.choice([[], ["day"], ["desk"], ["day", "desk"]])
            self.given = ["--carry", *self.carry]

    @property
    def present(self):
        return [file for file in self.files if not file.is_deleted]

    def pass_a_day(self):
        # A record that is dropped during a move would keep its labels, so those are separate days.
        if self.rng.random() < 0.15 and not any(file.is_cut for file in self.present):
            self.do(self.move_corpus)
            return
        for file in self.present:
            if file.is_cut:
                file.is_cut = False
                file.write()
        changes = [self.edit, self.move, self.compress, self.delete, self.start_writing]
        settled = [file for file in self.present if self.rows_of(file) == file.held]
        for file in self.rng.sample(settled, min(self.rng.randint(0, 3), len(settled))):
            self.do(self.rng.choice(changes), file)
        if any(file.is_cut for file in self.present):
            return
        for change in (self.add, self.change_an_option):
            if self.rng.random() < (0.6 if change == self.add else 0.2):
                self.do(change)

    # The commands.

    def rows_of(self, file):
        return [
            {"serial": record["serial"], "text": record["text"]}
            | {"doc_id": record.get(self.id_column) or str(position)}
            | {name: record[name] for name in self.carry}
            for position, record in enumerate(file.records)
            if record["serial"] not in self.forgotten
        ]

    def run_on_corpus(self, *command):
        status = 3 if any(file.is_cut for file in self.present) else 0
        out = self.wsd(
            *command, "--corpus", self.corpus, "--store", self.store, *self.given, status=status
        ).out
        self.given = []
        for file in self.present:
            if not file.is_cut:
                file.held, file.held_at = self.rows_of(file), file.path
        return out

    def label(self):
        self.pass_a_day()
        self.run_on_corpus("label")

    def label_after_a_crash(self):
        self.pass_a_day()
        with failing_writes(self.rng.choice(["labels", "occurrences", "shards", "runs"]), "runs"):
            self.wsd("label", "--corpus", self.corpus, "--store", self.store, *self.given, status=1)
        self.run_on_corpus("label")

    def retrain(self):
        if self.promoted:
            self.pass_a_day()
        # The ban makes each model a new one.
        seeds = CONFIG.replace("heron", ", ".join(self.rng.sample(TOPICS["bird"], 2)))
        self.config.write_text(f"{seeds}    ban: [word{next(self.numbers)}]\n")
        self.run_on_corpus("bootstrap", "--config", self.config)
        self.promoted.append(max(read_table(self.store, "models", "model_version"))[0])

    def roll_back(self):
        can = len(self.promoted) > 1
        self.wsd("rollback", "--store", self.store, status=0 if can else 2)
        self.promoted = self.promoted[: -1 if can else None]

    def forget_a_document(self):
        file = self.rng.choice([file for file in self.files if file.held])
        row = file.held.pop(self.rng.randrange(len(file.held)))
        arguments = "--shard", file.held_at, "--doc-id", row["doc_id"]
        assert "Removed 1 document" in self.wsd("forget", "--store", self.store, *arguments).out
        self.forgotten.add(row["serial"])

    def forget_a_deleted_shard(self):
        for file in [file for file in self.files if file.is_deleted and file.held][:1]:
            self.wsd("forget", "--store", self.store, "--shard", file.held_at)
            self.files.remove(file)

    def do(self, step, *arguments):
        self.log.append(" ".join([step.__name__, *(one.path.name for one in arguments)]))
        step(*arguments)

    def check(self):
        model, expected = load(self.store), []
        for file in self.files:
            for row in file.held:
                [label] = model.label(row["text"])
                place = file.held_at.as_uri(), row["doc_id"], label.start_char
                expected.append(
                    (*place, label.sense, self.promoted[-1], row.get("day"), row.get("desk"))
                )
        labels = read_table(self.store, "labels")
        found = [tuple(map(row.get, [*COLUMNS, "day", "desk"])) for row in labels]
        assert sorted(found, key=repr) == sorted(expected, key=repr), "\n".join(self.log)
        places = read_table(self.store, "occurrences", *COLUMNS[:3])
        assert places == sorted((row[:3] for row in expected), key=repr), "\n".join(self.log)


@pytest.mark.parametrize(
    ("seed", "steps"),
    [(0, 8), *(pytest.param(seed, 40, marks=pytest.mark.long) for seed in range(1, 5))],
)
def test_the_store_holds_what_the_model_says(seed, steps, spark, wsd, tmp_path, monkeypatch):
    operator = Operator(seed, tmp_path, wsd, monkeypatch)
    commands = {
        operator.label: 8,
        operator.label_after_a_crash: 2,
        operator.retrain: 2,
        operator.roll_back: 1,
        operator.forget_a_document: 3,
        operator.forget_a_deleted_shard: 1,
    }
    for command in operator.rng.choices(list(commands), list(commands.values()), k=steps):
        operator.do(command)
        operator.check()
    for serial in operator.forgotten:
        assert not files_that_hold(operator.store, f"-{serial}@example.org")
