"""The features for learning from examples: positions crossed with token types (Yarowsky 2000)."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa

from wsd.features import names
from wsd.features import syntax as syntax
from wsd.features.context import content_lemmas
from wsd.features.matrix import VALUE_STEPS, Features, fixed_point, row_numbers
from wsd.features.word_classes import clusters_of
from wsd.text.lexicon import Lexicon, normalize
from wsd.text.parser import Parse

PART_OF_SPEECH = 'part of speech "{}"'
GIVEN_AS = 'given as "{}"'
INFLECTION = 'inflected "{}"'
ROLE = 'in the role "{}"'
IDIOM = 'in the idiom "{}"'
NEXT_BEFORE, NEXT_AFTER = "next content word before is {}", "next content word after is {}"
WORD, LEMMA, TAG = '"{}"', 'lemma "{}"', 'tag "{}"'
ANY_WORD = "a word"
SHAPES = "a number", "a word in capitals", "a capitalized word"  # the paper's questions
OWN_SHAPES = "is {}", "is {} at the start of a sentence"
WITH_NEXT, WITH_LAST = 'inflected and followed as "{}"', 'preceded and inflected as "{}"'
TAG_PAIRS = 'tags "{}" just before', 'tags "{}" just after', 'between tags "{}"'
DEPENDENT_ROLE = 'has a dependent in the role "{}"'
CLASS_NEARBY = "{} nearby"

OFFSETS = {-1: "{} just before", 1: "{} just after", -2: "{} two before", 2: "{} two after"}
_REACH = 8  # in tokens, for idioms, listed classes and the next content word
_TOPIC_LENGTH = 2


class Neighbourhood:
    """The tokens next to one occurrence."""

    def __init__(self, before: str, word: str, after: str, lexicon: Lexicon) -> None:
        self.word = normalize(word)
        self.before = before.rsplit(" ", _REACH)[: -_REACH - 1 : -1] if before else []
        self.after = after.split(" ", _REACH)[:_REACH] if after else []
        self.lexicon = lexicon

    def at(self, offset: int) -> str:
        side = self.before if offset < 0 else self.after
        return side[abs(offset) - 1] if abs(offset) <= len(side) else names.EDGE

    def lemmas(self) -> list[set[str]]:
        words = [*reversed(self.before), *self.word.split(), *self.after]
        return list(map(self.lexicon.lemmas, words))


def windows(occurrences: pa.Table, lexicon: Lexicon) -> Iterator[Neighbourhood]:
    columns = (occurrences[name].to_pylist() for name in ("tokens_before", "word", "tokens_after"))
    for before, word, after in zip(*columns, strict=True):
        yield Neighbourhood(before, word, after, lexicon)


def rich_features(
    window: Neighbourhood,
    parse: Parse | None,
    hint: str | None,
    classes: Mapping[str, Sequence[str]],
    idioms: Sequence[str],
) -> dict[str, float]:
    """What `context_features` leaves out. `classes` are the user's, by word."""
    found = [*_own_form(window), *_neighbours(window, classes)]
    if parse:
        found += _tags(parse, hint)
        found += _related_words(parse, window.lexicon, classes)
    if hint:
        found += [GIVEN_AS.format(hint), PART_OF_SPEECH.format(hint)]
    if idioms or classes:
        lemmas = window.lemmas()
        found += [IDIOM.format(one) for one in idioms if _has_idiom(lemmas, one, window.lexicon)]
        found += [
            CLASS_NEARBY.format(name)
            for lemma in sorted(set().union(*lemmas))
            for name in classes.get(lemma, ())
        ]
    return dict.fromkeys(found, 1)


def with_even_topic(context: Features) -> Features:
    """Scale the words nearby, so that a long window says no more than a short one."""
    values = context.values.copy()
    is_nearby = names.nearby_words(context.names).is_valid().to_numpy(zero_copy_only=False)
    at = is_nearby[values.indices]
    rows, nearby = row_numbers(values)[at], values.data[at]
    lengths = np.sqrt(np.bincount(rows, nearby**2) + 1)
    values.data[at] = fixed_point(_TOPIC_LENGTH * nearby / lengths[rows], VALUE_STEPS)
    return Features(values, context.names)


