"""Pseudowords: several words made into one, so that a corpus supplies its own sense labels."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wsd.core.errors import InputError
from wsd.core.records import Document
from wsd.text.finder import Finder, Hit
from wsd.text.occurrences import OccurrenceRow, document_numbers, document_rows, with_columns

# It takes the place of every form of every word, so neither number nor case gives one away.
# The tagger reads it as a noun, and it is too rare to be anyone's seed.
MASK = "thingamajig"
SIZES = {"training": 2000, "validation": 500, "held_out": 500, "test": 500}
_ARTICLE = re.compile(r"(?<!\w)([Aa])[Nn](?=[\s\"'“‘(\[]+$)")
_ARTICLE_REACH = 12
_MIN_PER_WORD = 14


class Splits(NamedTuple):
    """Occurrences, with the word that each one was in `senses`."""

    training: pa.Table
    validation: pa.Table
    held_out: pa.Table
    test: pa.Table


def masked_rows(
    source: str, document: Document, finder: Finder, carry: Sequence[str]
) -> list[OccurrenceRow]:
    """The document's occurrences after masking. Their `target` is the word that was there."""
    text, parts, hits = document.text, [], []
    done = length = 0
    for start, end, word, *_ in sorted(finder.find(text), key=lambda hit: (hit[0], -hit[1])):
        if start < done:
            continue
        near = max(done, start - _ARTICLE_REACH)
        parts += [text[done:near] + _ARTICLE.sub(r"\1", text[near:start]), MASK]
        length += len(parts[-2]) + len(MASK)
        hits.append(Hit(length - len(MASK), length, word))
        done = end
    if not hits:
        return []
    masked = Document(document.position, document.doc_id, "".join(parts) + text[done:])
    return document_rows(source, masked, hits)


def split_by_document(
    occurrences: pa.Table, words: Sequence[str], shares: Sequence[float] = ()
) -> Splits:
    """Sets in the thesis's proportions. No document is in two of them.

    `shares` are the first words' percentages of each set. The other words share the rest evenly.
    Documents are taken in the order of their text's hash, which is as good as random.
    """
    occurrences = occurrences.sort_by([("text_hash", "ascending"), ("start_char", "ascending")])
    senses = np.array([words.index(word) for word in occurrences["target"].to_pylist()], int)
    totals = np.bincount(senses, minlength=len(words))
    if totals.min() < _MIN_PER_WORD:
        raise InputError(
            f'"{words[int(totals.argmin())]}" occurs {totals.min()} times in the corpus, and a '
            f"pseudoword needs at least {_MIN_PER_WORD} of each word. Choose a commoner one."
        )
    name = pa.repeat("_".join(words), len(occurrences))
    table = with_columns(occurrences, {"target": name})
    table = table.append_column("senses", pa.array([[words[sense]] for sense in senses.tolist()]))

    sizes = np.array(list(SIZES.values()))
    parts = _parts(shares, len(words))
    # Even sets have the thesis's size. Uneven ones are as large as can be, for their rarest word.
    per_word = (totals / parts).min() if shares else min(totals.min(), sizes.sum() // len(words))
    if per_word * parts.min() < _MIN_PER_WORD:
        raise InputError(
            f'At these shares "{words[int(parts.argmin())]}" would have fewer than {_MIN_PER_WORD} '
            f'occurrences. Raise its share, or replace "{words[int((totals / parts).argmin())]}" '
            "with a commoner word."
        )
    room = (np.outer(sizes * per_word, parts) // sizes.sum()).astype(int)
    chosen = _fill(document_numbers(table), senses, room)
    return Splits(*(table.take(_balanced(rows, senses, parts)) for rows in chosen))


def _parts(shares: Sequence[float], words: int) -> np.ndarray:
    """Each word's size, against the largest."""
    rest = (100 - sum(shares)) / max(words - len(shares), 1)
    parts = np.array([*shares, *[rest] * (words - len(shares))])
    return parts / parts.max()


def _fill(documents: np.ndarray, senses: np.ndarray, room: np.ndarray) -> list[list[int]]:
    """Give each document to the set that has most room for its occurrences, for its size."""
    sizes = room.copy()
    chosen: list[list[int]] = [[] for _ in room]
    # The scarcest word's documents go first, while every set can still take them.
    totals = np.bincount(senses)
    groups = np.split(np.arange(len(senses)), np.flatnonzero(np.diff(documents)) + 1)
    for rows in sorted(groups, key=lambda rows: totals[senses[rows]].min()):
        counts = np.bincount(senses[rows], minlength=room.shape[1])
        scarcest = senses[rows][totals[senses[rows]].argmin()]
        fits = np.minimum(room, counts)[:, scarcest] / counts[scarcest]
        best = int(np.argmax(fits + room[:, scarcest] / np.maximum(sizes[:, scarcest], 1)))
        for row in rows:
            if room[best, senses[row]]:
                room[best, senses[row]] -= 1
                chosen[best].append(int(row))
    return chosen


def _balanced(rows: list[int], senses: np.ndarray, parts: np.ndarray) -> np.ndarray:
    taken = np.array(rows, int)
    sizes = np.rint((np.bincount(senses[taken], minlength=len(parts)) / parts).min() * parts)
    if not sizes.all():
        raise InputError("These words are in too few documents to fill four separate sets.")
    return np.sort(
        np.concatenate(
            [taken[senses[taken] == word][: int(size)] for word, size in enumerate(sizes)]
        )
    )
