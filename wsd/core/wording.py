"""Small helpers for messages."""

from collections.abc import Sequence

MOST_LISTED = 20


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def list_some(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_LISTED:,} more" if len(names) > MOST_LISTED else ""
    return ", ".join(names[:MOST_LISTED]) + more


def in_quotes(words: Sequence[str], conjunction: str = "and") -> str:
    """As a sentence lists them: "a", "b" and "c"."""
    quoted = [f'"{word}"' for word in words[:MOST_LISTED]]
    if len(words) > MOST_LISTED:
        quoted.append(f"{len(words) - MOST_LISTED:,} more")
    return f" {conjunction} ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))
