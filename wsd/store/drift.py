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


class _Measure(NamedTuple):
    share: float  # of the labels
    votes: float
    documents: float


def flag_shifts(summaries: Sequence[TargetSummary], earlier: Sequence[RunRecord]) -> None:
    """Compare each target with the last run that wrote at least as many of its labels.

    A small night is a poor yardstick. Where no run wrote as many, the largest one serves.
    """
    history: dict[str, list[TargetSummary]] = {}
    for run in reversed(earlier):
        for summary in run.targets:
            history.setdefault(summary.target, []).append(summary)
    changes = [
        (now, *change)
        for now in summaries
        if now.target in history
        for change in _changes(
            max(history[now.target], key=lambda one: min(one.labels, now.labels)), now
        )
    ]
    # The more comparisons a run makes, the more each must show.
    limit = NormalDist().inv_cdf(_FALSE_ALARMS / 2 / max(len(changes), 1)) ** 2
    for summary, name, old, new in changes:
        if abs(new.share - old.share) > _MIN_SHIFT and _g_statistic(old, new) > limit:
            summary.flags.append(f"{name} shifted from {old.share:.0%} to {new.share:.0%}")


def _changes(before: TargetSummary, now: TargetSummary) -> Iterator[tuple[str, _Measure, _Measure]]:
    if not before.documents:  # that run did not count them, so they are estimated
        size = before.labels * now.documents / now.labels
        votes = {sense: share * before.coverage * size for sense, share in before.shares.items()}
        before = replace(before, documents=round(size) or 1, votes=votes)
    both = before, now
    if before.coverage != now.coverage:
        old, new = (_Measure(one.coverage, sum(one.votes.values()), one.documents) for one in both)
        yield "coverage", old, new
    for sense in sorted({*before.shares, *now.shares} if before.shares and now.shares else ()):
        old, new = (
            _Measure(one.shares.get(sense, 0), one.votes.get(sense, 0), sum(one.votes.values()))
            for one in both
        )
        yield f'"{sense}"', old, new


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
