"""Labelled and unlabelled examples, from whatever files the user's path matched."""

import logging
from collections.abc import Sequence

from wsd.errors import InputError
from wsd.readers.example_tables import table_examples
from wsd.readers.mistakes import Mistakes, list_some
from wsd.readers.names import TABLE_FORMATS, plain_path
from wsd.readers.options import ReadOptions
from wsd.readers.spans import ENDINGS, fold
from wsd.records import Example

logger = logging.getLogger(__name__)


def read_examples(
    files: Sequence[tuple[str, bytes]], options: ReadOptions, *, labelled: bool
) -> list[Example]:
    """Read (name, decompressed content) pairs. One `InputError` lists all their mistakes."""
    mistakes = Mistakes()
    examples: list[Example] = []
    for name, content in files:
        format = options.examples_format or TABLE_FORMATS.get(plain_path(name).suffix)
        if format:
            with mistakes.at(name):
                examples += table_examples(name, content, format, options, labelled, mistakes)
        else:
            logger.warning("Skipped %s", list_some([name]))
    mistakes.raise_if_any("the examples")
    if not examples:
        raise InputError("no examples.")
    return _fill_in_ids_and_targets(examples)


def _fill_in_ids_and_targets(examples: list[Example]) -> list[Example]:
    words = [fold(e.text[e.start_char : e.end_char]) for e in examples]
    targets = {word: word for word, e in zip(words, examples, strict=True) if not e.target}
    targets |= {fold(example.target): example.target for example in examples if example.target}
    return [
        example._replace(
            id=example.id or str(position), target=example.target or _base(word, targets)
        )
        for position, (word, example) in enumerate(zip(words, examples, strict=True))
    ]


def _base(word: str, targets: dict[str, str]) -> str:
    """The target of a marked word: "cranes" joins "crane" if some row has that."""
    stems = [word.removesuffix(ending) for ending in ENDINGS]
    return targets[min((stem for stem in [word, *stems] if stem in targets), key=len)]
