"""English inflection by part of speech, from WordNet's lists of words and of irregular forms."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from wsd.text.dictionaries import first_entries, lemmas, lookup_table

NOUN, VERB, ADJECTIVE, ADVERB = "noun", "verb", "adjective", "adverb"
_IN_TABLES = {NOUN: "noun", VERB: "verb", ADJECTIVE: "adj", ADVERB: "adv"}
_RARER, _WORDS_WITH_A_FREQUENCY = math.log(3), 100_000
_ENDINGS = "s", "ed", "ing", "er", "est", "men"
_DOUBLES = re.compile(r"(?:qu|[^aeiou])*[aeiou][bdgklmnprtv]")  # one syllable, as in "hopping"


@cache
def _listed() -> dict[str, tuple[str, ...]]:
    index, listed = lookup_table("en", "lemma_index"), dict[str, tuple[str, ...]]()
    for pos, name in _IN_TABLES.items():
        listed |= {word: (*listed.get(word, ()), pos) for word in index[name]}
    return listed


@cache
def _irregular() -> tuple[dict[tuple[str, str], list[str]], dict[str, list[str]]]:
    """The forms of each lemma and part of speech, and the lemmas of each form."""
    of_form: dict[str, list[str]] = defaultdict(list)
    forms, table = defaultdict(list), lookup_table("en", "lemma_exc")
    for pos, name in _IN_TABLES.items():
        for form, own in table[name].items():
            of_form[form] += own
            for lemma in own:
                forms[lemma, pos].append(form)
    return dict(forms), dict(of_form)


def listed_as(word: str) -> tuple[str, ...]:
    """The parts of speech under which a dictionary lists the word, a noun first."""
    return _listed().get(word, ())


def irregular_forms(lemma: str, pos: str) -> list[str]:
    return _irregular()[0].get((lemma, pos), [])


def inflect(lemma: str, pos: str) -> set[str]:
    """Some of the regular forms may not be in use, as "bears" is and "beared" is not."""
    forms = set(irregular_forms(lemma, pos))
    with_i = lemma[:-1] + "i" if lemma.endswith("y") and lemma[-2:-1] not in "aeiou" else lemma
    if pos in (NOUN, VERB):
        takes_e = with_i != lemma or lemma.endswith(("s", "x", "z", "ch", "sh"))
        forms.add(with_i + "es" if takes_e else lemma + "s")
        if lemma.endswith(("ch", "o")):  # "stomachs", "heroes"
            forms |= {lemma + "s", lemma + "es"}
    if pos == NOUN and lemma.endswith("man"):
        forms.add(lemma[:-2] + "en")
    stem = lemma + lemma[-1] if _DOUBLES.fullmatch(lemma) else with_i.removesuffix("e")
    if pos == VERB:
        keeps_ending = with_i != lemma or lemma.endswith(("ee", "oe", "ye"))
        forms |= {stem + "ed", (lemma if keeps_ending else stem) + "ing"}
    if pos == ADJECTIVE:
        forms |= {stem + "er", stem + "est"}
    return forms


def readings(word: str) -> set[tuple[str, str]]:
    """Each lemma and part of speech that a lower-case word may be of."""
    inflected = (
        (lemma, pos)
        for lemma in _listed().keys() & {*_stems(word), *_irregular()[1].get(word, ())}
        for pos in listed_as(lemma)
        if word in inflect(lemma, pos)
    )
    return {*inflected, *((word, pos) for pos in listed_as(word))}


def _stems(word: str) -> Iterator[str]:
    for stem in (word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)):
        yield from (stem, stem + "e", stem + "man", stem[:-1], stem[:-1] + "y", stem[:-2] + "y")


def lemma(written: str) -> str:
    """A word stays as it is if it is one of its own ("liver"), or may be of several ("leaves")."""
    word = written.lower()
    if not (word.endswith(_ENDINGS) or word in _irregular()[1]):
        return word
    if {NOUN, VERB}.intersection(listed_as(word)):
        # WordNet lists many plurals too: "wings" is a form of "wing", but "Mars" none of "mar".
        singular = lemmas("en").get(word) if written == word and word.endswith("s") else None
        return singular if singular and (singular, NOUN) in readings(word) else word
    # "lifted" is listed as an adjective, and is still a form of the verb.
    possible = {lemma for lemma, pos in readings(word) if pos == VERB or not listed_as(word)}
    return possible.pop() if len(possible) == 1 else word


def typed_lemma(typed: str) -> str:
    """Of a word that the user gave, whose capitals say little: "wings" is "wing", "mars" is not."""
    word, usual = typed.lower(), lemma(typed.lower())
    if usual == word or NOUN not in listed_as(word):
        return usual
    own = max(_frequencies().get(one, -math.inf) for one in (word, word.capitalize()))
    return usual if _frequencies().get(usual, -math.inf) > own - _RARER else word


@cache
def _frequencies() -> dict[str, float]:
    """As logarithms. The table is large and lists common words first."""
    return first_entries("en", "lexeme_prob", _WORDS_WITH_A_FREQUENCY)
