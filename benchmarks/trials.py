"""Words whose senses are known, of which only some are named. Settings are chosen on these.

They are pseudowords of many shapes, and the training part of CoarseWSD.
"""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import yaml

from wsd.core.config import OTHER, Sense, Target
from wsd.core.records import Document
from wsd.evaluation.pseudowords import MASK, masked_rows
from wsd.learn.discover.collocates import Collocations
from wsd.text.analysis import Analysis, analyse
from wsd.text.finder import Finder, Hit
from wsd.text.forms import forms_of, with_forms
from wsd.text.occurrences import document_numbers, document_rows, occurrence_table, with_columns

ALL_NAMED, LEFT_OUT, ONE_NAMED = "All named", "One left out", "One named"
_WORDS = yaml.safe_load(Path(__file__).with_name("words.yaml").read_text())
_MOST_PER_WORD = 5000
_HELD_OUT = 5  # one document in so many

Seeds = Mapping[str, Sequence[str]]  # by sense


class Trial(NamedTuple):
    family: str
    condition: str
    language: str
    target: Target
    training: pa.Table  # occurrences, with their right sense in `right`
    test: pa.Table


def conditions(seeds: Seeds) -> Iterator[tuple[str, Seeds]]:
    yield ALL_NAMED, seeds
    for sense in seeds if len(seeds) > 2 else ():
        yield LEFT_OUT, {name: own for name, own in seeds.items() if name != sense}
    for sense in seeds:
        yield ONE_NAMED, {sense: seeds[sense]}


def trial_of(
    family: str, condition: str, language: str, seeds: Seeds, training: pa.Table, test: pa.Table
) -> Trial:
    def named(rows: pa.Table) -> pa.Table:
        right = [sense if sense in seeds else OTHER for sense in rows["right"].to_pylist()]
        rows = with_columns(rows, {"right": pa.array(right), "target": pa.repeat("t", len(rows))})
        return rows.sort_by([("text_hash", "ascending"), ("start_char", "ascending")])

    senses = tuple(Sense(name, tuple(own)) for name, own in seeds.items())
    forms = tuple({word.lower() for rows in (training, test) for word in rows["word"].to_pylist()})
    target = Target("t", senses, forms, language=language)
    return Trial(family, condition, language, target, named(training), named(test))


@cache
def coarsewsd(data: Path, part: str) -> dict[str, tuple[Seeds, pa.Table]]:
    """Each word's seeds and occurrences. A sentence counts once."""
    configured = yaml.safe_load((data / "coarsewsd/seeds.yaml").read_text())["targets"]
    rows = defaultdict(dict)
    for position, one in enumerate(_records(data / f"coarsewsd/{part}.jsonl.gz")):
        hit = Hit(one["start_char"], one["end_char"], one["target"])
        [row] = document_rows("", Document(position, one["id"], one["text"]), [hit])
        rows[hit.target][position if part == "test" else one["text"]] = row, one["senses"][0]
    return {
        name: (
            {sense: own["seeds"] for sense, own in configured[name]["senses"].items()},
            _table(*zip(*rows[name].values(), strict=True), "en"),
        )
        for name in configured
    }


def _records(path: Path) -> Iterator[dict]:
    with gzip.open(path, "rt") as lines:
        yield from map(json.loads, lines)


def _table(rows: Sequence, senses: Sequence[str], language: str) -> pa.Table:
    table = analyse(occurrence_table(rows), Analysis(language))
    return table.append_column("right", pa.array(senses))


def _masked(data: Path, language: str, words: Seeds) -> dict[str, pa.Table]:
    """Each word's occurrences. The mask keeps the capital and the ending, as a real word would."""
    forms = {word: forms_of(with_forms(Target(word), language)) for word in words}
    finder, finders = Finder(forms), {word: Finder({word: forms[word]}) for word in forms}
    rows = defaultdict(list)
    shards = sorted((data / f"{language}wiki").iterdir())
    for position, record in enumerate(one for shard in shards for one in _records(shard)):
        document = Document(position, "", record["text"])
        for word in {hit.target for hit in finder.find(document.text)}:
            if len(rows[word]) < _MOST_PER_WORD:
                hits = sorted(finders[word].find(document.text))
                for row, hit in zip(
                    masked_rows("", document, finders[word], ()), hits, strict=False
                ):
                    written = document.text[hit.start_char : hit.end_char]
                    ending = "" if written.lower() == word.lower() else written[-1].lower()
                    mask = MASK.title() if written[0].isupper() else MASK
                    rows[word].append((*row[:9], mask + ending, *row[10:]))
    return {word: _table(own, [word] * len(own), language) for word, own in rows.items()}