def _own_form(window: Neighbourhood) -> Iterator[str]:
    yield INFLECTION.format(window.word.lower())
    if shape := _shape(window.word):
        starts_sentence = window.at(-1) in (names.EDGE, ".", "!", "?", '"', "`")
        yield OWN_SHAPES[starts_sentence].format(shape)


def _neighbours(window: Neighbourhood, classes: Mapping[str, Sequence[str]]) -> Iterator[str]:
    for offset, position in OFFSETS.items():
        yield from _described(position, window.at(offset), window.lexicon, classes)
    for position, side in ((NEXT_BEFORE, window.before), (NEXT_AFTER, window.after)):
        lemmas = content_lemmas(side, window.lexicon)
        if word := next((word for word, lemma in zip(side, lemmas, strict=True) if lemma), None):
            yield from _described(position, word, window.lexicon, classes)
    far_left, left, right, far_right = (window.at(offset).lower() for offset in (-2, -1, 1, 2))
    yield names.JUST_BEFORE.format(f"{window.at(-3).lower()} {far_left} {left}")
    yield names.JUST_AFTER.format(f"{right} {far_right} {window.at(3).lower()}")
    yield WITH_NEXT.format(f"{window.word.lower()} {right}")
    yield WITH_LAST.format(f"{left} {window.word.lower()}")


def _tags(parse: Parse, hint: str | None) -> Iterator[str]:
    def tag(offset: int) -> str:
        at = parse.focus + offset
        return (parse.tags[at] or parse.pos[at]) if 0 <= at < len(parse.tags) else names.EDGE

    if not hint:
        yield PART_OF_SPEECH.format(part_of_speech(parse))
    yield ROLE.format(parse.deps[parse.focus])
    for offset, position in OFFSETS.items():
        yield position.format(TAG.format(tag(offset)))
    pairs = f"{tag(-2)} {tag(-1)}", f"{tag(1)} {tag(2)}", f'{tag(-1)}" and "{tag(1)}'
    yield from map(str.format, TAG_PAIRS, pairs)
    for child, head in enumerate(parse.heads):
        if head == parse.focus != child:
            yield DEPENDENT_ROLE.format(parse.deps[child])


def part_of_speech(parse: Parse) -> str:
    """The target's, as a dictionary would give it."""
    pos = parse.pos[parse.focus]
    if parse.deps[parse.focus] == "amod":
        return "ADJ"
    return {"PROPN": "NOUN", "AUX": "VERB"}.get(pos, pos)


def _related_words(
    parse: Parse, lexicon: Lexicon, classes: Mapping[str, Sequence[str]]
) -> Iterator[str]:
    for position, token in syntax.relations(parse):
        word = parse.words[token]
        yield position.format(ANY_WORD)
        yield position.format(WORD.format(word.lower()))
        yield position.format(TAG.format(parse.tags[token] or parse.pos[token]))
        yield from _described(position, word, lexicon, classes)


def _described(
    position: str, word: str, lexicon: Lexicon, classes: Mapping[str, Sequence[str]]
) -> Sequence[str]:
    features = _lemma_class_and_shape(position, word, lexicon)
    if classes:
        listed = classes.get(word.lower()) or classes.get(lexicon.lemma(word), ())
        return [*features, *map(position.format, listed)]
    return features


@lru_cache(maxsize=200_000)
def _lemma_class_and_shape(position: str, word: str, lexicon: Lexicon) -> tuple[str, ...]:
    types = [LEMMA.format(lexicon.lemma(word)), *clusters_of(word, lexicon.language), _shape(word)]
    return tuple(position.format(type) for type in types if type)


def _shape(word: str) -> str | None:
    number, capitals, capitalized = SHAPES
    if word[:1].isupper():
        return capitals if word.isupper() and word[1:] else capitalized
    return number if word[:1].isdigit() else None


def _has_idiom(lemmas: Sequence[set[str]], idiom: str, lexicon: Lexicon) -> bool:
    """Its words come in order, close together: "kept all his promises" is "keep promise"."""
    first, *rest = (lexicon.lemma(word) for word in idiom.split())
    ends = [i for i, own in enumerate(lemmas) if first in own]
    for word in rest:
        ends = [i for i, own in enumerate(lemmas) if word in own and _follows(i, ends)]
    return bool(ends)


def _follows(index: int, ends: Sequence[int]) -> bool:
    return any(0 < index - end <= 3 for end in ends)
