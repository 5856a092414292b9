"""The questions about one target, each chosen in the light of the answers before it."""

from collections.abc import Collection, Iterator, Mapping

from wsd.core.config import OTHER
from wsd.core.records import Question
from wsd.learn.teaching.lesson import Lesson


class Sitting:
    def __init__(
        self, lesson: Lesson, known: Mapping[str, str] = {}, closed: Collection[str] = ()
    ) -> None:
        """`known` are answers that the model has not learned yet. `closed` keys are not asked."""
        self.lesson, self._known, self._closed = lesson, known, closed
        self.replies: dict[str, str | None] = {}  # by key, in order; None is a pass

    @property
    def answers(self) -> dict[str, str]:
        return {**self._known, **{key: sense for key, sense in self.replies.items() if sense}}

    @property
    def senses(self) -> tuple[str, ...]:
        """The named ones: those of the configuration, then the learned, then any new ones."""
        model = self.lesson.model
        names = *(one.name for one in model.target.senses), *model.senses, *self.answers.values()
        return tuple(name for name in dict.fromkeys(names) if name != OTHER)

    def questions(self) -> Iterator[int]:
        """Rows of the lesson, the most telling first."""
        passed = [key for key, sense in self.replies.items() if sense is None]
        return self.lesson.questions(self.answers, self._closed, passed)

    def next_question(self) -> tuple[str, Question] | None:
        """With its key. None when every row has been asked."""
        if (number := next(self.questions(), None)) is None:
            return None
        [row] = self.lesson.rows[number : number + 1].to_pylist()
        shown = (row[name] for name in ("before", "word", "after", "start_char", "position"))
        return self.lesson.keys[number], Question(row["target"], self.senses, *shown)