class _Maker:
    def __init__(self, data: Path, language: str, words: Seeds) -> None:
        self._language, self._words = language, words
        self._occurrences, self.random = _masked(data, language, words), np.random.default_rng(0)

    def pseudoword(
        self, sizes: Sequence[float], per_document: int = 1000, forms: bool = False
    ) -> tuple[Seeds, pa.Table]:
        words = self.random.choice(list(self._words), len(sizes), False).tolist()
        parts = []
        for word, size in zip(words, sizes, strict=True):
            rows = self._occurrences[word]
            documents = document_numbers(rows)
            lots = self.random.permutation(documents[-1] + 1)[documents]
            order = np.lexsort((self.random.random(len(rows)), lots))
            ranks = np.arange(len(rows)) - np.searchsorted(lots[order], lots[order])
            parts.append(rows.take(np.sort(order[ranks < per_document][: int(size * 1.25)])))
        rows = pa.concat_tables(parts)
        # Two words were masked in two copies of a document. It is one document again here.
        hashes = pa.array(rows["position"].to_numpy() * 0x2545F4914F6CDD1D)
        starts = self.random.integers(0, 2**30, len(rows), np.int32)
        places = {"text_hash": hashes, "start_char": starts, "end_char": starts + 1}
        rows = with_columns(rows, {name: pa.array(one) for name, one in places.items()})
        rows = rows if forms else with_columns(rows, {"word": pa.repeat(MASK, len(rows))})
        return {word: self._words[word] for word in words}, rows

    def sizes(self, typical: int, most: int = 1200) -> np.ndarray:
        count = self.random.choice([2, 2, 3, 3, 4])
        return np.clip(self.random.lognormal(np.log(typical), 1.1, count), 20, most)

    def fewer(self, seeds: Seeds, counts: Sequence[int]) -> Seeds:
        count = self.random.choice(counts)
        return {name: self.random.permutation(own)[:count].tolist() for name, own in seeds.items()}

    def suggested(self, seeds: Seeds, rows: pa.Table) -> Seeds:
        """Seeds as a user picks them from a list of collocates."""
        rows = rows.sort_by("text_hash")
        near, right = Collocations(rows, self._language), np.array(rows["right"].to_pylist())
        found = {name: [one.word for one in near.telling(right == name, 15)] for name in seeds}
        return self.fewer({name: found[name] or seeds[name] for name in seeds}, [2, 3, 5])

    def trials(
        self, family: str, seeds: Seeds, rows: pa.Table, named: Sequence[tuple[str, Seeds]] = ()
    ) -> Iterator[Trial]:
        """Those that are `named`, or else one of each condition."""
        is_held = rows["text_hash"].to_numpy() % 1009 * self.random.integers(1, 1009) % 1009
        is_held = is_held % _HELD_OUT == 0
        every = list(conditions(seeds))
        shuffled = dict(every[at] for at in self.random.permutation(len(every)))
        for condition, own in named or shuffled.items():
            parts = rows.filter(~is_held), rows.filter(is_held)
            yield trial_of(family, condition, self._language, own, *parts)


def _as_sentences(rows: pa.Table) -> pa.Table:
    """Single sentences in lower case, as in CoarseWSD."""
    found = []
    for position, row in enumerate(rows.select(["before", "after"]).to_pylist()):
        before = re.split(r"[.!?] (?=[A-Z])|\n", row["before"])[-1].lower()
        after = re.split(r"(?<=[.!?]) (?=[A-Z])|\n", row["after"])[0].lower()
        hit = Hit(len(before), len(before) + len(MASK), "")
        found += document_rows("", Document(position, "", before + MASK + after), [hit])
    return _table(found, rows["right"].to_pylist(), "en")


def development_trials(data: Path, language: str) -> Iterator[Trial]:
    make = _Maker(data, language, _WORDS[language])

    def first(seeds: Seeds, count: int) -> list[tuple[str, Seeds]]:
        return [(LEFT_OUT if count > 1 else ONE_NAMED, dict(list(seeds.items())[:count]))]

    for number in range(60):
        seeds, rows = make.pseudoword(make.sizes(250), forms=number % 2 == 0)
        seeds = make.fewer(seeds, [2, 3, 3]) if number % 3 else make.suggested(seeds, rows)
        yield from make.trials("Documents", seeds, rows)
    for number in range(20):
        sizes = [*make.sizes(400, 900)[:2], *make.random.lognormal(4, 0.9, 7) + 10]
        seeds, rows = make.pseudoword(sizes, forms=number % 2 == 0)
        yield from make.trials("Many small", seeds, rows, first(seeds, 1) + first(seeds, 2))
    for number in range(24):
        sizes = [*make.sizes(300, 1500)[:2], *make.random.lognormal(2.5, 1, 24) + 2]
        seeds, rows = make.pseudoword(sizes, 12, forms=number % 2 == 0)
        yield from make.trials("Long tail", seeds, rows, first(seeds, 1) + first(seeds, 2))
    for share in (30, 5, 1):
        for number in range(16):
            sizes = [40 * share, *[10 * (100 - share)] * 4]
            seeds, rows = make.pseudoword(sizes, max(5 * share, 8), number % 2 == 0)
            yield from make.trials(f"{share}% of five", seeds, rows, first(seeds, 1))
    if language != "en":
        return
    for _ in range(70):
        seeds, rows = make.pseudoword(make.sizes(130), 4)
        yield from make.trials("Sentences", make.fewer(seeds, [2, 3, 3, 3]), _as_sentences(rows))
    for seeds, rows in coarsewsd(data, "train").values():
        for _ in range(3):
            yield from make.trials("CoarseWSD", seeds, rows, list(conditions(seeds)))
            yield from make.trials("CoarseWSD, one seed", make.fewer(seeds, [1]), rows)
            yield from make.trials("CoarseWSD, suggested", make.suggested(seeds, rows), rows)
    make = _Maker(data, language, _WORDS["broad"])
    for _ in range(36):
        yield from make.trials("Broad words", *make.pseudoword(make.sizes(600), 30, forms=True))
