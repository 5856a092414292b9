"""What is known of a language's words without a trained model. Loading spaCy is left to last."""

import gzip
import unicodedata
from functools import cache
from typing import Any

import orjson

from wsd.core.machine import package_folder

_APOSTROPHES = str.maketrans("’ʼ", "''")


@cache
def languages() -> frozenset[str]:
    folders = (package_folder("spacy") / "lang").glob("*/__init__.py")
    return frozenset(path.parent.name for path in folders)


def lookup_table(language: str, name: str) -> dict[str, Any]:
    """One of spaCy's lookup tables; empty where the language has none."""
    path = package_folder("spacy_lookups_data") / "data" / f"{language}_{name}.json.gz"
    return orjson.loads(gzip.decompress(path.read_bytes())) if path.exists() else {}


@cache
def lemma_table(language: str) -> dict[str, str]:
    table = lookup_table(language, "lemma_lookup")
    # Some languages list every possible lemma of a word.
    return {word: lemma if type(lemma) is str else lemma[0] for word, lemma in table.items()}


@cache
def stop_words(language: str) -> frozenset[str]:
    import spacy

    return frozenset(spacy.util.get_lang_class(language).Defaults.stop_words)


def normalize(text: str) -> str:
    """One spelling for text that only differs in how accents, apostrophes or spaces are typed."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_APOSTROPHES)
    return " ".join(text.split())


def fold(text: str) -> str:
    return normalize(text).lower()


def lemma_of(word: str, language: str) -> str:
    """The lower-case dictionary form of a word that is already normalized."""
    table = lemma_table(language)
    lower = word.lower()
    # German lists its nouns capitalized.
    return (table.get(lower) or table.get(lower.capitalize(), lower)).lower()
