"""Accuracy and speed on acronyms: python -m benchmarks.acronyms PART DATA

accuracy  A third of the articles, by hash, lose their definitions, which are then the answers.
speed     Finding definitions on Spark, beside a bare scan.
read      Random definitions and labels, for someone to judge. It takes the store of a bootstrap.
"""

import argparse
import gzip
import json
import random
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

import wsd
from benchmarks.speed.timing import Timing, best_of, report
from wsd.api.fitting import checked_config
from wsd.api.texts import occurrence_tables
from wsd.core.config import OTHER, Target
from wsd.learn.fit import fit
from wsd.learn.material import Material
from wsd.learn.method import Method
from wsd.learn.source import TableSource
from wsd.model.labelling import label_occurrences
from wsd.model.target_model import Models
from wsd.store import tables
from wsd.store.store import Store
from wsd.text.acronyms import expansions
from wsd.text.analysis import Analysis, analyse
from wsd.text.definitions import Definition, definitions
from wsd.text.finder import Finder
from wsd.text.long_forms import folded, long_form_key, searched_spellings, senses_by_key
from wsd.text.occurrences import by_target, stable_hash

REPORTED, TUNED = 0, 1  # thirds
SURE = 0.9
_REACH = 220  # from an acronym to the far end of its definition
# In a process of its own, for Spark's default JVM.
_BARE_SCAN = """
import sys
from benchmarks.speed.baseline import bare_scan, best_of, plain_session
print(best_of(4, lambda: bare_scan(plain_session(), sys.argv[1])).seconds)
"""

Answers = Mapping[tuple[int, str], str]  # an article and an acronym -> the long form's key


def articles(data: Path) -> list[dict]:
    paths = sorted((data / "enwiki").glob("*.jsonl.gz"))
    return [
        json.loads(line)
        for path in paths
        for line in gzip.decompress(path.read_bytes()).splitlines()
    ]


def without(text: str, defined: Sequence[Definition]) -> str:
    """Both the long form and the acronym are cut out."""
    spans = []
    for at, written, long_form in defined:
        pattern = re.compile(r"\s+".join(map(re.escape, long_form.split())))
        near = pattern.finditer(text, max(at - _REACH, 0), at + _REACH)
        start, end = min(
            (one.span() for one in near), key=lambda span: min(abs(x - at) for x in span)
        )
        end = max(end, at + len(written))
        spans.append((min(start, at), end + (text[end : end + 1] in ")]")))
    return _cut(text, spans)


def _cut(text: str, spans: Sequence[tuple[int, int]]) -> str:
    parts, done = [], 0
    for start, end in sorted(spans):
        parts.append(text[done : max(start, done)])
        done = max(end, done)
    return "".join(parts) + text[done:]


def held_out(texts: Sequence[str], third: int) -> tuple[list[str], Answers]:
    """An article that defines an acronym in two ways gives no answer for it."""
    keys, texts = defaultdict(set), list(texts)
    for number, text in enumerate(texts):
        if stable_hash(text) % 3 == third and (defined := definitions(text)):
            texts[number] = without(text, defined)
            for one in defined:
                keys[number, one.acronym].add(long_form_key(one.long_form))
    return texts, {place: own.pop() for place, own in keys.items() if len(own) == 1}


def occurrences_in(texts: Sequence[str | None], material: Material) -> pa.Table:
    return analyse(pa.concat_tables(occurrence_tables(texts, Finder(material.forms))), Analysis())


def learned(rows: pa.Table, targets: Mapping[str, Target]) -> Models:
    return fit(TableSource(rows), Material(targets), Method())


def judged(rows: pa.Table, models: Models, answers: Answers) -> pd.DataFrame:
    """The labels that have an answer. An acronym in a longer name, such as CD-ROM, has none."""
    labels = label_occurrences(rows.filter(np.isin(rows["target"], list(models))), models)
    distinct, places = expansions(labels)
    labels = labels.filter(np.array([not one.part_of for one in distinct])[places])
    frame = labels.select(["position", "target", "sense", "confidence"]).to_pandas()
    frame["key"] = [answers.get(place) for place in zip(frame.position, frame.target, strict=True)]
    frame = frame.dropna(subset="key")
    known = {name: senses_by_key(model.target) for name, model in models.items()}
    gold = [known[name].get(key, OTHER) for name, key in zip(frame.target, frame.key, strict=True)]
    return frame.assign(gold=gold, right=frame.sense == gold)


def accuracy(data: Path, third: int) -> None:
    texts, answers = held_out([one["text"] for one in articles(data)], third)
    config = checked_config(wsd.suggest_acronyms(texts), needs_seeds=True)
    material = Material.from_seeds(config)
    rows, targets = occurrences_in(texts, material), material.targets
    asked = {number for number, _ in answers}
    is_asked = np.isin(rows["position"], list(asked))
    models = learned(rows, targets)
    labels = judged(rows, models, answers)
    listed = labels[labels.gold != OTHER]
    print(f"{len(targets)} acronyms\n\n| Uses | Count | Acronyms | Right | By acronym |")
    _print_row("All", labels)
    _print_row("Of a listed long form", listed)
    commonest = listed.target.map(lambda name: targets[name].senses[0].name)
    _print_row("The same, given the commonest", listed.assign(right=listed.gold == commonest))
    _print_row("Of a long form that is not listed", labels[labels.gold == OTHER])
    common = wsd.suggest_acronyms(texts, min_documents=4)["targets"]
    _print_row("Two long forms in four articles each", labels[labels.target.isin(common)])
    unseen = learned(rows.filter(~is_asked), targets)
    _print_row("All, articles not seen in learning", judged(rows, unseen, answers))
    bare = occurrences_in(list(_without_long_forms(texts, rows, answers)), material)
    _print_row("The same, long forms cut out too", judged(bare, unseen, answers))

    print("\n| Confidence | Labels | Mean | Right |")
    for band, own in labels.groupby(
        pd.cut(labels.confidence, [0, 0.7, 0.9, 0.99, 1]), observed=True
    ):
        print(f"| {band} | {len(own):,} | {own.confidence.mean():.1%} | {own.right.mean():.1%} |")

    print("\n| One long form removed | Count | Acronyms | Other or unsure | By acronym |")
    removed = pd.concat(_with_each_removed(rows, targets, answers))
    is_other = removed.sense == OTHER
    _print_row("Other, or below 0.9", removed.assign(right=is_other | (removed.confidence < SURE)))
    _print_row("Other", removed.assign(right=is_other))


