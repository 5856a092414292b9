"""A word's inflections, and in some languages the small words that are written onto it."""

from collections import Counter
from collections.abc import Collection
from functools import cache
from itertools import islice, product
from os.path import commonprefix

from wsd.text import english
from wsd.text.dictionaries import lemmas, lemmas_by_ending, lookup_table, words_of
from wsd.text.english import NOUN, VERB
from wsd.text.lexicon import Lexicon, stop_words

_MOST_PHRASES = 500
_LOOKED_AT, _MODELS = 200, 20  # lemmas with a word's ending, and those that it is compared with
_PLURAL_IN_S = ("es", "fr", "ca", "nl")  # of those whose nouns and verbs spaCy lists apart
# Conjunctions, then prepositions and articles; pronouns follow the word.
_PREFIXES = {
    "ar": [("", "و", "ف"), ("", "ب", "ك", "ل", "ال", "بال", "كال", "لل")],
    "he": [("", "ו", "ש", "כש"), ("", "ה", "ב", "כ", "ל", "מ", "מה")],
}
_ARABIC_PRONOUNS = "ي ك ه ها نا كم هم هما هن".split()
_KOREAN_PARTICLES = {  # those after any syllable, after a vowel, and after a consonant
    "any": "의 에 에서 에게 한테 께 도 만 부터 까지 보다 처럼 마다 조차 밖에 하고 에는 에도 에서는 "
    "에서도 에서의 에게는 입니다 인 이다",
    "vowel": "가 는 를 와 로 나 랑 로는 로서 로부터 와는 와의 라는 라고 였다 예요",
    "consonant": "이 은 을 과 으로 이나 이랑 으로는 으로서 으로부터 "
    "과는 과의 이라는 이라고 이었다 이에요",
}
_SYLLABLES, _FINALS, _FINAL_L = range(0xAC00, 0xD7A4), 28, 8  # how Unicode numbers Hangul


def has_inflections(language: str) -> bool:
    return language in ("en", "ko") or bool(lemmas(language))


def target_forms(name: str, language: str, also: Collection[str] = ()) -> set[str]:
    """Those of a noun, or of what the word is if it is no noun, and of `also` parts of speech."""
    first, *rest = words = name.split()
    if not rest:
        return _in_case_of(name, _word_forms(name, language, also), language)
    middle, last = rest[:-1], rest[-1]
    firsts, lasts = (target_forms(word, language, also) for word in (first, last))
    if language == "en":  # "looked up", "points of view", but only "power plants"
        if last.lower() in stop_words("en"):
            firsts, lasts = target_forms(first, language, [VERB]), {last}
        elif VERB not in also and rest[0].lower() not in stop_words("en"):
            firsts = {first}
    if len(firsts) * len(lasts) <= _MOST_PHRASES:  # the words may agree with each other
        return {" ".join([one, *middle, other]) for one, other in product(firsts, lasts)}
    return {" ".join([one, *rest]) for one in firsts} | {" ".join([*words[:-1], x]) for x in lasts}


def seed_forms(word: str, language: str) -> tuple[str, set[str]]:
    """The seed's lemma, and its inflections in every part of speech that it has."""
    lexicon = Lexicon(language)
    if language != "en":
        word = word if words_of(_as_listed(word, language), language) else lexicon.lemma(word)
        return lexicon.lower(word), _word_forms(word, language, [VERB])
    lemma = english.typed_lemma(word)
    kinds = english.listed_as(lemma)
    forms = _english_forms(lemma, kinds)
    if NOUN in kinds:  # "bore" and "led" say nothing of a bear or of lead
        forms -= {one for one in english.irregular_forms(lemma, VERB) if english.listed_as(one)}
    return lemma, forms | _english_forms(lemma, ())


def _word_forms(word: str, language: str, also: Collection[str]) -> set[str]:
    if language == "en":
        return _english_forms(word.lower(), also)
    if language == "ko":
        return _with_particles(word)
    lemma = _as_listed(word, language)
    forms = {word, *_own_words(lemma, language)} | _by_analogy(lemma, language)
    if VERB not in also and word.lower() in _nouns_like_verbs(language):  # "poder", "pouvoir"
        forms = {word, *filter(Lexicon(language).knows, (word + "s", word + "es"))}
    return _with_attached_words(forms, language) if language in _PREFIXES else forms


def _as_listed(word: str, language: str) -> str:
    """Its own case comes first, since German "Essen" is a noun and "essen" a verb."""
    lower = Lexicon(language).lower(word)
    cases = (word, lower, lower.capitalize())
    return max(cases, key=lambda one: min(len(words_of(one, language)), 2))


