"""Choosing questions about a store's occurrences, and committing the answers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import pyarrow as pa

from wsd.learn.teaching.lesson import Lesson
from wsd.learn.teaching.sitting import Sitting
from wsd.store.models import active_versions, load_models
from wsd.store.pools import pools
from wsd.store.samples import audited_spots, with_labels
from wsd.store.store import Store
from wsd.store.waiting import WaitingAnswer, drop_answer, waiting_answers
from wsd.workflow.learning import Learned, correct_store


def sittings(store: Store, targets: Sequence[str]) -> Iterator[Sitting]:
    """One per learned target. It knows the answers that wait, and asks nothing that is audited."""
    waiting, audited = _by_target(waiting_answers(store)), set(audited_spots(store).values())
    models = {
        # An encoder would take minutes before the first question.
        name: replace(model, head=None, corrections=model.corrections | waiting[name])
        for name, model in load_models(store, active_versions(store, targets)).items()
        if model.learned
    }
    for name, pool in pools(store, models):
        yield Sitting(Lesson(models[name], pool), waiting[name], audited)


def worth_asking(store: Store, targets: Sequence[str], count: int) -> list[dict]:
    """So many labels per target, with their windows and their `key`. The most telling are first."""
    asked = []
    for sitting in sittings(store, targets):
        if rows := list(islice(sitting.questions(), count)):
            keys = pa.array([sitting.lesson.keys[row] for row in rows])
            asked.append(sitting.lesson.rows.take(rows).append_column("key", keys))
    return with_labels(store, pa.concat_tables(asked)).to_pylist() if asked else []


def commit_answers(store: Store) -> Learned | None:
    """None if no answer waits. Those of a target that has been forgotten are dropped."""
    waiting, active = waiting_answers(store), {one.target for one in active_versions(store)}
    answers = _by_target([one for one in waiting if one.target in active])
    learned = correct_store(store, answers) if answers else None
    for answer in waiting:
        drop_answer(store, answer)
    return learned


def _by_target(answers: Sequence[WaitingAnswer]) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for answer in answers:
        found[answer.target][answer.key] = answer.sense
    return found
