"""CoNLL-U: a document per `# newdoc`, or per sentence where there is none."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

import pyarrow as pa

from wsd.core.errors import CutShortError, InputError
from wsd.core.records import Annotation, Document, PassedOver, Record, Reject, Sentence
from wsd.readers.corpus.conllu_screen import plain_sentences
from wsd.readers.corpus.conllu_tokens import FIELDS, sentence_of, text_of, words_of
from wsd.readers.corpus.screening import Screen, stretches, untouched
from wsd.readers.files.decoding import (
    MAX_DOCUMENT_CHARS,
    TOO_LONG,
    decode_record,
    undecodable,
    unix_newlines,
    utf8_chunks,
)
from wsd.text.splitting import joined

_BLANK_LINE = re.compile(rb"\n[ \t]*\n")
_COMMENTS = re.compile(r"(?:#.*(?:\n|\Z))*")
_PIECE_BYTES = 1 << 20
_SEARCH_BACK_BYTES = 20_000


class _Paragraph(NamedTuple):
    """What stands between two blank lines."""

    newdoc: str | None  # the id of the document that it opens, which may be empty
    id: str
    text: str
    content: bytes  # empty if it has no token line
    problem: str | None


class _Stretch(NamedTuple):
    """Sound sentences in a row. None opens a document, or is one that has a target."""

    texts: pa.Array
    piece: bytes
    bounds: list[int]


@dataclass
class _OpenDocument:
    position: int
    id: str
    texts: list[str] = field(default_factory=list)  # per sentence
    blocks: list[bytes] = field(default_factory=list)
    length: int = 0
    problem: str | None = None

    def add(self, part: _Paragraph | _Stretch) -> None:
        if isinstance(part, _Stretch):
            texts = part.texts.to_pylist()
            blocks = [part.piece[start:end] for start, end in pairwise(part.bounds)]
        else:
            texts, blocks = ([part.text], [part.content]) if part.content else ([], [])
            self.problem = self.problem or part.problem
        self.length += sum(map(len, texts)) + len(texts)
        if self.length > MAX_DOCUMENT_CHARS:
            self.problem = self.problem or TOO_LONG
        if not self.problem:
            self.texts += texts
            self.blocks += blocks

    def finished(self) -> Document | Reject:
        if self.problem:
            return Reject(self.position, self.problem)
        starts = list(accumulate((len(text) + 1 for text in self.texts), initial=0))[:-1]

        def sentence(number: int) -> Sentence:
            _, lines = _comments_and_lines(self.blocks[number].decode())
            return sentence_of(lines, self.texts[number], starts[number])

        annotation = Annotation(
            "ud", starts, sentence, lambda at: words_of(self.blocks[at].decode())
        )
        text = " ".join(self.texts)
        doc_id, own_ids = (self.id, (self.id,)) if self.id else (str(self.position), ())
        return Document(self.position, doc_id, text, (), annotation, own_ids)


def conllu_documents(
    chunks: Iterable[bytes], encoding: str, screen: Screen | None
) -> Iterator[Record]:
    position = 0
    document: _OpenDocument | None = None  # only one with `# newdoc` stays open
    for part in _parts(chunks, encoding, screen):
        if document and (isinstance(part, _Stretch) or part.newdoc is None):
            document.add(part)
        elif isinstance(part, _Stretch):
            yield PassedOver(len(part.texts))
            position += len(part.texts)
        else:
            if document:
                yield document.finished()
            document = _OpenDocument(position, part.id if part.newdoc is None else part.newdoc)
            document.add(part)
            position += 1
            if part.newdoc is None:
                yield document.finished()
                document = None
    if document:
        yield document.finished()


def _parts(
    chunks: Iterable[bytes], encoding: str, screen: Screen | None
) -> Iterator[_Paragraph | _Stretch]:
    has_documents = False
    for piece in _pieces(chunks, encoding):
        bounds, texts = plain_sentences(piece)
        passable = texts.is_valid().to_numpy(zero_copy_only=False)
        if not screen:
            passable[:] = False
        elif not has_documents:  # a longer document is searched whole anyway
            text, offsets = joined(texts.fill_null(""), "\n")
            passable &= untouched(text.to_pybytes(), offsets, screen)
        for start, end in stretches(passable):
            if end > start:
                yield _Stretch(texts[start:end], piece, bounds[start : end + 1])
            other = piece[bounds[end] : bounds[end + 1]] if end < len(texts) else b""
            for block in (_block(one, encoding) for one in _BLANK_LINE.split(other) if one):
                has_documents |= block.newdoc is not None
                if block.content or block.problem or block.newdoc is not None:
                    yield block


def _pieces(chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    """Runs of whole sentences."""
    held: list[bytes] = []
    size = 0
    for chunk in map(unix_newlines, utf8_chunks(chunks, encoding)):
        size += len(chunk)
        near_end = max(len(chunk) - _SEARCH_BACK_BYTES, 0)
        if size >= _PIECE_BYTES and (blank := _BLANK_LINE.search(chunk, near_end)):
            yield b"".join([*held, chunk[: blank.start()], b"\n\n"])
            held, size = [chunk[blank.end() :]], 0
        elif size > MAX_DOCUMENT_CHARS:
            raise InputError("no blank line ends the sentence. Is the file really CoNLL-U?")
        else:
            held.append(chunk)
    rest = b"".join(held)
    _check_ending(_BLANK_LINE.split(rest.rpartition(b"\n\n")[2])[-1])
    yield rest + b"\n\n"


def _check_ending(last_block: bytes) -> None:
    """A whole file ends with a blank line, or at least with a whole token line."""
    last_line = last_block.strip().rpartition(b"\n")[2]
    opens_sentence = b"sent_id" in last_block or b"text" in last_block
    is_remark = last_line.startswith(b"#") and not opens_sentence
    if last_line and last_line.count(b"\t") < FIELDS - 1 and not is_remark:
        raise CutShortError(
            "the file is truncated, or is not CoNLL-U: its last line is not a whole token "
            "line. Copy the file again, or remove its last sentence."
        )


def _comments_and_lines(block: str) -> tuple[str, str]:
    block = block.strip("\n")
    comments = match[0] if (match := _COMMENTS.match(block)) else ""
    lines = block[len(comments) :].lstrip().rstrip(" \n")
    # A tab at the very end is a stray one, unless the last field is empty.
    return comments, lines if _has_all_fields(lines) else lines.rstrip()


def _has_all_fields(lines: str) -> bool:
    return lines.count("\t") == (FIELDS - 1) * (lines.count("\n") + 1)


def _block(content: bytes, encoding: str) -> _Paragraph:
    decoded = decode_record(content)
    problem = undecodable(encoding) if decoded is None else None
    comments, lines = _comments_and_lines(decoded or content.decode(errors="replace"))
    remarks = {}
    for comment in comments.split("\n"):
        key, _, value = comment[1:].partition("=")
        remarks[key.strip()] = value.strip()
    if lines and not _has_all_fields(lines):
        line = next(line for line in lines.split("\n") if line.count("\t") != FIELDS - 1)
        # A comment is not quoted, since it may hold an id.
        culprit = "a comment among the tokens" if "#" in line[:2] else f"the line {line[:40]!r}"
        problem = problem or f"{culprit} does not have {FIELDS} tab-separated fields"
    text = remarks.get("text") or ("" if problem else text_of(lines))
    newdoc = remarks.get("newdoc id", remarks.get("newdoc"))
    return _Paragraph(newdoc, remarks.get("sent_id", ""), text, content if lines else b"", problem)
