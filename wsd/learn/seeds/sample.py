"""A bounded sample of a target's occurrences. It does not depend on how they are partitioned.

Every occurrence draws a lot, and the lowest lots are taken. So samples of parts can be merged.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from wsd.learn.seeds.counting import Block
from wsd.text.occurrences import DOCUMENT_SHIFT

SAMPLE_SIZE = 2000
_RULED_OUT = 500  # more occurrences, whose part of speech allows no named sense
_SEEDED = 100, 1000  # per sense, so that a rare one is seen; and for all senses together
_PER_DOCUMENT = 12
# A lot's low bits are its document's. The high ones say in which round the document offers it.
_ROUND = 1 << 40
_LAST_ROUND = 1 << 20
_OFFSET = (1 << DOCUMENT_SHIFT) - 1
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


def scrambled(numbers: np.ndarray) -> np.ndarray:
    """Near numbers end far apart, anywhere below 2⁶⁴."""
    mixed = numbers.view(np.uint64) * _SCRAMBLE
    return (mixed ^ mixed >> np.uint64(32)) * _SCRAMBLE


def draw_lots(occurrences: pa.Table, places: np.ndarray, whole: int = 0) -> np.ndarray:
    """A document offers about a dozen occurrences at a time. `whole` is as for its weight."""
    documents = places >> DOCUMENT_SHIFT
    sizes = np.maximum(np.bincount(documents)[documents], whole)
    hashes = occurrences["text_hash"].to_numpy()
    mixed = scrambled(hashes + (places & _OFFSET))
    rounds = np.minimum(mixed / 2.0**64 * sizes // _PER_DOCUMENT, _LAST_ROUND).astype(np.int64)
    return rounds * _ROUND + hashes % _ROUND


class Signs(NamedTuple):
    """What the user has said of the features. Each is feature × sense."""

    seeds: sparse.csr_array
    ruled_out: sparse.csr_array


class Sample(NamedTuple):
    values: sparse.csr_array
    places: np.ndarray
    has_seed: np.ndarray  # occurrence × sense, as is the next
    allowed: np.ndarray
    chances: np.ndarray  # of being drawn, against an ordinary occurrence's


class Sampler(NamedTuple):
    signs: Signs
    named: int  # how many of the senses are not `other`, which comes last

    def lowest(self, blocks: Iterable[Block]) -> Block:
        """The rows that can be in the sample, in an order of their own. Give at least one block."""
        kept: list[Block] = []
        for block in blocks:
            both = _joined([*kept, block])
            rows = np.flatnonzero(both.lots <= self._bounds(both)[0])
            offsets = both.places[rows] & _OFFSET
            rows = rows[np.lexsort((offsets, both.lots[rows] % _ROUND))]
            kept = [Block(both.values[rows], both.places[rows], both.lots[rows])]
        return kept[0]

    def sample(self, blocks: Iterable[Block]) -> Sample:
        block = self.lowest(blocks)
        documents = np.unique(block.lots % _ROUND, return_inverse=True)[1]
        places = (documents << DOCUMENT_SHIFT) + (block.places & _OFFSET)
        bounds, usual = self._bounds(block)
        chances = np.maximum(np.minimum(bounds, _ROUND) / min(usual, _ROUND), 1)
        return Sample(block.values, places, *self._marked(block), chances)

    def whole(self, block: Block) -> Sample:
        """For rows that are a sample already."""
        return Sample(block.values, block.places, *self._marked(block), np.ones(len(block.places)))

    def _marked(self, block: Block) -> tuple[np.ndarray, np.ndarray]:
        has_seed, ruled_out = ((block.values @ one).toarray() > 0 for one in self.signs)
        return has_seed, ~ruled_out

    def _bounds(self, block: Block) -> tuple[np.ndarray, int]:
        """The highest lot with which each row is taken, and that for an ordinary row."""

        def bound(members: np.ndarray, size: int) -> int:
            lots = block.lots[members]
            return int(np.partition(lots, size - 1)[size - 1]) if len(lots) >= size else 2**62

        has_seed, allowed = self._marked(block)
        is_open = allowed[:, : self.named].sum(axis=1) > 0
        per_sense = min(_SEEDED[0], 1 + _SEEDED[1] // has_seed.shape[1])
        groups = [(is_open, SAMPLE_SIZE), (~is_open, _RULED_OUT)]
        groups += [(seeded, per_sense) for seeded in (has_seed & allowed).T]
        bounds = [members * bound(members, size) for members, size in groups]
        return np.max(bounds, axis=0), max(bound(*groups[0]), 1)


def _joined(blocks: list[Block]) -> Block:
    values = sparse.vstack([block.values for block in blocks], format="csr")
    places, lots = (np.concatenate(part) for part in list(zip(*blocks, strict=True))[1:3])
    return Block(values, places, lots)
