"""Values that a file's name or folder gives to all of its documents."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from wsd.core.errors import InputError
from wsd.readers.files.names import is_compressed
from wsd.readers.options import PATH_FIELD, ReadOptions
from wsd.readers.tables.columns import column_key

_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


class PathValues(NamedTuple):
    partitions: dict[str, str | None]  # for those of --carry that a folder `name=value` gives
    matched: tuple[str, ...]  # for the fields of --carry-path

    def without_columns(self, options: ReadOptions) -> tuple[str | None, ...]:
        """The carried values of a document that has none of its own."""
        return (*map(self.partitions.get, options.carry), *self.matched)


def path_values(path: str, options: ReadOptions, member: str | None = None) -> PathValues:
    """The values of a file, or of a member of the archive at `path`."""
    paths = [f"{path}/{member}", path] if member else [path]
    matched = _matched(paths, options.carry_path) if options.carry_path else ()
    return PathValues(_partitions(paths[0], options.carry) if options.carry else {}, matched)


def _partitions(path: str, carry: tuple[str, ...]) -> dict[str, str | None]:
    folders = (unquote(folder).partition("=") for folder in path.split("/")[:-1] if "=" in folder)
    values = {
        column_key(name): None if value in ("", _HIVE_NULL) else value for name, _, value in folders
    }
    return {name: values[column_key(name)] for name in carry if column_key(name) in values}


def _matched(paths: list[str], pattern: str) -> tuple[str, ...]:
    for path in paths:
        for name in [path.rpartition(".")[0], path] if is_compressed(path) else [path]:
            if match := _expression(pattern).search(name):
                return match.groups()
    raise InputError(
        f"the path does not end like --carry-path {pattern!r}. Change the pattern, in which * "
        "stands for any part of a name, or leave the file out of --corpus."
    )


@lru_cache
def _expression(pattern: str) -> re.Pattern[str]:
    def literal(text: str) -> str:
        return "[^/]*".join(map(re.escape, text.split("*")))

    first, *rest = PATH_FIELD.split(pattern)
    parts = [literal(first)]
    for width, after in zip(rest[1::3], rest[2::3], strict=True):
        parts += [f"([^/]{{{width}}})" if width else "([^/]+?)", literal(after)]
    return re.compile(rf"(?:^|/){''.join(parts)}\Z", re.IGNORECASE)
