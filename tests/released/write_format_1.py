"""Wrote format_1.tar.xz and format_1.json, with the package as it was at commit 0cbf351.

Never write them again with a later commit: they stand for what users have stored. The texts are
the project's own sample. Give an empty folder to work in.
"""

import csv
import json
import os
import shutil
import sys
import tarfile
from itertools import product
from pathlib import Path

import spacy
from deltalake import DeltaTable
from pyspark.ml import Pipeline
from wsd.spark.session import spark_session

import wsd
from wsd.cli.main import main

HERE = Path(__file__).resolve().parent
SAMPLE = HERE.parents[1] / "sample"
SEEDS = {"crane": {"bird": ["bird", "wetland", "nest"], "machine": ["construction", "lift"]}}
FILES = {
    "seeds.yaml": """targets:
  crane:
    ban: [japan]
    senses:
      bird: {seeds: [bird, wetland, nest], pin: [whooping _]}
      machine: {seeds: [construction, lift, tower]}
""",
    "confusion.yaml": "targets: {a/the: {senses: {a: {forms: [a]}, the: {forms: [the]}}}}\n",
    "inventory.yaml": """targets:
  crane:
    senses:
      bird: a tall wading bird
      machine: {senses: {news: a machine in the news, other: any other machine}}
      move: {senses: {stretch: to stretch the neck, hoist: to lift with a machine}}
""",
}
FORGOTTEN = {"uid": "someone@example.org", "date": "2025-02-01", "text": "Zebulon fed a crane."}
COLUMNS = "doc_id start_char end_char target word sense confidence rule model_version".split()


def run(command):
    assert main(command.split()) == 0


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def write_lines(path, rows):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))


def fill_sheet(path):
    """Answers against the model, so that they show in the labels."""
    run(f"review --store seeds --output {path} --count 2")
    with open(path, encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    other = {"bird": "machine", "machine": "bird"}
    rows = [row | {"sense": other[row["predicted"]]} for row in rows]
    with open(path, "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return sorted([row["doc_id"], row["sense"]] for row in rows)


def stored_labels(store):
    rows = DeltaTable(f"{store}/labels").to_pandas(engine="datafusion")
    return sorted(json.loads(rows[COLUMNS].to_json(orient="values")))


os.chdir(sys.argv[1])
for name, text in FILES.items():
    Path(name).write_text(text)
parts = [read_lines(path) for path in sorted(SAMPLE.glob("corpus/*"))]
parts = [[row for row in rows if "crane" in row["text"].lower()] for rows in parts]
for number, rows in enumerate(parts[:2]):
    renamed = [{"uid": row["id"], "date": row["date"], "text": row["text"]} for row in rows]
    write_lines(f"corpus/part-{number}.jsonl", [FORGOTTEN] * (number == 0) + renamed)
genres = {row["id"]: row["genre"] for rows in parts for row in rows}
examples = [row for row in read_lines(SAMPLE / "examples.jsonl") if row["target"] == "crane"]
for row in examples:
    if row["sense"] == "machine":
        row["sense"] = "news" if genres[row["id"]] == "news" else "other"
for who, verb in product(("They", "We", "The children", "People"), ("will", "had to", "must")):
    for rest, sense in (("their necks to see", "stretch"), ("the beam onto the roof", "hoist")):
        examples.append({"target": "crane", "text": f"{who} {verb} crane {rest}.", "sense": sense})
write_lines("examples.jsonl", examples)

corpus = "--corpus corpus --id-column uid --carry date"
run(f"bootstrap --config seeds.yaml {corpus} --store seeds")
fill_sheet("first.csv")
run("correct first.csv --store seeds")
run(f"forget --store seeds --doc-id {FORGOTTEN['uid']}")
answers = fill_sheet("review.csv")
hierarchy = "--examples examples.jsonl --inventory inventory.yaml --preset yarowsky"
run(f"train {hierarchy} --store examples")
run(f"label {corpus} --store examples")
run("bootstrap --config confusion.yaml --corpus corpus/part-1.jsonl --store confusion")

texts = [row["text"] for row in parts[2]] + ["They will crane their necks."]
rows = [row for row in read_lines(SAMPLE / "examples.jsonl") if row["target"] == "crane"][:30]
fields = "id", "target", "text", "start_char", "end_char"
marked = [wsd.Example(*map(row.get, fields), (row["sense"],)) for row in rows]
wsd.train(marked, analysis="surface").save("model.parquet")
documents = spark_session().read.json("corpus")
Pipeline(stages=[wsd.SenseEstimator(seeds=SEEDS)]).fit(documents).write().save("spark-ml")
wsd.SenseEstimator(seeds=SEEDS).save("estimator")
nlp = spacy.blank("en")
nlp.add_pipe("wsd", config={"model": "seeds"})
nlp.to_disk("spacy")

stores = "seeds", "examples", "confusion"
[stage] = Path("spark-ml/stages").iterdir()
models = {name: name for name in (*stores, "model.parquet")} | {"spark-ml": stage}
expected = {
    "folder": os.getcwd(),
    "texts": texts,
    "labels": {name: wsd.load(path).label_many(texts) for name, path in models.items()},
    "tables": {name: stored_labels(name) for name in stores},
    "answers": answers,
}
shutil.copytree("seeds", "rolled-back")
run("rollback --store rolled-back")
expected["tables"]["rolled back"] = stored_labels("rolled-back")
shutil.rmtree("rolled-back")
(HERE / "format_1.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n")
with tarfile.open(HERE / "format_1.tar.xz", "w:xz") as archive:
    for name in sorted(os.listdir()):
        archive.add(name)
