"""Eker's word/TAG/lemma format, with Penn tags: a document per line."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise, repeat
from operator import add

import numpy as np
import pyarrow.compute as pc

from wsd.core.records import Annotation, Document, PassedOver, Record, Reject, Sentence
from wsd.readers.corpus.plain_text import line_record
from wsd.readers.corpus.screening import Screen, is_decodable, stretches, untouched
from wsd.readers.files.decoding import MAX_DOCUMENT_CHARS, unix_newlines, utf8_chunks
from wsd.readers.parts_of_speech import PENN_TO_UNIVERSAL
from wsd.text.splitting import split_after

_PENN_TAGS = frozenset(PENN_TO_UNIVERSAL)
_MAX_SLASHES = 200
_PLAIN_TOKEN = f"[^/ ]+/({'|'.join(map(re.escape, sorted(_PENN_TAGS)))})/[^/ ]*"
_PLAIN_LINE = f"^{_PLAIN_TOKEN}( {_PLAIN_TOKEN})*$"


def tagged_documents(
    chunks: Iterable[bytes], encoding: str, screen: Screen | None
) -> Iterator[Record]:
    first = 0
    for chunk in filter(None, map(unix_newlines, utf8_chunks(chunks, encoding))):
        chunk = chunk if chunk.endswith(b"\n") else chunk + b"\n"
        lines, offsets = split_after(chunk, "\n")
        passable = np.zeros(len(lines), bool)
        if screen and len(chunk) <= MAX_DOCUMENT_CHARS and is_decodable(chunk):
            passable = untouched(chunk, offsets, screen)
            plain = pc.match_substring_regex(lines.filter(passable).view("binary"), _PLAIN_LINE)
            passable[passable] = plain.to_numpy(zero_copy_only=False)
        for start, end in stretches(passable):
            if end > start:
                yield PassedOver(end - start)
            if end < len(lines) and not (line := chunk[offsets[end] : offsets[end + 1]]).isspace():
                yield _document(line_record(first + end, line, "utf-8"))
        first += len(lines)


def _document(line: Document | Reject) -> Document | Reject:
    if isinstance(line, Reject):
        return line
    try:
        fields = _fields(line.text)
    except ValueError as error:
        return Reject(line.position, str(error))
    words = fields[::3]
    annotation = _annotation(words, fields[1::3], fields[2::3])
    return Document(line.position, line.doc_id, " ".join(words), (), annotation)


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


def _annotation(words: list[str], tags: list[str], lemmas: list[str]) -> Annotation:
    bounds = [0, *_sentence_breaks(tags), len(words)]
    lengths = (len(" ".join(words[a:b])) + 1 for a, b in pairwise(bounds[:-1]))
    offsets = list(accumulate(lengths, initial=0))

    def sentence(number: int) -> Sentence:
        own = slice(bounds[number], bounds[number + 1])
        sizes = list(map(len, words[own]))
        starts = list(accumulate(map(add, sizes[:-1], repeat(1)), initial=offsets[number]))
        pos = list(map(PENN_TO_UNIVERSAL.get, tags[own], repeat("X")))
        spans = starts, list(map(add, starts, sizes))
        no_parse = [""] * len(sizes), range(len(sizes))
        return Sentence(*spans, words[own], lemmas[own], pos, tags[own], *no_parse)

    return Annotation("penn", offsets, sentence, lambda at: words[bounds[at] : bounds[at + 1]])


def _sentence_breaks(tags: list[str]) -> Iterator[int]:
    at = 0
    for _ in range(tags.count(".")):
        at = tags.index(".", at) + 1
        if at < len(tags) and PENN_TO_UNIVERSAL.get(tags[at]) != "PUNCT":
            yield at
