"""CoNLL-U: a document per `# newdoc`, or per sentence where there is none."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from wsd.errors import InputError
from wsd.readers.decoding import (
    MAX_DOCUMENT_CHARS,
    TOO_LONG,
    decode_record,
    undecodable,
    unix_newlines,
    utf8_chunks,
)
from wsd.readers.lazy_sentences import LazySentences
from wsd.records import Annotation, Document, Reject, Token

_FIELDS = 10
_ID, _FORM, _LEMMA, _UPOS, _XPOS, _FEATS, _HEAD, _DEPREL, _DEPS, _MISC = range(_FIELDS)
_BLANK_LINE = re.compile(rb"\n[ \t]*\n")
_COMMENTS = re.compile(r"(?:#.*(?:\n|\Z))*")
_SEARCH_AHEAD = 50


class _Sentence(NamedTuple):
    newdoc: str | None  # the id of the document that it opens, which may be empty
    id: str
    text: str
    lines: str  # the token lines, as written
    problem: str | None


def conllu_documents(chunks: Iterable[bytes], encoding: str) -> Iterator[Document | Reject]:
    position, inside_newdoc = -1, False

    def document_position(sentence: _Sentence) -> int:
        nonlocal position, inside_newdoc
        position += sentence.newdoc is not None or not inside_newdoc
        inside_newdoc |= sentence.newdoc is not None
        return position

    sentences = (_sentence(block, encoding) for block in _blocks(chunks, encoding))
    wanted = (s for s in sentences if s.lines or s.problem or s.newdoc is not None)
    for at, group in groupby(wanted, document_position):
        yield _document(at, group)


def _blocks(chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    rest = b""
    for chunk in utf8_chunks(chunks, encoding):
        *blocks, rest = _BLANK_LINE.split(rest + unix_newlines(chunk))
        yield from blocks
        if len(rest) > MAX_DOCUMENT_CHARS:
            raise InputError("no blank line ends the sentence. Is the file really CoNLL-U?")
    # A whole file ends with a blank line, or at least with a whole token line.
    if (last_line := rest.strip().rpartition(b"\n")[2]) and last_line.count(b"\t") < _FIELDS - 1:
        is_remark = last_line.startswith(b"#") and b"sent_id" not in rest and b"text" not in rest
        if not is_remark:
            raise InputError(
                "the file is truncated, or is not CoNLL-U: its last line is not a whole token "
                "line. Copy the file again, or remove its last sentence."
            )
    yield rest


def _sentence(block: bytes, encoding: str) -> _Sentence:
    content = decode_record(block)
    problem = undecodable(encoding) if content is None else None
    content = (content or block.decode(errors="replace")).strip("\n")
    comments = match[0] if (match := _COMMENTS.match(content)) else ""
    lines = content[len(comments) :].strip()
    remarks = {}
    for comment in comments.split("\n"):
        key, _, value = comment[1:].partition("=")
        remarks[key.strip()] = value.strip()
    if lines and lines.count("\t") != (_FIELDS - 1) * (lines.count("\n") + 1):
        line = next(line for line in lines.split("\n") if line.count("\t") != _FIELDS - 1)
        problem = problem or f"the line {line[:40]!r} does not have {_FIELDS} tab-separated fields"
    text = remarks.get("text") or ("" if problem else _text_from_tokens(lines))
    newdoc = remarks.get("newdoc id", remarks.get("newdoc"))
    return _Sentence(newdoc, remarks.get("sent_id", ""), text, lines, problem)


def _document(position: int, group: Iterable[_Sentence]) -> Document | Reject:
    sentences: list[_Sentence] = []
    doc_id, length = None, 0
    for sentence in group:
        if doc_id is None:
            doc_id = sentence.id if sentence.newdoc is None else sentence.newdoc
        length += len(sentence.text) + 1
        if sentence.problem or length > MAX_DOCUMENT_CHARS:
            return Reject(position, sentence.problem or TOO_LONG)
        if sentence.lines:
            sentences.append(sentence)
    text = " ".join([sentence.text for sentence in sentences])
    annotation = Annotation("ud", LazySentences(_all_tokens, sentences))
    return Document(position, doc_id or str(position), text, (), annotation)


def _written_tokens(lines: str) -> list[tuple[list[str], list[list[str]]]]:
    """Each token as it is written, with the words that it stands for: "del" with "de" and "el"."""
    tokens: list[tuple[list[str], list[list[str]]]] = []
    range_end = None
    for line in filter(None, lines.split("\n")):
        fields = line.split("\t")
        fields += [""] * (_FIELDS - len(fields))
        if "." in fields[_ID]:  # an empty node, which is not in the text
            continue
        if "-" in fields[_ID]:
            range_end = fields[_ID].partition("-")[2]
            tokens.append((fields, []))
        elif range_end is None:
            tokens.append((fields, [fields]))
        else:
            tokens[-1][1].append(fields)
            range_end = None if fields[_ID] == range_end else range_end
    return tokens


def _text_from_tokens(lines: str) -> str:
    return "".join(
        token[_FORM] + ("" if "SpaceAfter=No" in token[_MISC] else " ")
        for token, _ in _written_tokens(lines)
    ).removesuffix(" ")


def _all_tokens(sentences: list[_Sentence]) -> list[list[Token]]:
    tokens, offset = [], 0
    for sentence in sentences:
        tokens.append(_tokens(sentence, offset))
        offset += len(sentence.text) + 1
    return tokens


def _tokens(sentence: _Sentence, offset: int) -> list[Token]:
    placed = list(_place_words(sentence))
    indexes = {fields[_ID]: index for index, (fields, _, _) in enumerate(placed)}
    tokens = []
    for index, (fields, start, end) in enumerate(placed):
        word = fields[_FORM]
        lemma, pos, tag, dep = (
            "" if fields[at] == "_" else fields[at] for at in (_LEMMA, _UPOS, _XPOS, _DEPREL)
        )
        head = indexes.get(fields[_HEAD], index)
        tokens.append(Token(offset + start, offset + end, word, lemma, pos, tag, dep, head))
    return tokens


def _place_words(sentence: _Sentence) -> Iterator[tuple[list[str], int, int]]:
    end = missed = 0
    for token, words in _written_tokens(sentence.lines):
        form = token[_FORM]
        start = sentence.text.find(form, end, end + len(form) + _SEARCH_AHEAD)
        # A token that `# text` spells differently gets an empty span, and must not drag the rest
        # along by matching a later word.
        if start < 0 or len(sentence.text[end:start].split()) > missed:
            start, missed = end, missed + 1
        else:
            end, missed = start + len(form), 0
        if len(words) > 1 and "".join(word[_FORM] for word in words) == sentence.text[start:end]:
            for word in words:
                yield word, start, start + len(word[_FORM])
                start += len(word[_FORM])
        else:
            yield from ((word, start, end) for word in words)
