"""Lemmas and forms against a treebank's and a tagger's: python -m benchmarks.lemmas DATA"""

import gzip
import json
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import spacy

from wsd.text.dictionaries import lemmas, spacy_lemmas
from wsd.text.inflection import target_forms
from wsd.text.lexicon import Lexicon

_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ")
Token = tuple[str, str, str]  # word, lemma, part of speech


def spanish(data: Path) -> Iterator[Token]:
    [path] = (data / "ud-spanish").glob("*.conllu*")
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as lines:
        rows = (line.split("\t") for line in lines)
        yield from ((row[1], row[2].lower(), row[3]) for row in rows if len(row) == 10)


def english(data: Path) -> Iterator[Token]:
    with gzip.open(min((data / "enwiki").glob("*.gz"))) as lines:
        texts = [json.loads(line)["text"][:1500] for line in islice(lines, 250)]
    for doc in spacy.load("en_core_web_sm", exclude=["ner", "parser"]).pipe(texts):
        yield from ((token.text, token.lemma_.lower(), token.pos_) for token in doc)


def measure(language: str, tokens: list[Token]) -> None:
    """A lemma is wrong if it is neither the right one nor the word itself."""
    tokens = [one for one in tokens if one[2] in _CONTENT and one[0].isalpha()]
    tables = {"spaCy's table": spacy_lemmas(language), "simplemma": lemmas(language)}
    methods = {name: lambda w, t=t: t.get(w.lower(), w).lower() for name, t in tables.items()}
    for name, lemma_of in (methods | {"Ours": Lexicon(language).lemma}).items():
        found = [(lemma_of(word), lemma, word.lower()) for word, lemma, _ in tokens]
        right = sum(one == lemma for one, lemma, _ in found) / len(found)
        wrong = sum(one not in others for one, *others in found) / len(found)
        print(f"| {language}, {len(found):,} words | {name} | {right:.1%} | {wrong:.1%} |")
    nouns = Counter((word.lower(), lemma) for word, lemma, pos in tokens if pos == "NOUN")
    inflected = {pair: count for pair, count in nouns.items() if pair[0] != pair[1]}
    found = sum(
        n for (word, lemma), n in inflected.items() if word in target_forms(lemma, language)
    )
    print(f"{language}: a noun finds {found / sum(inflected.values()):.1%} of its inflected uses")


if __name__ == "__main__":
    print("| Text | Lemmas | Right | Another word |")
    for language, read in (("en", english), ("es", spanish)):
        measure(language, list(read(Path(sys.argv[1]))))
