"""SQL predicates over users' text, for the places where Delta takes nothing but a string."""

from collections.abc import Iterable

NOTHING, EVERYTHING = "false", "true"


def is_in(column: str, values: Iterable[str]) -> str:
    # In hexadecimal, no quote, backslash or ${variable} in a value can mean anything.
    literals = [f"CAST(X'{value.encode().hex()}' AS STRING)" for value in sorted(values)]
    return f"{column} IN ({', '.join(literals)})" if literals else NOTHING


def any_of(*predicates: str) -> str:
    return " OR ".join(f"({one})" for one in predicates if one != NOTHING) or NOTHING
