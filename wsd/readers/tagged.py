"""Eker's word/TAG/lemma format, with Penn tags: a document per line."""

from collections.abc import Iterable, Iterator

from wsd.readers.decoding import unix_newlines, utf8_chunks
from wsd.readers.lazy_sentences import LazySentences
from wsd.readers.parts_of_speech import PENN_TO_UNIVERSAL
from wsd.readers.plain_text import line_documents
from wsd.records import Annotation, Document, Reject, Token

_PENN_TAGS = frozenset(PENN_TO_UNIVERSAL)
_MAX_SLASHES = 200


def tagged_documents(chunks: Iterable[bytes], encoding: str) -> Iterator[Document | Reject]:
    unix_chunks = map(unix_newlines, utf8_chunks(chunks, encoding))
    for line in line_documents(unix_chunks, "utf-8"):
        if isinstance(line, Reject):
            yield line
            continue
        try:
            fields = _fields(line.text)
        except ValueError as error:
            yield Reject(line.position, str(error))
            continue
        annotation = Annotation("penn", LazySentences(_sentences, fields))
        yield Document(line.position, line.doc_id, " ".join(fields[::3]), (), annotation)


def _fields(line: str) -> list[str]:
    """Word, tag, lemma, word, tag, lemma..."""
    fields = line.replace(" ", "/").split("/")
    if len(fields) == 3 * (line.count(" ") + 1) and _PENN_TAGS.issuperset(fields[1::3]):
        return fields
    return [field for token in line.split() for field in _split_token(token)]


def _split_token(token: str) -> list[str]:
    parts = token.split("/")
    if len(parts) == 3 and parts[0] and parts[1]:
        return parts
    if len(parts) <= _MAX_SLASHES:
        # A word with slashes has them in its lemma too, so the tag is near the middle: 1/2/CD/1/2.
        for at in sorted(range(1, len(parts) - 1), key=lambda at: abs(2 * at + 1 - len(parts))):
            if parts[at] in _PENN_TAGS and (word := "/".join(parts[:at])):
                return [word, parts[at], "/".join(parts[at + 1 :])]
    raise ValueError(f"{token[:40]!r} is not word/TAG/lemma")


def _sentences(fields: list[str]) -> list[list[Token]]:
    sentences: list[list[Token]] = [[]]
    start = 0
    for word, tag, lemma in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        pos = PENN_TO_UNIVERSAL.get(tag, "X")
        if sentences[-1] and sentences[-1][-1].tag == "." and pos != "PUNCT":
            sentences.append([])
        sentence = sentences[-1]
        sentence.append(Token(start, start + len(word), word, lemma, pos, tag, "", len(sentence)))
        start += len(word) + 1
    return sentences
