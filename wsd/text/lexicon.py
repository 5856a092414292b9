"""What is known of a language's words without a trained model. Loading spaCy is left to last."""

import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from wsd.core.machine import package_folder
from wsd.text import english
from wsd.text.dictionaries import lemmas, spacy_lemmas
from wsd.text.legible import Legible

# Raise it when the same text would get other tokens, lemmas or parses. A model keeps its own.
REVISION = 2
DOTLESS_I = ("tr", "az")  # the languages in which I is the capital of ı
_APOSTROPHES = str.maketrans("’ʼ", "''")


class Lexicon(NamedTuple):
    language: str
    revision: int = REVISION

    def lemma(self, word: str) -> str:
        """The lower-case dictionary form of a word that is already normalized."""
        return _lemma(word, *self)

    def lemmas(self, word: str) -> set[str]:
        """Each that it may have: "flies" is a word of its own, and a form of "fly"."""
        readings = english.readings(word.lower()) if self == Lexicon("en") else ()
        return {self.lemma(word), *(lemma for lemma, _ in readings)}

    def lower(self, word: str) -> str:
        if self.revision > 1 and self.language in DOTLESS_I:
            word = word.replace("İ", "i").replace("I", "ı")
        return word.lower()

    def upper(self, word: str) -> str:
        return (word.replace("i", "İ") if self.language in DOTLESS_I else word).upper()

    def knows(self, word: str) -> bool:
        if self.language == "en":
            return word.lower() in stop_words("en") or bool(english.readings(word.lower()))
        return _listed_lemma(word, self) is not None

    def legible(self, text: str) -> str:
        return Legible(text, self.knows).text if self.revision > 1 else text

    def normalize(self, text: str) -> str:
        return normalize(text if text.isascii() and "\n" not in text else self.legible(text))


@lru_cache(maxsize=300_000)
def _lemma(word: str, language: str, revision: int) -> str:
    if revision == 1:
        table, lower = spacy_lemmas(language), word.lower()
        return (table.get(lower) or table.get(lower.capitalize(), lower)).lower()
    if not word.isascii():  # a corpus's own tokens have not been through our tokenizer
        word = Lexicon(language).normalize(word)
    if language == "en":
        return english.lemma(word)
    lexicon = Lexicon(language)
    return lexicon.lower(_listed_lemma(word, lexicon) or word)


def _listed_lemma(word: str, lexicon: Lexicon) -> str | None:
    """German lists its nouns capitalized, and most languages their names."""
    table, lower = lemmas(lexicon.language), lexicon.lower(word)
    cases = (lower, lower.capitalize())
    if lexicon.language in ("de", "lb") and word[:1].isupper():
        cases = cases[::-1]
    return next(filter(None, map(table.get, cases)), None)


@cache
def languages() -> frozenset[str]:
    folders = (package_folder("spacy") / "lang").glob("*/__init__.py")
    return frozenset(path.parent.name for path in folders)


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


def is_acronym(word: str) -> bool:
    return word.isupper() and sum(map(str.isalpha, word)) > 1
