"""The plain records that readers produce and the rest of the package consumes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class File(NamedTuple):
    path: str  # fully qualified, and not percent-encoded
    size: int
    modified: int  # milliseconds
    inside: str  # the path below the folder that the user named; else the file's name


class Sentence(NamedTuple):
    """Tagged tokens, as a column each. What the source does not supply is the empty string."""

    starts: Sequence[int]  # in the document's text
    ends: Sequence[int]
    words: Sequence[str]
    lemmas: Sequence[str]
    pos: Sequence[str]  # Universal parts of speech
    tags: Sequence[str]  # fine tags, in the source's own scheme
    deps: Sequence[str]
    heads: Sequence[int]  # indexes within the sentence; a root, or no parse, points to itself


class Annotation(NamedTuple):
    """Tokens that came with the corpus. They are built on demand, since few are near a target."""

    scheme: str  # "ud" for CoNLL-U, "penn" for word/TAG/lemma
    starts: Sequence[int]  # of each sentence, in the document's text
    sentence: Callable[[int], Sentence]
    words: Callable[[int], Sequence[str]]  # of a sentence, and far quicker than all of it


class Document(NamedTuple):
    position: int  # the record's place in its shard, from 0
    doc_id: str
    text: str
    carried: tuple[str | None, ...] = ()  # a value per carried column
    annotation: Annotation | None = None
    # The record's ids in the id column and in former id columns; none made from its position.
    own_ids: tuple[str | None, ...] = ()


class Reject(NamedTuple):
    position: int
    reason: str  # it is stored, so it never holds the record's id
    doc_id: str | None = None  # only where the position cannot be looked up, as in a Delta table


class PassedOver(NamedTuple):
    """A count of sound documents that were not parsed, since they cannot hold a target."""

    documents: int


Record = Document | Reject | PassedOver


class Question(NamedTuple):
    """Which sense has this occurrence? `other` is always an answer, besides the `senses`."""

    target: str
    senses: tuple[str, ...]
    before: str
    word: str
    after: str
    start_char: int
    document: int  # the index of its text


class Label(NamedTuple):
    """`text[start_char:end_char]` is the word. The sense is None where the model abstains."""

    start_char: int
    end_char: int
    target: str
    word: str
    sense: str | None
    confidence: float | None
    rule: str | None
    model_version: int


class Example(NamedTuple):
    id: str
    target: str
    text: str
    start_char: int
    end_char: int
    senses: tuple[str, ...] = ()  # any one is right; empty when unlabelled
    pos: str | None = None  # Universal part of speech, as a hint
    where: str = ""  # file and row, for messages

    @property
    def word(self) -> str:
        return self.text[self.start_char : self.end_char]
