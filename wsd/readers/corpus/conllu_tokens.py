"""The token lines of one CoNLL-U sentence, and where their words are in its text."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from wsd.core.records import Sentence

FIELDS = 10
_ID, _FORM, _LEMMA, _UPOS, _XPOS, _FEATS, _HEAD, _DEPREL, _DEPS, _MISC = range(FIELDS)
_SEARCH_AHEAD = 50
_WORD_LINE = re.compile(r"\n\s*[0-9]+\t([^\t\n]*)")

_Columns = Sequence[Sequence[str]]
_Spans = tuple[list[int], list[int]]  # starts and ends


def text_of(lines: str) -> str:
    """For a sentence without `# text`."""
    columns = _columns(lines)
    if not _is_plain(columns[_ID]):
        columns = _taken(columns, [line for line, _ in _written_tokens(columns[_ID])])
    pairs = zip(columns[_FORM], columns[_MISC], strict=True)
    forms = [form if "SpaceAfter=No" in misc else form + " " for form, misc in pairs]
    return "".join(forms).removesuffix(" ")


def words_of(lines: str) -> list[str]:
    return _WORD_LINE.findall("\n" + lines)


def sentence_of(lines: str, text: str, offset: int) -> Sentence:
    """`offset` is where the sentence's text starts in the document."""
    columns = _columns(lines)
    if _is_plain(columns[_ID]):
        starts, ends = _place(columns[_FORM], text)
    else:
        columns, (starts, ends) = _place_words(columns, text)
    if offset:
        starts, ends = [offset + start for start in starts], [offset + end for end in ends]
    indexes = dict(zip(columns[_ID], range(len(starts)), strict=True))
    heads = list(map(indexes.get, columns[_HEAD], range(len(starts))))
    lemmas, pos, tags, deps = [_given(columns[at]) for at in (_LEMMA, _UPOS, _XPOS, _DEPREL)]
    return Sentence(starts, ends, columns[_FORM], lemmas, pos, tags, deps, heads)


def _columns(lines: str) -> _Columns:
    rows = [line.split("\t") for line in lines.split("\n") if line]
    return list(zip_longest(*rows, fillvalue="")) or [()] * FIELDS


def _is_plain(ids: Sequence[str]) -> bool:
    """Whether each line is one word, as it is written."""
    return "".join(ids).isdecimal()


def _taken(columns: _Columns, lines: Sequence[int]) -> _Columns:
    return [[column[line] for line in lines] for column in columns]


def _given(values: Sequence[str]) -> Sequence[str]:
    return ["" if value == "_" else value for value in values] if "_" in values else values


def _written_tokens(ids: Sequence[str]) -> Iterator[tuple[int, list[int]]]:
    """Each written token's line, and those of the words that it stands for: "del" has two."""
    # An empty node, such as 3.1, is not in the text.
    lines = (line for line, number in enumerate(ids) if "." not in number)
    for line in lines:
        _, is_range, last = ids[line].partition("-")
        words = [] if is_range else [line]
        for word in lines if is_range else ():
            words.append(word)
            if ids[word] == last:
                break
        yield line, words


def _place(forms: Sequence[str], text: str) -> _Spans:
    starts, ends = [], []
    end = missed = 0
    for form in forms:
        start = text.find(form, end, end + len(form) + _SEARCH_AHEAD)
        skipped = text[end:start]
        # A token that `# text` spells differently gets an empty span, and must not drag the rest
        # along by matching a later word.
        if start < 0 or (skipped != " " and len(skipped.split()) > missed):
            start, missed = end, missed + 1
        else:
            end, missed = start + len(form), 0
        starts.append(start)
        ends.append(end)
    return starts, ends


def _place_words(columns: _Columns, text: str) -> tuple[_Columns, _Spans]:
    """The words of a token divide its span if they spell it, and otherwise share it."""
    forms, tokens = columns[_FORM], list(_written_tokens(columns[_ID]))
    spans = _place([forms[line] for line, _ in tokens], text)
    starts, ends = [], []
    for (_, words), start, end in zip(tokens, *spans, strict=True):
        divides = "".join([forms[word] for word in words]) == text[start:end]
        for word in words:
            starts.append(start)
            start += len(forms[word]) if divides else 0
            ends.append(start if divides else end)
    return _taken(columns, [word for _, words in tokens for word in words]), (starts, ends)
