"""The plain records that readers produce and the rest of the package consumes."""

from collections.abc import Sequence
from typing import NamedTuple


class Token(NamedTuple):
    """A tagged token. What the source does not supply is the empty string."""

    start_char: int
    end_char: int
    word: str
    lemma: str
    pos: str  # Universal part of speech
    tag: str  # fine tag, in the source's own scheme
    dep: str
    head: int  # index of the head within the sentence; a root, or no parse, points to itself


class Annotation(NamedTuple):
    """Tokens that came with the corpus."""

    scheme: str  # "ud" for CoNLL-U, "penn" for word/TAG/lemma
    sentences: Sequence[Sequence[Token]]


class Document(NamedTuple):
    position: int  # the record's place in its shard, from 0
    doc_id: str
    text: str
    carried: tuple[str | None, ...] = ()  # a value per carried column
    annotation: Annotation | None = None


class Reject(NamedTuple):
    position: int
    reason: str


class Example(NamedTuple):
    id: str
    target: str
    text: str
    start_char: int
    end_char: int
    senses: tuple[str, ...] = ()  # any one is right; empty when unlabelled
    pos: str | None = None  # Universal part of speech, as a hint
    where: str = ""  # file and row, for messages
