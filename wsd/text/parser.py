"""Tag and parse the sentence around each occurrence."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import orjson

from wsd.text.lexicon import Lexicon

_SENTENCE_ENDS = frozenset(".!?。！？")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|(?<=[.!?:\"”)])[ \t]*\r?\n")
# The rule-based components cost as much as the network. We look lemmas up, and run the
# attribute ruler once per tag.
_UNUSED = ["ner", "lemmatizer", "senter", "entity_ruler", "textcat"]
_MAX_STRINGS = 500_000
_BATCH_SIZE = 128


class Parse(NamedTuple):
    """A sentence, or the part of it near the target."""

    focus: int  # the index of the target's token
    words: Sequence[str]
    lemmas: Sequence[str]
    pos: Sequence[str]
    tags: Sequence[str]
    deps: Sequence[str]
    heads: Sequence[int]  # a root points to itself

    def to_json(self) -> str:
        return orjson.dumps(tuple(self)).decode()

    @classmethod
    def from_json(cls, text: str) -> "Parse":
        return cls(*orjson.loads(text))


class Excerpt(NamedTuple):
    """The tokens to parse."""

    words: tuple[str, ...]
    first: int  # the target's first token
    last: int


def sentence_excerpt(before: list[str], target: list[str], after: list[str], reach: int) -> Excerpt:
    """Cut the tokens to the target's sentence, and to `reach` tokens on each side."""
    before, after = before[-reach:], after[:reach]
    start = next((i + 1 for i in reversed(range(len(before))) if before[i] in _SENTENCE_ENDS), 0)
    end = next((i + 1 for i, word in enumerate(after) if word in _SENTENCE_ENDS), len(after))
    first = len(before) - start
    return Excerpt((*before[start:], *target, *after[:end]), first, first + len(target) - 1)


def own_paragraph(before: str, after: str) -> tuple[str, str]:
    """Headings end in no full stop, so only the raw text shows where they end."""
    return _PARAGRAPH_BREAK.split(before)[-1], _PARAGRAPH_BREAK.split(after, 1)[0]


def head_of_span(heads: Sequence[int], first: int, last: int) -> int:
    span = range(last, first - 1, -1)
    return next((i for i in span if heads[i] == i or heads[i] not in span), last)


class Parser:
    def __init__(self, pipeline: str, lexicon: Lexicon) -> None:
        self._pipeline, self._lexicon = pipeline, lexicon
        self._names = cache(self._look_up)
        self._load()

    def _load(self) -> None:
        import spacy
        from thinc.api import NumpyOps

        self._nlp = spacy.load(self._pipeline, exclude=_UNUSED)
        self._ruler = None
        if "attribute_ruler" in self._nlp.pipe_names:
            self._ruler = self._nlp.remove_pipe("attribute_ruler")[1]
        # NumPy's matrix products are several times faster than those of spaCy's default.
        ops = NumpyOps(use_blis=False)
        for _, component in self._nlp.pipeline:
            for layer in component.model.walk() if hasattr(component, "model") else ():
                layer.ops = ops

    def parse(self, excerpts: Sequence[Excerpt]) -> list[Parse]:
        from spacy.tokens import Doc

        if len(self._nlp.vocab.strings) > _MAX_STRINGS:
            self._load()  # spaCy's vocabulary only grows
        distinct = dict.fromkeys(excerpt.words for excerpt in excerpts)
        docs = (Doc(self._nlp.vocab, words=list(words)) for words in distinct)
        parsed = self._nlp.pipe(docs, batch_size=_BATCH_SIZE)
        columns = {
            words: self._columns(words, doc) for words, doc in zip(distinct, parsed, strict=True)
        }
        return [
            Parse(head_of_span(columns[words][-1], first, last), words, *columns[words])
            for words, first, last in excerpts
        ]

    def _columns(self, words: Sequence[str], doc: Any) -> tuple[Sequence[Any], ...]:
        numbers = doc.to_array(["POS", "TAG", "DEP", "HEAD"])
        named = [self._names(*token) for token in numbers[:, :3].tolist()]
        heads = numbers[:, 3].astype(np.int64) + np.arange(len(words))  # they come as offsets
        lemmas = list(map(self._lexicon.lemma, words))
        return lemmas, *zip(*named, strict=True), heads.tolist()

    def _look_up(self, *numbers: int) -> tuple[str, str, str]:
        """A token's part of speech, tag and dependency, by name."""
        from spacy.tokens import Doc

        pos, tag, dep = (self._nlp.vocab.strings[number] for number in numbers)
        if self._ruler and not pos:
            doc = Doc(self._nlp.vocab, words=["word"], tags=[tag], deps=[dep], heads=[0])
            pos = self._ruler(doc)[0].pos_
        return pos, tag, dep


@cache
def parser_for(pipeline: str, lexicon: Lexicon) -> Parser:
    """The one copy of a pipeline in this process."""
    return Parser(pipeline, lexicon)
