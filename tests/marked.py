"""Labelled examples for the tests of training."""

import random
import re
from dataclasses import replace

from planted import sentence

from wsd.core.config import Config, Target
from wsd.core.inventory import Inventory
from wsd.core.records import Example
from wsd.learn.fit import fit
from wsd.learn.material import Material
from wsd.learn.method import Method
from wsd.learn.source import TableSource
from wsd.model.labelling import label_occurrences
from wsd.text.analysis import Analysis
from wsd.text.occurrences import example_table

SURFACE, PARSED = Analysis("en"), Analysis("en", "en_core_web_sm")
CRANE = Target("crane", forms=("crane",))


def marked(text, *senses, target="crane", pos=None):
    """An example from a text with the target in square brackets."""
    before, word, after = re.split(r"[\[\]]", text)
    span = len(before), len(before + word)
    return Example(text, target, before + word + after, *span, senses, pos)


def planted_examples(count, seed=0, senses=("bird", "machine"), length=10):
    rng = random.Random(seed)
    chosen = [senses[number % len(senses)] for number in range(count)]
    return [marked(sentence(rng, sense, "[crane]", length), sense) for sense in chosen]


def as_rows(examples):
    fields = "id", "target", "text", "start_char", "end_char", "senses"
    return [{name: getattr(example, name) for name in fields} for example in examples]


def trained(examples, target=CRANE, analysis=SURFACE, preset=None, inventory=None, encoder=None):
    method = replace(
        Method.chosen(Config(), False, preset=preset), analysis=analysis, encoder=encoder
    )
    material = Material({target.name: target}, example_table(examples), inventory or Inventory())
    return fit(TableSource(), material, method)[target.name]


def bootstrapped(occurrences, *targets, preset=None, earlier=None):
    material = Material({one.name: one for one in targets}, earlier=earlier or {})
    return fit(TableSource(occurrences), material, Method.chosen(Config(), True, preset=preset))


def labels(model, examples):
    table = example_table(examples)
    return label_occurrences(table, {model.target.name: model}, marked=True).to_pylist()


def accuracy(model, examples):
    return sum(row["sense"] in row["senses"] for row in labels(model, examples)) / len(examples)
