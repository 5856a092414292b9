"""Which senses an occurrence cannot have, because their `pos` is not its own."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.core.config import NAME, Target
from wsd.text import english
from wsd.text.analysis import NEAR_TARGET, SUPPLIED, Analysis, analyse, pipeline_version
from wsd.text.english import ADJECTIVE, ADVERB, NOUN, VERB
from wsd.text.lexicon import Lexicon
from wsd.text.parser import Parse, parser_for, sentence_excerpt
from wsd.text.tokenizer import tokenizer_for

BY_TAG = {"NOUN": NOUN, "PROPN": NOUN, "VERB": VERB, "AUX": VERB, "ADJ": ADJECTIVE, "ADV": ADVERB}
OVERRULED = ", so not "
_CLOSED, _OTHER_NOUN = "function word", "word of its own"
_ANY = frozenset({*BY_TAG.values(), _CLOSED})
_NO_ANSWER = ("", "X", "SYM", "PUNCT", "NUM")  # what a tagger gives to a word that it cannot place

Kinds = frozenset[str]  # the parts of speech that an occurrence may have


class RuledOut(NamedTuple):
    senses: np.ndarray  # occurrence × sense, in the order of `Target.senses`
    kinds: list[Kinds]

    def reason(self, row: np.integer, target: Target, sense: int) -> str:
        """Worded as a rule."""
        name, wanted = target.senses[sense].name, target.senses[sense].pos
        kind = min(self.kinds[row])
        used = "in lower case" if wanted == (NAME,) else f"used as a{'n' * (kind[0] == 'a')} {kind}"
        return used + OVERRULED + name


def has_pos(target: Target) -> bool:
    return any(sense.pos for sense in target.senses)


def ruled_out(occurrences: pa.Table, target: Target, analysis: Analysis) -> RuledOut:
    wanted = [frozenset(sense.pos) for sense in target.senses]
    may_be_name = (
        _may_be_name(occurrences, analysis) if any(NAME in one for one in wanted) else None
    )
    words = occurrences["word"].to_pylist()
    kinds = [_by_spelling(word, target.name, analysis.language) for word in words]

    def undecided(row: int) -> list[Kinds]:
        is_name = may_be_name is not None and may_be_name[row]
        return [one for one in wanted if one and not (NAME in one and is_name)]

    doubtful = [
        row
        for row, own in enumerate(kinds)
        if any(own & one and own - one for one in undecided(row))
    ]
    tags = _tags(occurrences.take(doubtful), target, analysis) if doubtful else []
    for row, tag in zip(doubtful, tags, strict=True):
        kinds[row] = _by_tag(tag, kinds[row], words[row], analysis.language)
    senses = [
        [one in undecided(row) and not own & one for one in wanted] for row, own in enumerate(kinds)
    ]
    return RuledOut(np.array(senses, bool).reshape(len(words), len(wanted)), kinds)


def _may_be_name(occurrences: pa.Table, analysis: Analysis) -> np.ndarray:
    """Lower case says nothing in a text that has no capitals at all."""
    may_be = pc.invert(pc.utf8_is_lower(occurrences["word"])).to_numpy().copy()
    lower = analyse(occurrences.filter(~may_be), analysis.surface)
    sides = (lower[name] for name in ("tokens_before", "tokens_after"))
    has_capitals = pc.or_(*(pc.match_substring_regex(side, r"\p{Lu}") for side in sides))
    may_be[~may_be] = ~has_capitals.to_numpy().astype(bool)
    return may_be


@cache
def _by_spelling(word: str, name: str, language: str) -> Kinds:
    """As a noun, "bearing" is no form of "bear"."""
    if language != "en":
        return _ANY
    readings = english.readings(Lexicon("en").normalize(word).lower())
    own = {pos for lemma, pos in readings if lemma == name.lower()}
    kinds = {pos for _, pos in readings}
    if own and NOUN in kinds - own:
        kinds = kinds - {NOUN} | {_OTHER_NOUN}
    return frozenset(kinds or _ANY)


def _by_tag(tag: str, by_spelling: Kinds, word: str, language: str) -> Kinds:
    """Where the tagger's answer cannot be right, the doubt remains."""
    kind = BY_TAG.get(tag, _CLOSED)
    kind = _OTHER_NOUN if kind == NOUN and _OTHER_NOUN in by_spelling else kind
    if tag in _NO_ANSWER or kind not in {*by_spelling, _CLOSED}:
        return by_spelling
    is_participle = language == "en" and word.lower().endswith(("ed", "ing"))
    return frozenset({kind, VERB} & by_spelling if kind == ADJECTIVE and is_participle else {kind})


def _tags(occurrences: pa.Table, target: Target, analysis: Analysis) -> list[str]:
    """An example's own part of speech, or else that of its parse, or else the tagger's."""
    rows = analyse(occurrences, analysis).to_pylist()
    tags, untagged, tokenizer = [], {}, tokenizer_for(analysis.lexicon)
    for number, row in enumerate(rows):
        tags.append(row.get("pos") or "")
        if not tags[-1] and (analysis.tagger or row["analysis"].startswith(SUPPLIED)):
            parse = Parse.from_json(row["parse"])
            tags[-1] = parse.pos[parse.focus]
        elif not tags[-1]:
            before, after = row["tokens_before"].split(), row["tokens_after"].split()
            word = tokenizer.words(row["word"]) or ["_"]
            untagged[number] = sentence_excerpt(before, word, after, NEAR_TARGET)
    if untagged:
        pipeline_version(target.tagger, "leave out `pos`")
        parses = parser_for(target.tagger, analysis.lexicon).parse(list(untagged.values()))
        for number, parse in zip(untagged, parses, strict=True):
            tags[number] = parse.pos[parse.focus]
    return tags
