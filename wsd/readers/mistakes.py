"""Collecting what is wrong with the user's files, to report it all at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from wsd.core.errors import InputError
from wsd.core.wording import MOST_LISTED


class Mistakes:
    def __init__(self) -> None:
        self._messages: list[str] = []

    def add(self, where: str, message: str) -> None:
        self._messages.append(f"{where}: {message}")

    @contextmanager
    def at(self, where: str) -> Iterator[None]:
        """Note an `InputError` from the block, and carry on after it."""
        try:
            yield
        except InputError as error:
            self.add(where, str(error))

    def raise_if_any(self, subject: str) -> None:
        count = len(self._messages)
        if count == 1:
            raise InputError(self._messages[0])
        if count:
            more = [f"... and {count - MOST_LISTED:,} more."] if count > MOST_LISTED else []
            lines = [f"{count:,} mistakes in {subject}:", *self._messages[:MOST_LISTED], *more]
            raise InputError("\n  ".join(lines))
