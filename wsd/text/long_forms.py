"""When two spellings are the same long form of an acronym."""

import re
import unicodedata
from functools import lru_cache

from wsd.core.config import Sense, Target

# An acronym usually has no letter for these. Not spaCy's stop words, which have "first" and "one".
LINKING_WORDS = frozenset(
    "a an and at by for from in of on the to with s d l de del della des di du da do das dos e el "
    "en et la las le les los para pour y der für und van von".split()
)
WORD = re.compile(r"[^\W_]+")
_LIKE_A_SPACE = "-‐‑–\n\t\xa0"
_ISE = re.compile(r"(?<=\w{3}[iy])[sz](?=(?:e|ed|es|er|ers|ing|ation|ations|ational)\b)")
# Plurals and British spellings differ in these letters: "centres" and "center" are both "cntr".
_UNSTEADY = re.compile(r"[\u0300-\u036f]|[sez]|(?<=o)u|(?<=n)c(?=e)|(?<=m)m|(?<=l)l")


def folded(text: str) -> str:
    """In lower case, with spaces for hyphens. Every character keeps its offset."""
    text = text.replace("İ", "i").lower().replace("’", "'")
    for one in _LIKE_A_SPACE:
        text = text.replace(one, " ")
    return text


@lru_cache(maxsize=100_000)
def long_form_key(long_form: str) -> str:
    """The same whatever the case, accents, hyphens, plurals, linking words and British endings."""
    letters = unicodedata.normalize("NFKD", "".join(main_words(long_form)))
    return _UNSTEADY.sub("", letters.replace("y", "i"))


def main_words(long_form: str) -> list[str]:
    words = WORD.findall(unicodedata.normalize("NFC", long_form.casefold()))
    return [one for one in words if one not in LINKING_WORDS] or words


def long_forms_of(sense: Sense) -> tuple[str, ...]:
    return sense.name, *sense.forms


def searched_spellings(sense: Sense) -> set[str]:
    """What the text is searched for, once it is `folded`."""
    typed = (" ".join(folded(one).split()) for one in long_forms_of(sense))
    return {way for one in typed for way in (one, _ISE.sub("s", one), _ISE.sub("z", one))}


def senses_by_key(target: Target) -> dict[str, str]:
    named = target.named_senses
    return {long_form_key(one): sense.name for sense in named for one in long_forms_of(sense)}
