"""What the page knows of a line: its window, its rules, and its row in a sheet."""

import csv
import io
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from wsd.core.concordance import Line
from wsd.core.errors import InputError
from wsd.features.extractor import features_of_each
from wsd.features.matrix import Features
from wsd.model.decision_list import FIRST, margins
from wsd.model.labelling import reach_main_list, window_keys
from wsd.model.stages import first_stage
from wsd.model.target_model import PINNED, TOP, Models, TargetModel
from wsd.readers.examples.review_sheet import review_sheet, with_other
from wsd.store.samples import ANALYSED, analysed_windows, audited_spots
from wsd.store.store import Store
from wsd.system.files import shown
from wsd.text.occurrences import WINDOW_CHARS

Row = Mapping[str, Any]  # a label with its window, as `store.samples` gives it
_RULES_PER_LINE = 6


class RuleMatch(NamedTuple):
    rule: str
    sense: int
    weight: float
    next_list: str | None


class TargetLines:
    """One target's lines. A line may be in several tables, and is in the page once."""

    def __init__(self, model: TargetModel, rows: Sequence[Row], audited: Collection[str]) -> None:
        """`audited` has the keys of the lines that take no answer."""
        self.model, self._audited = model, audited
        self.rows = list({_place(row): row for row in rows}.values())
        self.matches: list[list[RuleMatch]] = [[] for _ in self.rows]
        self._numbers = {_place(row): number for number, row in enumerate(self.rows)}

    def numbers(self, rows: Sequence[Row]) -> list[int]:
        return [self._numbers[_place(row)] for row in rows]

    def script_data(self) -> dict[str, Any]:
        """The cells come from `wsd review`'s writer, so that the page need not guard formulas."""
        senses = with_other(self.model.all_senses)
        keys = window_keys(pa.Table.from_pylist(self.rows, ANALYSED))
        rows = [{**row, "key": key} for row, key in zip(self.rows, keys, strict=True)]
        header, *cells = _sheet(rows)
        # A sense is guarded alike as a prediction and as an answer.
        answers = _sheet([{**row, "sense": sense} for row in rows[:1] for sense in senses])[1:]
        return {
            "header": header,
            "choices": [
                {"name": sense, "cell": answer[header.index("predicted")]}
                for sense, answer in zip(senses, answers, strict=False)
            ],
            "audited": [key for key in keys if key in self._audited],
            "lines": list(map(_line_data, rows, self.matches, cells)),
        }


def _place(row: Row) -> tuple:
    return row["target"], row["source"], row["doc_id"], row["start_char"]


def _sheet(rows: Sequence[Row]) -> list[list[str]]:
    return list(csv.reader(io.StringIO(review_sheet(rows).removeprefix("\ufeff"))))


def _line_data(row: Row, matches: list[RuleMatch], cells: list[str]) -> dict[str, Any]:
    return {
        **Line.of(row, WINDOW_CHARS)._asdict(),
        **{name: row[name] for name in ("key", "sense", "confidence", "rule")},
        "place": [row["doc_id"], row["start_char"], shown(row["source"])],
        "matches": [list(match) for match in matches[:_RULES_PER_LINE]],
        "unlisted": max(len(matches) - _RULES_PER_LINE, 0),
        "cells": cells,
    }


def lines_of(
    store: Store, models: Models, rows: Mapping[str, Sequence[Row]]
) -> dict[str, TargetLines]:
    """For all targets at once, since those with the same features are extracted together."""
    audited = set(audited_spots(store).values())
    lines = {name: TargetLines(model, rows[name], audited) for name, model in models.items()}
    asked = [one for one in lines.values() if one.rows and _can_analyse(one.model)]
    beyond_window = [one for one in asked if one.model.analysis.tagger or one.model.target.acronym]
    parsed = _with_stored_parses(store, beyond_window)
    main, unparsed = [], []
    for one in asked:
        table = pa.Table.from_pylist([parsed.get(_place(row), row) for row in one.rows], ANALYSED)
        # The page has only some lines of a document.
        alone = replace(one.model, target=replace(one.model.target, one_sense_per_document=False))
        is_main = reach_main_list(table, alone)
        main.append((one, one.model, table, np.flatnonzero(is_main)))
        unparsed.append((one, first_stage(one.model), table, np.flatnonzero(~is_main)))
    stages = [stage for stage in main + unparsed if len(stage[-1])]
    parts = ((table.take(at), model.analysis, model.features) for _, model, table, at in stages)
    for (one, model, _, at), features in zip(stages, features_of_each(parts), strict=True):
        for name in (PINNED, TOP):
            for row, match in _matches(model, name, features, np.arange(len(at))):
                one.matches[at[row]].append(match)
    return lines


def _can_analyse(model: TargetModel) -> bool:
    """Without the model's spaCy pipeline, a line shows only the rule that is stored with it."""
    try:
        return model.learned and bool(model.analysis.key)
    except InputError:
        return False


def _with_stored_parses(store: Store, lines: Sequence[TargetLines]) -> dict[tuple, Row]:
    """Parsing again would be slow. A corpus's tags and expansions cannot be made again."""
    if not lines:
        return {}
    labels = pa.Table.from_pylist([row for one in lines for row in one.rows], ANALYSED)
    return {_place(row): row for row in analysed_windows(store, labels).to_pylist()}


def _matches(
    model: TargetModel, name: str, features: Features, rows: np.ndarray
) -> Iterator[tuple[int, RuleMatch]]:
    """The rules of a list that match these rows, strongest first, and of the lists they lead to."""
    if (rules := model.lists.get(name)) is None:
        return
    values = features.over(rules.rules)[rows].tocoo()
    weights = rules.weights[values.col]
    # In a pooled list a word counts more from close by. In the other kind, only the order counts.
    strengths = margins(weights) * (1 if rules.decide == FIRST else values.data)
    order = np.lexsort((values.col, -strengths * (rules.decide != FIRST), values.row))
    ranks = values.col[order]
    matches = map(
        RuleMatch,
        rules.rules.take(ranks).to_pylist(),
        weights[order].argmax(axis=1).tolist(),
        strengths[order].round(2).tolist(),
        rules.next_lists.take(ranks).to_pylist() if rules.next_lists else [None] * len(ranks),
    )
    handed: dict[str, list[int]] = defaultdict(list)
    decided = set()
    for row, match in zip(rows[values.row[order]].tolist(), matches, strict=True):
        if row not in decided:
            yield row, match
            if match.next_list:
                handed[match.next_list].append(row)
        if rules.decide == FIRST:
            decided.add(row)
    for next_list, own in handed.items():
        yield from _matches(model, next_list, features, np.array(own))