def _own_words(lemma: str, language: str) -> list[str]:
    listed = lemmas(language).get(lemma, lemma)  # "Schloss" is listed under "Schloß"
    spellings = {lemma, listed} if listed.casefold() == lemma.casefold() else {lemma}
    words = (word for one in spellings for word in words_of(one, language))
    # The dictionary also has a few descriptions, which are longer and start otherwise.
    return [one for one in words if one[0].lower() == lemma[0].lower() or len(one) < len(lemma) + 5]


def _by_analogy(lemma: str, language: str) -> set[str]:
    """The dictionary gives each spelling one lemma, so "vallas" is only a form of "vallar".

    That it is also the plural of "valla" shows in the lemmas that end alike and have as few forms.
    """
    size = len(words_of(lemma, language))
    alike = lemmas_by_ending(language).get(lemma[-3:], []) if size else []
    paradigms = ((one, words_of(one, language)) for one in alike[:: 1 + len(alike) // _LOOKED_AT])
    models = list(islice((one for one in paradigms if 1 < len(one[1]) <= 2 + 1.3 * size), _MODELS))
    changes = Counter(
        (len(model) - shared, form[shared:])
        for model, forms in models
        for form in forms
        if (shared := len(commonprefix([model, form]))) >= len(model) - 3
    )
    usual = (change for change, count in changes.items() if count > max(len(models) / 2, 2))
    guesses = (lemma[: len(lemma) - cut] + ending for cut, ending in usual)
    return {guess for guess in guesses if guess in lemmas(language)}


@cache
def _nouns_like_verbs(language: str) -> set[str]:
    index = lookup_table(language, "lemma_index") if language in _PLURAL_IN_S else {}
    return set(index.get("noun", ())) & set(index.get("verb", ()))


def _english_forms(word: str, also: Collection[str]) -> set[str]:
    start, hyphen, last = word.rpartition("-")
    if start and last:  # "x-rays", "mothers-in-law"
        forms = {start + hyphen + form for form in _english_forms(last, also)}
        return forms.union(english.irregular_forms(word, NOUN))
    # A word that no dictionary has is a noun, unless it is inflected already.
    kinds = {*(english.listed_as(word)[:1] or [NOUN] * (not english.readings(word))), *also}
    if len(word) <= 2:  # an abbreviation's plural is often a word: "HA" would find "has"
        return {word, *english.irregular_forms(word, NOUN)}.union(
            english.inflect(word, VERB) if VERB in kinds else ()
        )
    forms = set().union(*(english.inflect(word, kind) for kind in kinds if word.isalpha()))
    return {word, *(forms if VERB in kinds else forms - stop_words("en"))}  # "doe" and "does"


def _in_case_of(name: str, forms: set[str], language: str) -> set[str]:
    """Keep the name's capitals, for targets where case matters."""
    lower = Lexicon(language).lower

    def recased(form: str) -> str:
        pairs = enumerate(zip(lower(name), lower(form), strict=False))
        shared = next((at for at, (a, b) in pairs if a != b), min(len(name), len(form)))
        return name[:shared] + form[shared:]

    return {name, *map(recased, forms)}


def _with_attached_words(forms: set[str], language: str) -> set[str]:
    """But for spellings that are words of their own, as Hebrew "from a book" is "number"."""
    prefixes = {"".join(parts) for parts in product(*_PREFIXES[language])}
    bare = forms - {prefix + form for prefix, form in product(prefixes - {""}, forms)}
    attached = {prefix + form for prefix, form in product(prefixes, bare)}
    if language == "ar":
        stems = (form[:-1] + "ت" if form.endswith("ة") else form for form in bare)
        attached.update(map("".join, product(("", "و", "ب", "ل"), stems, _ARABIC_PRONOUNS)))
    table = lemmas(language)
    return forms | {form for form in attached if table.get(form) in (None, *forms)}


def _with_particles(noun: str) -> set[str]:
    def endings(stem: str) -> list[str]:
        final = (ord(stem[-1]) - _SYLLABLES.start) % _FINALS
        kinds = ["consonant" if final else "vowel"]
        kinds = kinds if ord(stem[-1]) in _SYLLABLES else ["vowel", "consonant"]
        particles = " ".join(_KOREAN_PARTICLES[kind] for kind in ("any", *kinds))
        return ["", *(particles.replace("으로", "로") if final == _FINAL_L else particles).split()]

    return {stem + ending for stem in (noun, noun + "들") for ending in endings(stem)}
