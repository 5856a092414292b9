"""Put questions to a function, and teach a model its answers."""

from collections.abc import Callable
from dataclasses import replace

import pyarrow as pa

from wsd.api.model import Model
from wsd.core.config import OTHER
from wsd.core.errors import InputError
from wsd.core.records import Question
from wsd.core.wording import list_some
from wsd.learn.source import TableSource
from wsd.learn.teaching.answers import with_answers
from wsd.learn.teaching.lesson import Lesson
from wsd.learn.teaching.sitting import Sitting
from wsd.text.occurrences import by_target

Ask = Callable[[Question], str | None]


def taught(model: Model, occurrences: pa.Table, ask: Ask | None, questions: int) -> Model:
    if ask is None:
        return model
    answers = {}
    for name, rows in by_target(occurrences):
        if model.targets[name].learned:
            sitting = Sitting(Lesson(replace(model.targets[name], head=None), rows))
            while len(sitting.replies) < questions and (asked := sitting.next_question()):
                key, question = asked
                sitting.replies[key] = _checked(ask(question), question)
            answers[name] = sitting.answers
    return Model(with_answers(TableSource(occurrences), model.targets, answers))


def _checked(answer: object, question: Question) -> str | None:
    """A stray word from a language model must not become a sense."""
    choices = [*question.senses, OTHER]
    if answer is None or isinstance(answer, str) and answer in choices:
        return answer and str(answer)
    raise InputError(
        f'ask: {answer!r} is no sense of "{question.target}". Return one of {list_some(choices)}, '
        "or None to pass."
    )
