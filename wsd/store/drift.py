"""Flag a change in a target's senses that is both large and too large for chance.

A document tends to keep to one sense, so chance is judged on documents and not on labels: an
article with sixty cranes is one piece of evidence.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log
from statistics import NormalDist
from typing import NamedTuple

from wsd.store.runs import RunRecord, TargetSummary

_MIN_SHIFT = 0.15
_FALSE_ALARMS = 0.02  # the share of runs in which nothing has changed, and yet something is flagged
_YARDSTICK = 10  # earlier runs are pooled until they have this many times a run's documents


class _Measure(NamedTuple):
    """A share, as a part and a whole: counted in labels, and in documents."""

    labels: float
    of_labels: float
    votes: float
    documents: float

    @property
    def share(self) -> float:
        return self.labels / self.of_labels


def flag_shifts(summaries: Sequence[TargetSummary], earlier: Sequence[RunRecord]) -> None:
    """Compare each target with the runs before, taken together: one night is a poor yardstick."""
    history: dict[str, list[TargetSummary]] = {}
    for run in reversed(earlier):
        for summary in run.targets:
            history.setdefault(summary.target, []).append(summary)
    changes = [
        (now, *change)
        for now in summaries
        for change in _changes(list(_recent(history.get(now.target, []), now)), now)
    ]
    # The more comparisons a run makes, the more each must show.
    limit = NormalDist().inv_cdf(_FALSE_ALARMS / 2 / max(len(changes), 1)) ** 2
    for summary, name, old, new in changes:
        if abs(new.share - old.share) > _MIN_SHIFT and _g_statistic(old, new) > limit:
            summary.flags.append(f"{name} shifted from {old.share:.0%} to {new.share:.0%}")


def _recent(history: Sequence[TargetSummary], now: TargetSummary) -> Iterator[TargetSummary]:
    """The latest first. A change of model relabels everything, so it is the last that counts."""
    documents = 0
    for one in history:
        if documents >= _YARDSTICK * now.documents or one.model_version != history[0].model_version:
            return
        if not one.documents:  # format 1 stored no document counts, so they are estimated
            size = one.labels * now.documents / now.labels
            votes = {sense: share * one.coverage * size for sense, share in one.shares.items()}
            one = replace(one, documents=round(size) or 1, votes=votes)
        documents += one.documents
        yield one


def _changes(
    before: Sequence[TargetSummary], now: TargetSummary
) -> Iterator[tuple[str, _Measure, _Measure]]:
    senses = sorted({sense for one in (*before, now) for sense in one.shares})
    for sense in (None, *senses) if before else ():
        old = _Measure(*map(sum, zip(*(_measure(one, sense) for one in before), strict=True)))
        new = _measure(now, sense)
        if old.of_labels and new.of_labels and old.share != new.share:
            yield "coverage" if sense is None else f'"{sense}"', old, new


def _measure(summary: TargetSummary, sense: str | None) -> _Measure:
    """The sense's part of the labels with a sense. For None, their part of all labels."""
    answered, votes = summary.coverage * summary.labels, sum(summary.votes.values())
    if sense is None:
        return _Measure(answered, summary.labels, votes, summary.documents)
    labels = summary.shares.get(sense, 0) * answered
    return _Measure(labels, answered, summary.votes.get(sense, 0), votes)


def _g_statistic(old: _Measure, new: _Measure) -> float:
    """The likelihood-ratio test of two proportions. It stays fair where a run has few documents."""
    pooled = (old.votes + new.votes) / max(old.documents + new.documents, 1e-9)
    cells = [
        (seen, one.documents * expected)
        for one in (old, new)
        for seen, expected in ((one.votes, pooled), (one.documents - one.votes, 1 - pooled))
    ]
    return 2 * sum(
        seen * log(seen / expected) for seen, expected in cells if min(seen, expected) > 0
    )
