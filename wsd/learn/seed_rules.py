"""From what the user types (seeds, definitions, pinned and banned rules) to feature names."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wsd.core.config import Target
from wsd.features import eker as eker_features
from wsd.features import names
from wsd.features.acronyms import NUMBER_RULES
from wsd.features.context import content_lemmas
from wsd.features.extractor import EKER, FeatureSet
from wsd.model.decision_list import FIRST, DecisionList
from wsd.model.target_model import PINNED
from wsd.text.inflection import seed_forms
from wsd.text.lexicon import Lexicon, is_acronym
from wsd.text.tokenizer import tokenizer_for

_PIN_WEIGHT = 20.0
_WHOLE_RULE = re.compile(r'.*".+".*|tagged \S+')


class Seed(NamedTuple):
    typed: str
    sense: str
    rules: tuple[str, ...]  # it matches where any of these does
    words: str  # what it is about, for word vectors
    from_definition: bool = False


class SeedReader:
    """Reads one target's seeds, and collects the phrases that the extractor must watch for."""

    def __init__(self, target: Target, language: str, kind: str) -> None:
        self._target, self._lexicon, self._kind = target, Lexicon(language), kind
        self._phrases: set[str] = set()
        self.pins = [self._read(pin, sense.name) for sense in target.senses for pin in sense.pin]
        typed = [self._read(seed, sense.name) for sense in target.senses for seed in sense.seeds]
        self.seeds = typed + self.pins + self._definition_seeds()
        self.features = FeatureSet(kind, tuple(sorted(self._phrases)))
        self.banned = [rule for ban in target.ban for rule in self._read(ban, "").rules]

    def pinned_list(self, senses: tuple[str, ...]) -> dict[str, DecisionList]:
        """The pinned rules as a model's extra list, if there are any."""
        pinned = {rule: pin.sense for pin in self.pins for rule in pin.rules if pin.sense in senses}
        if not pinned:
            return {}
        weights = np.eye(len(senses))[[senses.index(sense) for sense in pinned.values()]]
        rules = pa.array(list(pinned), pa.string())
        return {PINNED: DecisionList(rules, weights * _PIN_WEIGHT, weights * 0, None, FIRST)}

    def _read(self, typed: str, sense: str) -> Seed:
        text = self._lexicon.normalize(typed).replace("“", '"').replace("”", '"')
        quoted = names.subject_of(text, names.NEARBY) or names.subject_of(text, '"{}"')
        is_about_numbers = self._target.acronym and text in NUMBER_RULES.to_pylist()
        if is_about_numbers or (quoted is None and _WHOLE_RULE.fullmatch(text)):
            return Seed(typed, sense, (text,), " ".join(re.findall('"(.+?)"', text)))
        before, mark, after = f" {quoted or text} ".partition(" _ ")
        left, right = self._words(before), self._words(after)
        rules = self._positional(left, right) if mark else self._nearby(left)
        return Seed(typed, sense, rules, " ".join(left + right).lower())

    def _words(self, text: str) -> list[str]:
        return tokenizer_for(self._lexicon).words(text)

    def _positional(self, left: list[str], right: list[str]) -> tuple[str, ...]:
        kept = set() if self._kind == EKER else set(filter(is_acronym, left + right))
        self._phrases |= kept
        left, right = (
            [word if word in kept else self._lexicon.lower(word) for word in side]
            for side in (left, right)
        )
        if self._kind == EKER:
            template, words = (
                (eker_features.AT_LEFT, left) if left else (eker_features.AT_RIGHT, right)
            )
            return (template.format("word" if len(words) == 1 else "words", " ".join(words)),)
        if left and right:
            return (names.BETWEEN.format(" ".join(left), " ".join(right)),)
        return ((names.JUST_BEFORE if left else names.JUST_AFTER).format(" ".join(left + right)),)

    def _nearby(self, words: list[str]) -> tuple[str, ...]:
        """A rule for the words' lemmas, and one for each other spelling of one of them."""
        spellings = list(map(self._spellings, words))
        usual = [own[0] for own in spellings]
        phrases = [usual] + [
            [*usual[:at], other, *usual[at + 1 :]]
            for at, own in enumerate(spellings)
            for other in own[1:]
        ]
        return tuple(rule for phrase in phrases for rule in self._rules(" ".join(phrase), usual))

    def _spellings(self, word: str) -> list[str]:
        """The word's lemma, and then each inflection that features know by another name."""
        if is_acronym(word):
            return [word, word + "s"] if self._lexicon.language == "en" else [word]
        lemma, forms = seed_forms(word, self._lexicon.language)
        is_english = self._lexicon.language == "en"  # where a capital can change the lemma
        written = {*forms, *map(str.capitalize, forms if is_english else ())}
        others = {self._lexicon.lower(one) for one in written if self._lexicon.lemma(one) != lemma}
        others |= {one.upper() for one in forms if "ß" in one}
        return [lemma, *sorted(others - {lemma})]

    def _rules(self, phrase: str, usual: list[str]) -> list[str]:
        is_word = " " not in phrase and phrase == self._lexicon.lower(phrase)
        if is_word and self._kind == EKER:
            return [eker_features.IN_SENTENCE.format(as_, phrase) for as_ in ("word", "lemma")]
        if not is_word or content_lemmas([phrase], self._lexicon) not in ([phrase], usual):
            self._phrases.add(phrase)
        return [names.NEARBY.format(phrase)]

    def _definition_seeds(self) -> list[Seed]:
        """The content words that only one sense's definition has."""

        def lemmas(text: str) -> set[str]:
            return set(content_lemmas(self._words(text), self._lexicon)) - {""}

        defined = {sense.name: lemmas(sense.definition) for sense in self._target.senses}
        own_name = lemmas(" ".join([self._target.name, *self._target.forms]))
        return [
            self._read(word, sense)._replace(from_definition=True)
            for sense, words in defined.items()
            for word in sorted(words - own_name)
            if sum(word in others for others in defined.values()) == 1
        ]
