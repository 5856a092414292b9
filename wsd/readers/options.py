"""How to read the user's files. Each field `x_y` is the command-line option `--x-y`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from wsd.core.errors import InputError

CORPUS_FORMATS = ("jsonl", "csv", "text", "lines", "conllu", "tagged", "parquet", "xlsx", "delta")
EXAMPLE_FORMATS = ("jsonl", "csv", "parquet", "xlsx", "senseval1", "senseval-xml")
OFFSET_UNITS = ("chars", "bytes")
QUOTINGS = ("double", "backslash", "none")
PATH_FIELD = re.compile(r"\{(\w+)(?::([1-9][0-9]{0,2}))?\}")  # {name}, or {name:width}
MAX_REJECTS = 0.1  # the share of broken records
_NAMED_SEPARATORS = {"tab": "\t", "\\t": "\t"}


def _option(use: str, help: str, default: Any = None, choices: Sequence[str] | None = None) -> Any:
    return field(default=default, metadata={"help": help, "choices": choices, "for": use})


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = _option(
        "corpus", "the corpus's format (default: from each file's name)", choices=CORPUS_FORMATS
    )
    encoding: str = _option("both", "the encoding of text files (default: utf-8)", "utf-8")
    text_column: str | None = _option("both", "the column with the text (default: text)")
    id_column: str | None = _option("both", "the column with the id (default: id, if present)")
    carry: tuple[str, ...] = _option("corpus", "columns to copy into the labels", ())
    separator: str | None = _option(
        "both", "a table's separator: one character, or 'tab' (default: from the header)"
    )
    header_row: int | None = _option(
        "both", "the line of a table's header, from 1 (default: the line naming the text column)"
    )
    examples_format: str | None = _option(
        "examples", "the examples' format (default: from each file's name)", choices=EXAMPLE_FORMATS
    )
    offsets: str | None = _option(
        "examples", "what the examples' offsets count (default: chars)", choices=OFFSET_UNITS
    )
    sense_column: str | None = _option("examples", "the column with the sense (default: sense)")
    target_column: str | None = _option("examples", "the column with the target (default: target)")
    target: str | None = _option("examples", "the target of the examples that name none")
    quoting: str | None = _option(
        "both",
        'how a table writes a quote inside a field: as "", as \\" or as it is, with no field '
        "in quotes (default: from its first rows)",
        choices=QUOTINGS,
    )
    carry_path: str | None = _option(
        "corpus", "values to copy from each file's name or folder, as in '{year}-{speaker}.txt'"
    )
    # No option: the store sets it, to know a forgotten document after --id-column has changed.
    former_id_columns: tuple[str, ...] = _option("store", "", ())

    @classmethod
    def given(cls, use: str, values: Mapping[str, Any]) -> dict[str, Any]:
        """The options that are set. An empty value takes a remembered option back."""
        given: dict[str, Any] = {
            one.name: one.default if value == "" else value
            for one in fields(cls)
            if one.metadata["for"] in (use, "both")
            if (value := values.get(one.name)) is not None
        }
        if "carry" in given:
            lists = [given["carry"]] if isinstance(given["carry"], str) else given["carry"]
            names = (name.strip() for names in lists for name in names.split(","))
            given["carry"] = tuple(filter(None, names))
        for one in fields(cls):
            choices, value = one.metadata["choices"], given.get(one.name)
            if choices and value and value not in choices:
                raise InputError(f"{one.name}: {value!r} is none of {', '.join(choices)}.")
        cls(**given)  # a wrong one shows now
        return given

    @property
    def carried(self) -> tuple[str, ...]:
        """The names of a document's carried values."""
        return (*self.carry, *(name for name, _ in PATH_FIELD.findall(self.carry_path or "")))

    def __post_init__(self) -> None:
        # JSON and argparse both deliver a list.
        object.__setattr__(self, "carry", tuple(self.carry))
        object.__setattr__(self, "former_id_columns", tuple(self.former_id_columns))
        if self.separator is not None:
            separator = _NAMED_SEPARATORS.get(self.separator.lower(), self.separator)
            if len(separator) != 1 or separator in '"\r\n':
                raise InputError(
                    f"--separator {self.separator!r}: give one character, such as ';', or 'tab'."
                )
            object.__setattr__(self, "separator", separator)
        if self.carry_path is not None:
            self._check_carry_path(self.carry_path)
        if self.header_row is not None and self.header_row < 1:
            raise InputError(f"--header-row {self.header_row}: rows count from 1.")
        try:
            "a".encode(self.encoding)
        except (LookupError, ValueError):
            raise InputError(
                f"--encoding {self.encoding}: no such encoding. "
                "Common ones are utf-8, cp1252, latin-1 and utf-16."
            ) from None

    def _check_carry_path(self, pattern: str) -> None:
        if not PATH_FIELD.search(pattern) or re.search("[{}]", PATH_FIELD.sub("", pattern)):
            raise InputError(
                f"--carry-path {pattern!r}: write each value's name in braces, "
                "as in '{year}-{speaker}.txt' or '{year}/*'."
            )
        for name in self.carried[len(self.carry) :]:
            if self.carried.count(name) > 1:
                raise InputError(f'--carry-path {pattern!r}: "{name}" is carried twice. Rename it.')
