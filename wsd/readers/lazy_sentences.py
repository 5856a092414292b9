"""Supplied tokens, built on first use: most documents hold no target and never need theirs."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from wsd.records import Token


class LazySentences(Sequence[Sequence[Token]]):
    def __init__(self, build: Callable[[Any], list[list[Token]]], source: Any) -> None:
        self._build = build
        self._source = source

    @cached_property
    def _sentences(self) -> list[list[Token]]:
        return self._build(self._source)

    def __len__(self) -> int:
        return len(self._sentences)

    def __getitem__(self, index: Any) -> Any:
        return self._sentences[index]
