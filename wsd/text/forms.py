"""The spellings under which a target is searched for."""

from collections import defaultdict
from dataclasses import replace
from functools import cache

from wsd.core.config import Target
from wsd.text.lexicon import fold, lemma_table, normalize

Form = tuple[str, bool]  # its spelling, and whether case matters


def with_forms(target: Target, language: str) -> Target:
    """Fill in the target's forms: the user's own, or else its name with its inflections."""
    spelled_out = [form for sense in target.senses for form in sense.forms]
    default = [target.name, *spelled_out] if spelled_out else inflections(target.name, language)
    forms = {spelling(form, target) for form in target.forms or default}
    return replace(target, forms=tuple(sorted(forms)))


def spelling(word: str, target: Target) -> str:
    """A word as the target's forms are listed."""
    return normalize(word) if target.case_sensitive else fold(word)


def forms_of(target: Target) -> frozenset[Form]:
    """All that must be searched for: the forms to label, and those that senses are learned from."""
    forms = [*target.forms, *(form for sense in target.senses for form in sense.forms)]
    return frozenset((spelling(form, target), target.case_sensitive) for form in forms)


def covers(searched: frozenset[Form], wanted: frozenset[Form]) -> bool:
    """Whether a search for some forms has found every occurrence of the wanted ones."""
    return all(form in searched or (form[0].lower(), False) in searched for form in wanted)


def inflections(name: str, language: str) -> set[str]:
    """The name and its inflections. A phrase inflects on its first word or its last."""
    words = normalize(name).split()
    forms = {" ".join([*words[:-1], last]) for last in _inflect(words[-1], language)}
    if len(words) > 1:
        firsts = _words_by_lemma(language).get(words[0], [])
        forms.update(" ".join([first, *words[1:]]) for first in firsts)
    return forms


def _inflect(word: str, language: str) -> set[str]:
    lower = word.lower()
    known = _words_by_lemma(language)
    # Keep the name's capitals, for targets where case matters.
    forms = {word}
    for form in known.get(lower, []) + known.get(word, []):
        forms.add(word + form[len(word) :] if form.startswith(lower) else form)
    if language == "en" and _takes_plural(word):
        forms.add(_english_plural(word))
    return forms


def _takes_plural(word: str) -> bool:
    # Short abbreviations are left alone, since "RAs" would find "ras" and "HA" would find "has".
    lower = word.lower()
    already_inflected = lemma_table("en").get(lower, lower) != lower and lower.endswith("s")
    plural_of_other = lemma_table("en").get(_english_plural(lower), lower) != lower
    return word.isalpha() and len(word) > 2 and not already_inflected and not plural_of_other


def _english_plural(word: str) -> str:
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return word + "es"
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + "s"


@cache
def _words_by_lemma(language: str) -> dict[str, list[str]]:
    words = defaultdict(list)
    for word, lemma in lemma_table(language).items():
        words[lemma].append(word)
    return dict(words)
