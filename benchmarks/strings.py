"""Labelling strings in a batch, beside spaCy's bare tokenizer and NLTK's Lesk, on one core.

    python -m benchmarks.strings DATA

A `surface` model is bootstrapped on the first half of enwiki's shards, and labels sentences of the
second half. Every sentence has a target. Lesk runs if NLTK and its WordNet are installed.
"""

import argparse
import gzip
import json
import re
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import spacy

import wsd
from wsd.text.tokenizer import tokenizer_for

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_WARM_UP = 200
_FOR_LESK = 2000


def texts_of(shards: Sequence[Path]) -> Iterator[str]:
    for shard in shards:
        with gzip.open(shard) as lines:
            yield from (json.loads(line)["text"] for line in lines)


def per_second(work: Callable[[Sequence[str]], object], sentences: Sequence[str]) -> float:
    """By this process's CPU time, over all its threads."""
    work(sentences[:_WARM_UP])
    start = time.process_time()
    work(sentences[_WARM_UP:])
    return (len(sentences) - _WARM_UP) / (time.process_time() - start)


def lesk_per_second(model: wsd.Model, sentences: Sequence[str]) -> float | None:
    try:
        from nltk.corpus import wordnet
        from nltk.wsd import lesk

        wordnet.ensure_loaded()
    except (ImportError, LookupError):
        return None
    # Lesk is given the targets, and split() for a tokenizer.
    targets = {one: [hit.target for hit in model.finder.find(one)] for one in sentences}
    return per_second(
        lambda some: [lesk(one.split(), word) for one in some for word in targets[one]], sentences
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with enwiki and enwiki-targets.yaml")
    data = parser.parse_args().data
    shards = sorted((data / "enwiki").glob("*.jsonl.gz"))
    half = len(shards) // 2
    model = wsd.bootstrap(texts_of(shards[:half]), config=data / "enwiki-targets.yaml")
    sentences = [
        sentence
        for text in texts_of(shards[half:])
        if model.finder.find(text)
        for sentence in _SENTENCE_END.split(text)
        if model.finder.find(sentence)
    ]
    words = sum(len(sentence.split()) for sentence in sentences) / len(sentences)
    print(f"{len(sentences):,} sentences of {words:.0f} words, {len(model.targets)} targets")

    # Bootstrapping has filled the tokenizer's cache, which a fresh process would find empty.
    tokenizer_for.cache_clear()
    tokenizer = spacy.blank("en").tokenizer
    speeds = {
        "wsd, label_many": per_second(model.label_many, sentences),
        "wsd, the same again": per_second(model.label_many, sentences),
        "wsd, a call per sentence": per_second(lambda s: [*map(model.label, s)], sentences[:700]),
        "spaCy's tokenizer alone": per_second(lambda some: [*tokenizer.pipe(some)], sentences),
        "NLTK's Lesk": lesk_per_second(model, sentences[:_FOR_LESK]),
    }
    for name, speed in speeds.items():
        print(f"{name:26}{f'{speed:7,.0f} sentences a second' if speed else 'not installed'}")


if __name__ == "__main__":
    main()
