"""What learning asks of a corpus's occurrences, and the answer for a table that fits in memory."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple, Protocol

import pyarrow as pa
import pyarrow.compute as pc

from wsd.encoder.vectors import Encoder
from wsd.learn.seeds.evidence import Evidence, TableEvidence
from wsd.model.target_model import TargetModel
from wsd.text.occurrences import (
    by_target,
    changes,
    example_table,
    occurrence_table,
    of_targets,
    ranks_in_groups,
    with_columns,
)

NO_EXAMPLES = example_table([])
PLACE_IN_TEXT = ("text_hash", "start_char", "end_char")
WORD_KEY = ["target", "word", "text_hash", "start_char"]

Fitter = Callable[[str, pa.Table], TargetModel]  # from a target's name and rows


class Draw(NamedTuple):
    """A sample of some targets' occurrences. It does not depend on the order of the rows."""

    targets: Collection[str]
    limit: int  # per target
    senses: Callable[[str, pa.Table], list[str | None]] | None = None  # keeps the rows that get one
    key: Sequence[str] = PLACE_IN_TEXT  # rows alike in it count once
    per_sense: bool = False  # whether the limit holds for each of the `senses`

    def labelled(self, occurrences: pa.Table) -> Iterator[pa.Table]:
        assert self.senses
        for name, rows in by_target(occurrences):
            found = ([sense] if sense else None for sense in self.senses(name, rows))
            senses = pa.array(found, NO_EXAMPLES["senses"].type)
            yield rows.append_column("senses", senses).filter(senses.is_valid())


# Drawn rows get this in place of their own, so that a model is the same whichever copy is drawn.
DRAWN_FROM = {"source": "the corpus", "position": 0}


class Source(Protocol):
    def evidence(self) -> AbstractContextManager[Evidence]:
        """For passes over all of the occurrences."""

    def sample(self, draw: Draw) -> pa.Table: ...

    def words(self, draw: Draw | None = None) -> dict[str, Counter[str]]:
        """Per target, how often each word occurs as it is written. A document counts once."""

    def fit_each(
        self, fit: Fitter, examples: pa.Table, draws: Sequence[Draw], encoder: Encoder | None
    ) -> dict[str, TargetModel]:
        """Fit each target that has a row. The source may add the encoder's vectors to the rows."""


class TableSource:
    def __init__(self, occurrences: pa.Table | None = None) -> None:
        """Each document's rows must be next to each other."""
        self._occurrences = occurrence_table([]) if occurrences is None else occurrences

    def evidence(self) -> AbstractContextManager[Evidence]:
        return nullcontext(TableEvidence(_distinct(self._occurrences, ("target", *PLACE_IN_TEXT))))

    def sample(self, draw: Draw) -> pa.Table:
        return pa.concat_tables([*self._drawn(draw)] or [self._occurrences[:0]])

    def words(self, draw: Draw | None = None) -> dict[str, Counter[str]]:
        rows = self.sample(draw) if draw else self._occurrences
        distinct = rows.group_by(WORD_KEY).aggregate([])
        counts = distinct.group_by(WORD_KEY[:2]).aggregate([([], "count_all")])
        return words_by_target(row.values() for row in counts.to_pylist())

    def fit_each(
        self, fit: Fitter, examples: pa.Table, draws: Sequence[Draw], encoder: Encoder | None
    ) -> dict[str, TargetModel]:
        parts = [examples, *(rows for draw in draws for rows in self._drawn(draw))]
        rows = pa.concat_tables(parts, promote_options="default")
        return {name: fit(name, own) for name, own in by_target(rows)}

    def _drawn(self, draw: Draw) -> Iterator[pa.Table]:
        rows = of_targets(self._occurrences, draw.targets)
        parts = draw.labelled(rows) if draw.senses else (own for _, own in by_target(rows))
        for own in parts:
            own = _distinct(own, draw.key)
            if draw.per_sense:
                senses = pa.table({"sense": pc.list_flatten(own["senses"])})
                yield own.filter(pa.array(ranks_in_groups(senses, ["sense"]) < draw.limit))
            else:
                yield own[: draw.limit]


def _distinct(rows: pa.Table, key: Sequence[str]) -> pa.Table:
    """One row for each value of the key, in its order."""
    rows = rows.sort_by([(name, "ascending") for name in key])
    if not (is_first := changes(rows, key)).all():
        rows = rows.filter(is_first)
    return with_columns(rows, {name: pa.repeat(one, len(rows)) for name, one in DRAWN_FROM.items()})


def words_by_target(counts: Iterable[Iterable[Any]]) -> dict[str, Counter[str]]:
    """From rows of a target, a word and a count."""
    words: dict[str, Counter[str]] = defaultdict(Counter)
    for target, word, count in sorted(map(tuple, counts)):
        words[target][word] = count
    return words
