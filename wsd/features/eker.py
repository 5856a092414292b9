"""The twelve feature types of Eker (2007), over the content words of the target's sentence."""

from collections.abc import Sequence

import numpy as np

from wsd.features import names
from wsd.features.context import closeness
from wsd.text.lexicon import is_acronym
from wsd.text.parser import Parse

IN_SENTENCE = '{} "{}" in the sentence'
AT_LEFT = '{} "{}" to the left'
AT_RIGHT = '{} "{}" to the right'
_AROUND = '{}s "{}" to the left and "{}" to the right'

# The thesis lists Penn tags. Other schemes get the nearest universal parts of speech.
_CONTENT_TAGS = frozenset(
    "NN NNS NNP NNPS FW VB VBD VBN VBZ VBG VBP JJ CD JJR JJS RB RBR RBS".split()
)
_CONTENT_POS = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "NUM", "ADV"})
_OTHER_PENN_TAGS = frozenset({"WRB", "MD", "AFX"})
_CLOSENESS = closeness(np.arange(256)).tolist()


def eker_features(parse: Parse, phrases: Sequence[str] = ()) -> dict[str, float]:
    """A word's value falls with its distance, which only the nearest-seed division looks at."""
    content = [i for i in range(len(parse.words)) if i != parse.focus and _is_content(parse, i)]
    lower = [word.lower() for word in parse.words]
    features: dict[str, float] = {}
    for kind, tokens in (("word", lower), ("lemma", parse.lemmas)):
        left = [tokens[i] for i in reversed(content) if i < parse.focus]
        right = [tokens[i] for i in content if i > parse.focus]
        for side in (left, right):
            for distance, token in enumerate(side, 1):
                name = IN_SENTENCE.format(kind, token)
                features[name] = max(features.get(name, 0), _CLOSENESS[distance])
        if left:
            features[AT_LEFT.format(kind, left[0])] = 1
        if right:
            features[AT_RIGHT.format(kind, right[0])] = 1
        if len(left) > 1:
            features[AT_LEFT.format(kind + "s", f"{left[1]} {left[0]}")] = 1
        if len(right) > 1:
            features[AT_RIGHT.format(kind + "s", f"{right[0]} {right[1]}")] = 1
        if left and right:
            features[_AROUND.format(kind, left[0], right[0])] = 1
    if phrases:
        # An acronym is matched as it is written.
        written = [
            word if is_acronym(word) else lemma
            for word, lemma in zip(parse.words, parse.lemmas, strict=True)
        ]
        sentences = f" {' '.join(parse.lemmas)} \n {' '.join(written)} "
        found = [phrase for phrase in phrases if f" {phrase} " in sentences]
        features.update({names.NEARBY.format(phrase): 1 for phrase in found})
    return features


def _is_content(parse: Parse, index: int) -> bool:
    tag = parse.tags[index]
    return tag in _CONTENT_TAGS or (
        parse.pos[index] in _CONTENT_POS and tag not in _OTHER_PENN_TAGS
    )
