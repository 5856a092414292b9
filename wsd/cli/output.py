"""Writing results: to files, and as tables or JSON to standard output."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from wsd.core.errors import InputError
from wsd.core.wording import list_some
from wsd.system.files import file_system, locate

STANDARD_OUTPUT = "-", "/dev/stdout"


def named(output: str) -> str:
    """As a sentence calls it."""
    return "standard output" if output in STANDARD_OUTPUT else output


def check_output(output: str, *inputs: str) -> None:
    if output != "-" and any(locate(output) == locate(path) for path in inputs):
        raise InputError(f"--output {output} would overwrite the input. Name another file.")


def exists(output: str) -> bool:
    if output in STANDARD_OUTPUT:
        return False
    return file_system(locate(output)).exists(locate(output))


def check_new(output: str) -> None:
    """For files that the user goes on to edit."""
    if output.lower().endswith(".xlsx"):
        raise InputError(f"--output {output}: this command writes text, and no workbook.")
    if exists(output):
        raise InputError(f"--output {output} exists, and may hold your edits. Name a new file.")


def write_output(output: str, text: str) -> None:
    if output in STANDARD_OUTPUT:
        print(text, end="")
        return
    path = locate(output)
    with writable(output):
        file_system(path).write(path, text.encode())


@contextmanager
def writable(output: str) -> Iterator[None]:
    try:
        yield
    except (PermissionError, IsADirectoryError, NotADirectoryError, FileExistsError) as error:
        raise InputError(f"--output {output}: cannot be written: {error.strerror}.") from None


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    cells = [list(header), *([f"{c:,}" if type(c) is int else str(c) for c in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2, default=str))


def print_forms(counts: Mapping[str, int]) -> None:
    if counts:
        print(f"  forms: {list_some([f'{form} {count:,}' for form, count in counts.items()])}")
