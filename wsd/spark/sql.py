"""SQL predicates over users' text, for the places where Delta takes nothing but a string."""

from collections.abc import Iterable

NOTHING, EVERYTHING = "false", "true"


def is_in(column: str, values: Iterable[str]) -> str:
    literals = list(map(_literal, sorted(values)))
    return f"{column} IN ({', '.join(literals)})" if literals else NOTHING


def in_range(column: str, first: str, beyond: str | None) -> str:
    below = f" AND {column} < {_literal(beyond)}" if beyond else ""
    return f"{column} >= {_literal(first)}{below}"


def contains(column: str, parts: Iterable[str]) -> str:
    return f"exists(array({', '.join(map(_literal, parts))}), part -> contains({column}, part))"


def any_of(*predicates: str) -> str:
    return " OR ".join(f"({one})" for one in predicates if one != NOTHING) or NOTHING


def _literal(value: str) -> str:
    # In hexadecimal, no quote, backslash or ${variable} in a value can mean anything.
    return f"CAST(X'{value.encode().hex()}' AS STRING)"
