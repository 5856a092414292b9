"""The spellings under which a target is searched for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from wsd.core.config import NAME, Target
from wsd.core.errors import InputError
from wsd.text.inflection import target_forms
from wsd.text.lexicon import Lexicon
from wsd.text.long_forms import searched_spellings

ACRONYM, LONG_FORM = "acronym", "long form"


class Form(NamedTuple):
    spelling: str
    case_sensitive: bool = False
    language: str = ""  # whose rules it is searched by; see `Target.language`
    kind: str = ""  # ACRONYM or LONG_FORM, which have a search of their own


def lexicon_of(language: str) -> Lexicon:
    """The one for a form's or a target's language."""
    return Lexicon(language) if language else Lexicon("", revision=1)


def with_forms(target: Target, language: str, also: Collection[str] = ()) -> Target:
    """Fill in the forms: the user's, or else the name's, `also` as these parts of speech."""
    if target.acronym:
        plural = [f"{target.name}s"] * (language == "en")
        short = target.forms or (target.name, *plural)
        # Its senses' forms are long forms, which are learned from but not labelled.
        bare = replace(target, senses=(), forms=short, case_sensitive=True, acronym=False)
        return replace(with_forms(bare, language), senses=target.senses, acronym=True)
    named = target.named_senses
    if len(named) == 1 and target.name[:1].isupper() and not named[0].pos:
        senses = (replace(one, pos=(NAME,)) if one in named else one for one in target.senses)
        target = replace(target, senses=tuple(senses))
    target, name = replace(target, language=language), Lexicon(language).normalize(target.name)
    spelled_out = [form for sense in target.senses for form in sense.forms]
    kinds = {*also, *(pos for sense in target.senses for pos in sense.pos)} - {NAME}
    if not all(spelling(one, target) for one in (name, *target.forms, *spelled_out)):
        raise InputError(f"{target.name!r}: the name or a form has only invisible characters.")
    typed = target.forms or (spelled_out and [name, *spelled_out])
    forms = typed or target_forms(name, language, kinds)
    return replace(target, forms=tuple(sorted({spelling(form, target) for form in forms})))


def spelling(word: str, target: Target) -> str:
    """A word as the target's forms are listed."""
    lexicon = lexicon_of(target.language)
    word = lexicon.normalize(word)
    return word if target.case_sensitive else lexicon.lower(word)


def comparable(word: str, target: Target) -> str:
    """The same for a form and for all that the search takes for it."""
    word = spelling(word, target)
    if target.language:  # the search has decided which line breaks had a hyphen of the word's own
        word = word.replace("-", "")
    if target.case_sensitive:
        return word
    if target.language == "el":
        word = re.sub("[\u0301\u0308]", "", unicodedata.normalize("NFD", word))
    # Lowering is not enough for every letter: İ gains a dot, and Greek has two sigmas.
    word = word.replace("i\u0307", "i")
    return word.casefold() if target.language else word.upper()


def count_forms(words: Mapping[str, int], target: Target) -> dict[str, int]:
    """From words as they are written to the target's forms, the commonest first."""
    forms = {comparable(form, target): form for form in target.forms}
    counts: Counter[str] = Counter()
    for word, count in sorted(words.items()):
        listed = spelling(word, target)
        if form := (listed if listed in target.forms else forms.get(comparable(word, target))):
            counts[form] += count
    return dict(counts.most_common())


def forms_of(target: Target) -> frozenset[Form]:
    """All that must be searched for: the forms to label, and those that senses are learned from."""
    if target.acronym:
        long_forms = (one for sense in target.named_senses for one in searched_spellings(sense))
        return frozenset(
            [Form(one, True, target.language, ACRONYM) for one in target.forms]
            + [Form(one, False, target.language, LONG_FORM) for one in long_forms]
        )
    forms = [*target.forms, *(form for sense in target.senses for form in sense.forms)]
    return frozenset(
        Form(spelling(form, target), target.case_sensitive, target.language) for form in forms
    )


def covers(searched: frozenset[Form], wanted: frozenset[Form]) -> bool:
    """Whether a search for some forms has found every occurrence of the wanted ones."""
    return all(
        form in searched or Form(form.spelling.lower(), False, *form[2:]) in searched
        for form in wanted
    )
