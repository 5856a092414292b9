import random
from collections import defaultdict
from dataclasses import replace

import pytest

from wsd.store.drift import flag_shifts
from wsd.store.runs import RunRecord, TargetSummary


def summary(documents, target="crane"):
    """`documents` are pairs of a sense and a number of occurrences."""
    tallies = defaultdict(lambda: (0, 0))
    for sense, size in documents:
        tallies[sense] = tallies[sense][0] + size, tallies[sense][1] + 1
    return TargetSummary.of(target, 1, tallies)


def flags(before, *now):
    flag_shifts(now, [RunRecord("", "label", None, targets=list(before))])
    return [flag for one in now for flag in one.flags]


def lone(**counts):
    return summary((None if s == "none" else s, 1) for s, n in counts.items() for _ in range(n))


@pytest.mark.parametrize("is_format_1", [False, True])
@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ({"a": 550, "b": 450}, []),
        ({"a": 3}, []),
        ({"a": 900, "b": 100}, ['"a" shifted from 50% to 90%', '"b" shifted from 50% to 10%']),
        ({"a": 300, "b": 300, "none": 400}, ["coverage shifted from 100% to 60%"]),
    ],
)
def test_only_a_large_shift_beyond_chance_is_flagged(counts, expected, is_format_1):
    before = lone(a=500, b=500)
    before = replace(before, documents=0, votes={}) if is_format_1 else before
    assert flags([before], lone(**counts)) == expected


def test_long_articles_raise_few_false_alarms_and_hide_no_real_shift():
    rng = random.Random(0)

    def night(documents, share=0.5):
        def article():
            return "a" if rng.random() < share else "b", int(rng.paretovariate(1))

        return [summary((article() for _ in range(documents)), str(word)) for word in range(12)]

    before = night(2000)
    assert sum(bool(flags(before, *night(30))) for _ in range(200)) <= 10
    assert sum(bool(flags(before, night(30, 0.95)[0], *night(30)[1:])) for _ in range(50)) >= 40