def _without_long_forms(
    texts: Sequence[str], rows: pa.Table, answers: Answers
) -> Iterator[str | None]:
    spans = defaultdict(list)
    long_forms = rows.filter(rows["expansion"].is_null())
    for row in long_forms.select(["position", "target", "start_char", "end_char"]).to_pylist():
        if (row["position"], row["target"]) in answers:
            spans[row["position"]].append((row["start_char"], row["end_char"]))
    asked = {number for number, _ in answers}
    return (_cut(text, spans[at]) if at in asked else None for at, text in enumerate(texts))


def _with_each_removed(
    rows: pa.Table, targets: Mapping[str, Target], answers: Answers
) -> Iterator[pd.DataFrame]:
    """The uses of each long form, by a model that saw no article which has or means it."""
    for name, own in by_target(rows):
        target, known = targets[name], senses_by_key(targets[name])
        distinct, places = expansions(own)
        positions, words = own["position"].to_numpy(), own["word"].to_pylist()
        for sense in target.senses:
            meant = {
                (number, name): answers[number, name]
                for number in set(positions.tolist())
                if known.get(answers.get((number, name), "")) == sense.name
            }
            if not meant:
                continue
            spellings = searched_spellings(sense)
            has_it = [
                folded(word).removesuffix("s") in spellings
                or folded(word) in spellings
                or known.get(long_form_key(distinct[at].defined_as)) == sense.name
                for word, at in zip(words, places, strict=True)
            ]
            gone = [*positions[has_it], *(number for number, _ in meant)]
            rest = replace(target, senses=tuple(one for one in target.senses if one != sense))
            models = learned(own.filter(~np.isin(positions, gone)), {name: rest})
            if own["expansion"].null_count < len(own):
                yield judged(own, models, meant)


def _print_row(name: str, labels: pd.DataFrame) -> None:
    by_acronym = labels.groupby("target").right.mean()
    figures = f"{len(by_acronym)} | {labels.right.mean():.1%} | {by_acronym.mean():.1%}"
    print(f"| {name} | {len(labels):,} | {figures} |", flush=True)


def speed(data: Path) -> None:
    from wsd.learn.discover.acronyms import Wanted
    from wsd.readers.corpus.listing import Corpus
    from wsd.workflow.explore import suggest_acronyms

    path = str(data / "enwiki")
    seconds = subprocess.check_output([sys.executable, "-c", _BARE_SCAN, path], text=True)
    scan = report("A bare scan", Timing(float(seconds)))
    finding = best_of(4, lambda: suggest_acronyms(Corpus.at(path, {}, None), Wanted(), "en"))
    report("Finding and counting definitions", finding, the_bare_scan=scan)


def read(data: Path, store: str, count: int = 100) -> None:
    texts = {one["id"]: one["text"] for one in articles(data)}
    found = [(name, one) for name, text in texts.items() for one in definitions(text)]
    print(f"Of {len(found):,} definitions:")
    for number, (name, one) in enumerate(random.Random(0).sample(found, count)):
        line = _line(texts[name], one.start_char, len(one.long_form) + 25, 25)
        print(f"{number} {one.written} = {one.long_form} | {line}")

    defined = {(name, one.acronym) for name, one in found}
    order = [(key, "ascending") for key in ("doc_id", "start_char", "target")]
    labels = Store(store).read(tables.LABELS).sort_by(order)
    rows = [one for one in labels.to_pylist() if (one["doc_id"], one["target"]) not in defined]
    sure = [one for one in rows if one["confidence"] >= SURE]
    others = sum(one["sense"] == OTHER for one in sure)
    print(f"\nOf {len(rows):,} undefined uses, {len(sure):,} are sure; {others:,} as other:")
    models = wsd.load(store).targets
    for number, one in enumerate(random.Random(1).sample(sure, count)):
        text, sense = texts[one["doc_id"]], one["sense"]
        sense += f" (not {', '.join(models[one['target']].senses[:-1])})" * (sense == OTHER)
        title = text.partition("\n")[0]
        print(
            f"{number} {one['word']} = {sense} | {title} | {_line(text, one['start_char'], 70, 50)}"
        )


def _line(text: str, at: int, before: int, after: int) -> str:
    return " ".join(f"{text[max(at - before, 0) : at]}*{text[at : at + after]}".split())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("accuracy", "speed", "read"))
    parser.add_argument("data", type=Path)
    parser.add_argument("--third", type=int, default=REPORTED, help=f"{TUNED} chose the settings")
    parser.add_argument("--store")
    arguments = parser.parse_args()
    if arguments.part == "accuracy":
        accuracy(arguments.data, arguments.third)
    elif arguments.part == "speed":
        speed(arguments.data)
    else:
        read(arguments.data, arguments.store)
