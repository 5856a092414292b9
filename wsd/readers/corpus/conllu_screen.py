"""Finding the sentences of CoNLL-U that need no parser, without a step of Python for each."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd.readers.corpus.conllu_tokens import FIELDS
from wsd.readers.corpus.screening import is_decodable
from wsd.text.splitting import split_after

_TEXT = "# text = "
_FOR_THE_PARSER = r"^#\W*(newdoc|text\b)"  # the other comments that mean something


def plain_sentences(piece: bytes) -> tuple[list[int], pa.Array]:
    """The offsets of the piece's blocks, which each end in a blank line, and their texts.

    A text is null unless its block is comments, one of them the text, and then sound token lines.
    """
    if not is_decodable(piece):
        return [0, len(piece)], pa.nulls(1, pa.string())
    data = np.frombuffer(piece, np.uint8)
    lines, offsets = split_after(piece, "\n")
    first_bytes = data.take(offsets[:-1])
    is_blank, is_comment = first_bytes == ord("\n"), first_bytes == ord("#")
    is_token = (first_bytes >= ord("0")) & (first_bytes <= ord("9"))
    follows_token = np.concatenate([[False], is_token[:-1]])
    is_in_place = is_token | (is_comment & ~follows_token) | (is_blank & follows_token)
    # As in the parser, tabs are counted over each run of token lines.
    edges = np.flatnonzero(is_token != follows_token)
    tabs = np.add.reduceat(data == ord("\t"), offsets[edges], dtype=np.int32)[::2]
    is_in_place[edges[::2]] = tabs == (FIELDS - 1) * (edges[1::2] - edges[::2])

    first_lines = np.concatenate([[0], np.flatnonzero(is_blank) + 1])
    plain = np.logical_and.reduceat(is_in_place, first_lines[:-1])
    numbers = np.flatnonzero(is_comment)
    blocks = np.searchsorted(first_lines, numbers, "right") - 1
    return offsets[first_lines].tolist(), _texts(lines.take(numbers), blocks, plain)


def _texts(comments: pa.Array, blocks: np.ndarray, plain: np.ndarray) -> pa.Array:
    """`blocks` has each comment's block, and `plain` whether each block's lines are in place."""
    is_text = _flags(pc.starts_with(comments, _TEXT))
    unusual = _flags(pc.match_substring_regex(comments.filter(~is_text), _FOR_THE_PARSER))
    plain = plain & (np.bincount(blocks[is_text], minlength=len(plain)) == 1)
    plain[blocks[~is_text][unusual]] = False

    chosen = comments.filter(is_text & plain[blocks])
    texts = pc.utf8_trim_whitespace(pc.binary_replace_slice(chosen, 0, len(_TEXT), ""))
    texts = texts.take(pa.array(plain.cumsum() - 1, mask=~plain))
    return pc.if_else(pc.equal(texts, ""), None, texts)


def _flags(array: pa.Array) -> np.ndarray:
    return array.to_numpy(zero_copy_only=False)
