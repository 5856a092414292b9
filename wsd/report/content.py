"""What the report shows of each target. Its size does not grow with the number of labels."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from wsd.core.config import OTHER
from wsd.learn.discover.unnamed import SAMPLED, UnnamedSense, unnamed_senses
from wsd.model.showing import best_rules
from wsd.model.stored import rule_table
from wsd.model.target_model import TargetModel
from wsd.report.shares import ShareChart, shares_by
from wsd.store.models import active_versions, load_models
from wsd.store.samples import random_labels, worth_checking
from wsd.store.store import Store
from wsd.store.tallies import TOTAL, tally_labels
from wsd.text.occurrences import by_target

# Each is (the whole report's budget, the least for one part, the most for one part).
_SAMPLED = 40_000, 10, SAMPLED
_LINES = 6_000, 3, 15
_RULES = 120_000, 100, 20_000
_BEST_RULES = 4
_SENSES_BESIDE_A_RULE = 3


@dataclass
class SenseContent:
    name: str | None  # None for the labels without a sense
    labels: int
    best_rules: list[str]
    rows: list[dict[str, Any]]


@dataclass
class TargetContent:
    model: TargetModel
    labels: int
    senses: list[SenseContent]
    shares: list[ShareChart]
    rules: list[list[Any]]
    rule_count: int
    least_certain: list[dict[str, Any]]
    unnamed: list[UnnamedSense]
    sample: pa.Table

    @property
    def shown_rows(self) -> list[dict[str, Any]]:
        """Every row that the page puts in a table of lines."""
        tables = [*(sense.rows for sense in self.senses), *(one.rows for one in self.unnamed)]
        return [row for rows in (*tables, self.least_certain) for row in rows]


def gather(store: Store, targets: Sequence[str] = ()) -> list[TargetContent]:
    models = load_models(store, active_versions(store, targets))
    senses = sum(len(model.senses) + 1 for model in models.values())
    lines = _allowance(_LINES, senses)
    tallies = dict(by_target(tally_labels(store, models)))
    samples = random_labels(store, models, _allowance(_SAMPLED, senses))
    sampled = dict(by_target(samples))
    doubted = dict(by_target(worth_checking(store, models, lines)))
    return [
        _target_content(
            model,
            tallies[name].to_pylist() if name in tallies else [],
            sampled.get(name, samples[:0]),
            doubted[name].to_pylist() if name in doubted else [],
            lines,
            _allowance(_RULES, len(models)),
        )
        for name, model in models.items()
    ]


def _allowance(limits: tuple[int, int, int], parts: int) -> int:
    budget, least, most = limits
    return min(max(budget // parts, least), most)


def _target_content(
    model: TargetModel,
    tallies: list[dict[str, Any]],
    sample: pa.Table,
    least_certain: list[dict[str, Any]],
    lines: int,
    rules: int,
) -> TargetContent:
    columns = defaultdict(list)
    for row in tallies:
        columns[row["column"]].append(row)
    counts = dict.fromkeys(model.senses, 0)
    counts |= {row["sense"]: row["labels"] for row in columns.pop(TOTAL, [])}
    drawn = defaultdict(list)
    for row in sample.to_pylist():
        drawn[row["sense"]].append(row)
    senses = [
        SenseContent(name, counts[name], _best_rules(model, name), drawn[name][:lines])
        for name in sorted(counts, key=lambda name: (name is None, -counts[name], name))
    ]
    total = sum(counts.values())
    return TargetContent(
        model,
        total,
        senses,
        [shares_by(column, rows) for column, rows in sorted(columns.items())],
        _rule_rows(model, rules),
        sum(len(one.rules) for one in model.lists.values()),
        least_certain,
        unnamed_senses(sample, counts.get(OTHER, 0) / (total or 1), model),
        sample,
    )


def _best_rules(model: TargetModel, sense: str | None) -> list[str]:
    if sense not in model.senses:
        return []
    return best_rules(model.lists.values(), model.senses.index(sense), _BEST_RULES)


def _rule_rows(model: TargetModel, limit: int) -> list[list[Any]]:
    """The top of every list, as the page's script takes it."""
    table = rule_table([model])
    table = table.take(np.sort(np.argsort(table["rank"].to_numpy(), kind="stable")[:limit]))
    rows = []
    for row in table.drop_columns("weights").to_pylist():
        counts = sorted(enumerate(map(round, row["counts"])), key=lambda pair: -pair[1])
        seen = [pair for pair in counts[:_SENSES_BESIDE_A_RULE] if pair[1]]
        sense, weight = model.senses.index(row["sense"]), round(row["log_likelihood"], 2)
        rows.append([row["rule"], row["list"], row["rank"], sense, weight, seen, row["next_list"]])
    return rows
