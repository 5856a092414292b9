"""The lemmas by which the page's search gets from "judges" to a rule about "judge"."""

import pyarrow as pa
import pyarrow.compute as pc

from wsd.features.types import Types
from wsd.text.lexicon import Lexicon


def rule_lemmas(rules: list[str], windows: pa.Table, lexicon: Lexicon) -> dict[str, str]:
    """Of the words in the rules, and of the windows' words whose lemma is in one.

    A whole dictionary would be too large, so the page guesses at other forms by their spelling.
    """
    in_rules = _words([Types.of(pa.array(rules, pa.string())).subjects])
    words = in_rules | _words([*windows["before"].chunks, *windows["after"].chunks])
    lemmas = ((word, lexicon.lemma(word)) for word in sorted(words))
    return {
        word: lemma
        for word, lemma in lemmas
        if lemma != word and (word in in_rules or lemma in in_rules)
    }


def _words(texts: list[pa.Array]) -> set[str]:
    chunks = pc.list_flatten(pc.ascii_split_whitespace(pa.chunked_array(texts, pa.string())))
    parts = pc.split_pattern_regex(pc.utf8_lower(pc.unique(chunks)), r"[^\pL\pM]+")
    return set(pc.unique(pc.list_flatten(parts)).to_pylist()) - {""}
