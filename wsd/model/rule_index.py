"""Find features among a list's rules."""

from functools import cached_property

import numpy as np
import pyarrow as pa
from xxhash import xxh3_64_intdigest

from wsd.features.matrix import positions_in

# Arrow hashes all the rules at each call. That pays only for about this many features, or more.
_RULES_PER_FEATURE = 16


class RuleIndex:
    def __init__(self, rules: pa.Array) -> None:
        self._rules = rules

    def ranks(self, names: pa.Array) -> np.ndarray:
        """Each name's place among the rules, or -1."""
        if len(names) * _RULES_PER_FEATURE >= len(self._rules):
            return positions_in(names, self._rules)
        (known, ranks), wanted = self._by_hash, _hashes(names)
        at = known[:-1].searchsorted(wanted)  # a hash beyond them all meets the last one
        return np.where(known[at] == wanted, ranks[at], -1)

    @cached_property
    def _by_hash(self) -> tuple[np.ndarray, np.ndarray]:
        """A dictionary of the names would take ten times the memory, for each of many targets."""
        hashes = _hashes(self._rules)
        order = hashes.argsort(kind="stable")
        return hashes[order], order.astype(np.int32)


def _hashes(names: pa.Array) -> np.ndarray:
    encoded = names.view(pa.binary()).to_pylist()
    return np.fromiter(map(xxh3_64_intdigest, encoded), np.uint64, len(names))
