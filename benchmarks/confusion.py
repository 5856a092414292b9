"""Accuracy on confusion sets, from the corpus's own spellings: python -m benchmarks.confusion DATA

The last shard is kept out of training. It is tested with every accent in it removed.
"""

import gzip
import json
import sys
import unicodedata
from collections import Counter
from pathlib import Path

from wsd.core.config import Sense, Target
from wsd.core.records import Example
from wsd.learn.fit import fit
from wsd.learn.material import Material
from wsd.learn.method import Method
from wsd.model.prediction import predict
from wsd.readers.corpus.listing import list_shards
from wsd.readers.options import ReadOptions
from wsd.spark.extract import extract
from wsd.spark.source import SparkSource
from wsd.text.analysis import Analysis
from wsd.text.finder import Finder
from wsd.text.forms import forms_of, with_forms

SETS = {
    "es": (
        "eswiki",
        [
            "esta/está",
            "ingles/inglés",
            "hacia/hacía",
            "publico/público/publicó",
            "paso/pasó",
            "mas/más",
            "el/él",
        ],
    ),
    "en": ("enwiki", ["their/there", "than/then", "affect/effect", "principal/principle"]),
}
_SHARDS = 5


def _without_accents(text: str) -> str:
    """Letter for letter, so that offsets stay."""
    return "".join(unicodedata.normalize("NFD", letter)[0] for letter in text)


def measure(corpus: Path, language: str, sets: list[str]) -> None:
    *training, test = list_shards(str(corpus), ReadOptions())[-_SHARDS:]
    targets = [
        with_forms(
            Target(name, tuple(Sense(form, forms=(form,)) for form in name.split("/"))), language
        )
        for name in sets
    ]
    forms, analysis = {target.name: forms_of(target) for target in targets}, Analysis(language)
    found = extract(training, forms, dict.fromkeys(forms, analysis))
    source = SparkSource(found.occurrences, found.found.total())
    models = fit(source, Material({one.name: one for one in targets}), Method(analysis))

    finder, examples = Finder(forms), []
    with gzip.open(test.path.removeprefix("file://")) as lines:
        for text in (json.loads(line)["text"] for line in lines):
            bare = _without_accents(text)
            for start, end, name, *_ in finder.find(text):
                examples.append(Example("", name, bare, start, end, (text[start:end].lower(),)))
    for name, model in models.items():
        own = [example for example in examples if example.target == name][:10_000]
        if not model.learned:
            print(f"| {name} | {len(own):,} | not learned: {model.notes[0]} |")
            continue
        commonest = Counter(
            dict(zip(model.senses, model.training["labelled"], strict=True))
        ).most_common()[0][0]
        errors = sum(
            one.sense not in e.senses for one, e in zip(predict(own, models), own, strict=True)
        )
        naive = sum(commonest not in example.senses for example in own)
        rates = " | ".join(f"{100 - 100 * wrong / len(own):.1f}" for wrong in (naive, errors))
        print(f"| {name} | {len(own):,} | {rates} | {naive} to {errors} |", flush=True)


if __name__ == "__main__":
    print("| Set | Tested | Most frequent form | Model | Errors |")
    for language, (folder, sets) in SETS.items():
        measure(Path(sys.argv[1], folder), language, sets)
