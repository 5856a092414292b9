"""Generated corpora whose senses are known, and reading a store as another program would."""

import csv
import json
import random
from unittest.mock import patch

from deltalake import DeltaTable, QueryBuilder

TABLES = "occurrences labels rules models shards rejects runs".split()
TOPICS = {
    "bird": "heron wetland nest feather flock marsh wing egg migrate reed beak plumage".split(),
    "machine": "lift tower steel cargo hoist cable boom operator dock girder winch".split(),
    "origami": "paper fold crease square craft sheet pattern diagram scissors ornament".split(),
}
FILLER = "the a of and then near with morning people town report week small old today".split()
CONFIG = """
targets:
  crane:
    senses:
      bird: {seeds: [heron]}
      machine: {seeds: [lift]}
"""


def sentence(rng, sense, word="crane", length=10):
    words = [rng.choice(TOPICS[sense] if rng.random() < 0.5 else FILLER) for _ in range(length)]
    words.insert(rng.randrange(length), word)
    return " ".join(words).capitalize() + "."


def documents(count, seed=0, senses=("bird", "machine"), words=("crane", "cranes")):
    """Each has a `sense` column, which the product never reads."""
    rng = random.Random(seed)
    rows = []
    for number in range(count):
        sense = rng.choice(senses)
        text = " ".join(sentence(rng, sense, rng.choice(words)) for _ in range(rng.randint(1, 3)))
        rows.append({"id": f"{seed}-{number}", "text": text, "sense": sense})
    return rows


def write_jsonl(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    path.write_text("".join(lines), encoding="utf-8")
    return path


def read_table(store, name, *columns):
    """Rows as dictionaries; or, given columns, as sorted tuples."""
    import pyarrow as pa

    query = QueryBuilder().register("t", DeltaTable(store / name)).execute("SELECT * FROM t")
    rows = pa.table(query.read_all()).to_pylist()
    return sorted((tuple(row[c] for c in columns) for row in rows), key=repr) if columns else rows


def table_version(store, name):
    return DeltaTable(store / name).version()


def labels_of(store):
    """All of `labels` but the shard's path."""
    columns = "doc_id", "start_char", "end_char", "target", "sense", "confidence", "rule"
    return read_table(store, "labels", *columns, "model_version")


def rules_of(store):
    return read_table(
        store, "rules", "target", "model_version", "rank", "rule", "weights", "counts"
    )


def files_that_hold(store, text):
    """Every file counts: tables, checkpoints, logs and notes, and text in hexadecimal too."""
    import pyarrow.parquet as pq

    def content(path):
        if path.suffix == ".parquet":
            return str(pq.ParquetFile(path).read().to_pydict())
        return path.read_bytes().decode(errors="replace")

    spellings = text, text.encode().hex(), text.encode().hex().upper()
    files = {path: content(path) for path in store.rglob("*") if path.is_file()}
    return [path for path in files if any(one in files[path] for one in spellings)]


def failing_writes(*names):
    """Within this context, the disk is full for these tables."""
    from wsd.store import delta

    def write_or_fail(store, *writes, write=delta.write):
        for one in writes:
            if one.table.name in names:
                raise OSError("No space left on device")
            write(store, one)

    return patch.object(delta, "write", write_or_fail)


def read_sheet(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_sheet(path, rows):
    """As a spreadsheet with another locale saves it."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    return path
