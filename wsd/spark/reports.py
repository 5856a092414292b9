"""What came of reading a shard. Each task reports on its piece, so no shuffle has to count."""

import json
from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wsd.core.errors import CutShortError, InputError


class Report(NamedTuple):
    found: int = 0  # occurrences
    read: int = 0  # documents
    with_hits: int = 0
    ids: int | None = 0  # distinct ones among those; None if several pieces have some
    rejected: int = 0
    first: tuple[int, str] | None = None  # the position and reason of the first reject
    failure: str | None = None
    is_cut_short: bool = False  # so the failure may pass by itself
    forgotten_texts: Sequence[int] = ()  # the hashes of forgotten documents that have been edited

    @property
    def first_reject(self) -> str:
        return ": ".join(map(str, self.first or ()))

    def broken(self, max_rejects: float) -> str:
        return (
            f"{self.rejected:,} of {self.read + self.rejected:,} records are broken, and "
            f"--max-rejects allows {max_rejects:.0%}. The first, at position {self.first_reject}"
        )

    @classmethod
    def of_pieces(cls, texts: Sequence[str]) -> "Report":
        """From what `Tally.to_json` gave for each piece of one shard."""
        pieces = [cls(*json.loads(text)) for text in texts]
        ids = [one.ids for one in pieces if one.ids] or [0]
        failed = [one for one in pieces if one.failure]
        return cls(
            found=sum(one.found for one in pieces),
            read=sum(one.read for one in pieces),
            with_hits=sum(one.with_hits for one in pieces),
            ids=ids[0] if len(ids) == 1 else None,
            rejected=sum(one.rejected for one in pieces),
            first=min(((one.first[0], one.first[1]) for one in pieces if one.first), default=None),
            failure=min((one.failure for one in pieces if one.failure), default=None),
            is_cut_short=bool(failed) and all(one.is_cut_short for one in failed),
            forgotten_texts=sorted({text for one in pieces for text in one.forgotten_texts}),
        )


class Tally:
    """The report on a piece, while it is being read."""

    def __init__(self) -> None:
        self.found = self.read = self._rejected = 0
        self.error: InputError | None = None
        self.forgotten_texts: set[int] = set()
        self._first: tuple[int, str] | None = None
        self._ids = array("q")  # hashes, which only screen: a clash is then looked up exactly

    def add_id(self, doc_id: str) -> None:
        self._ids.append(hash(doc_id))

    def add_reject(self, position: int, reason: str) -> None:
        self._rejected += 1
        self._first = min((position, reason), self._first or (position, reason))

    def to_json(self) -> str:
        report = Report(
            found=self.found,
            read=self.read,
            with_hits=len(self._ids),
            ids=len(np.unique(self._ids)),
            rejected=self._rejected,
            first=self._first,
            failure=str(self.error) if self.error else None,
            is_cut_short=isinstance(self.error, CutShortError),
            forgotten_texts=list(self.forgotten_texts),
        )
        return json.dumps(report)
