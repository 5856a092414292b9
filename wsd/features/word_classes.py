"""Classes of words: Brown clusters where spaCy has them for the language, and the user's lists."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import islice

from wsd.text.dictionaries import lookup_table
from wsd.text.lexicon import Lexicon
from wsd.text.vectors import common_words

# A cluster is a path in a binary tree, lowest bit first. Each cut of the path is a class.
WIDE_CLUSTERS = {'a word vaguely like "{}"': 2**4 - 1, 'a word roughly like "{}"': 2**8 - 1}
CLUSTER = 'a word like "{}"'
_CUTS = WIDE_CLUSTERS | {CLUSTER: -1}
LISTED = 'a word of the class "{}"'
_FREQUENT_WORDS = 15_000


@cache
def _classes(language: str) -> dict[str, tuple[str, ...]]:
    """The table lists common words first, so a class is named after its commonest word."""
    named: dict[tuple[str, int], str] = {}
    by_cluster: dict[int, tuple[str, ...]] = {}
    classes = {}
    for word, cluster in lookup_table(language, "lexeme_cluster").items():
        if cluster:
            if cluster not in by_cluster:
                by_cluster[cluster] = tuple(
                    named.setdefault((template, cluster & mask), template.format(word))
                    for template, mask in _CUTS.items()
                )
            classes[word] = by_cluster[cluster]
    return classes


def clusters_of(word: str, language: str) -> tuple[str, ...]:
    """The word's classes, from the widest to the narrowest; none for an unknown word."""
    classes = _classes(language)
    return classes.get(word) or classes.get(word.lower()) or classes.get(word.capitalize(), ())


@cache
def frequent_lemmas(language: str) -> tuple[str, ...]:
    """The commonest first, where the language has clusters to tell that from."""
    words = islice(filter(str.isalpha, _classes(language)), _FREQUENT_WORDS)
    lemmas = tuple(dict.fromkeys(map(Lexicon(language).lemma, words)))
    return lemmas or tuple(sorted(common_words(language), key=len))


def listed_classes(members: Sequence[str]) -> dict[str, list[str]]:
    """Each word's classes, from `word<tab>class` pairs."""
    classes = defaultdict(list)
    for member in members:
        word, name = member.split("\t")
        classes[word].append(LISTED.format(name))
    return dict(classes)
