"""Answers that no run has committed yet. Each is a file, so an interruption loses none of them."""

import json
import time
import uuid
from contextlib import suppress
from typing import NamedTuple

from wsd.store.store import Store


class WaitingAnswer(NamedTuple):
    path: str
    target: str
    key: str  # a hash of the window; no text is kept
    sense: str


def keep_answer(store: Store, target: str, key: str, sense: str) -> WaitingAnswer:
    path = f"{store.path}/_answers/{time.time_ns()}-{uuid.uuid4().hex[:8]}.json"
    store.files.write(path, json.dumps([target, key, sense]).encode())
    return WaitingAnswer(path, target, key, sense)


def waiting_answers(store: Store) -> list[WaitingAnswer]:
    """Oldest first."""
    found = []
    for path in sorted(file.path for file in store.files.list(f"{store.path}/_answers")):
        with suppress(json.JSONDecodeError, FileNotFoundError):  # cut off, or just committed
            found.append(WaitingAnswer(path, *json.loads(store.files.read(path))))
    return found


def drop_answer(store: Store, answer: WaitingAnswer) -> None:
    with suppress(FileNotFoundError):
        store.files.delete(answer.path)
