"""How often a night of Wikipedia articles is flagged: drawn at random, and with a real shift.

python -m benchmarks.drift STORE, where the store was bootstrapped on the 22,158 articles.
"""

import random
import sys
from collections import Counter, defaultdict
from datetime import UTC, datetime

from wsd.store.drift import flag_shifts
from wsd.store.runs import RunRecord, TargetSummary, read_runs
from wsd.store.store import Store
from wsd.store.tables import LABELS

ARTICLES_PER_NIGHT, NIGHTS, SHIFTS = 300, 1000, 200


def summaries(articles: list[dict[str, Counter[str]]]) -> list[TargetSummary]:
    tallies: dict[str, dict] = defaultdict(lambda: defaultdict(lambda: (0, 0.0)))
    for article in articles:
        for target, senses in article.items():
            for sense, count in senses.items():
                labels, votes = tallies[target][sense]
                tallies[target][sense] = labels + count, votes + count / senses.total()
    return [TargetSummary.of(target, 1, own) for target, own in tallies.items()]


def main(store: Store) -> None:
    runs, rng = read_runs(store)[:1], random.Random(0)
    by_id: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for label in store.read(LABELS).to_pylist():
        by_id[label["doc_id"]][label["target"]][label["sense"]] += 1
    articles = [dict(one) for _, one in sorted(by_id.items())]
    articles += [{}] * (runs[0].documents - len(articles))

    for _ in range(NIGHTS):
        night = summaries(rng.sample(articles, ARTICLES_PER_NIGHT))
        flag_shifts(night, runs)
        runs.append(RunRecord("", "label", datetime.now(UTC), targets=night))
    flagged = sum(any(one.flags for one in run.targets) for run in runs[1:])
    print(f"Random nights: {flagged} of {NIGHTS} flagged")

    for size in (5, 10, 20, 40):
        caught = 0
        for _ in range(SHIFTS):
            usual = rng.choice(runs[0].targets)
            name, rare = usual.target, min(usual.shares, key=usual.shares.__getitem__)
            topical = [one for one in articles if name in one and set(one[name]) == {rare}]
            others = rng.sample(articles, ARTICLES_PER_NIGHT - size)
            night = summaries(others + rng.choices(topical, k=size))
            flag_shifts(night, runs)
            caught += any(one.flags for one in night if one.target == name)
        print(f"With {size} articles of a word's rarer sense: {caught} of {SHIFTS} flagged")


if __name__ == "__main__":
    main(Store(sys.argv[1]))
