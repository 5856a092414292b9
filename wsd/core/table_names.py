"""Names in Spark's catalog, as users write them and as SQL may be given them."""

import re

from wsd.core.errors import InputError

TABLE = "table:"  # a corpus that starts so is a table or a view, and no path
_PART = r"`(?:[^`]|``)+`|[^.`]+"


def quoted(*parts: str) -> str:
    return ".".join(f"`{part.replace('`', '``')}`" for part in parts)


def name_parts(name: str) -> list[str]:
    """Dots divide a name, except between backticks."""
    if not re.fullmatch(rf"(?:{_PART})(?:\.(?:{_PART}))*", name):
        raise InputError(
            f'"{name}" is no name of a table or database. Write it as in news.articles, and put '
            "backticks around a part that has a dot."
        )
    parts = re.findall(_PART, name)
    return [one[1:-1].replace("``", "`") if one.startswith("`") else one for one in parts]


def written(parts: list[str]) -> str:
    """What `name_parts` divides into these, with backticks only where they are needed."""
    return ".".join(part if re.fullmatch(r"\w+", part) else quoted(part) for part in parts)
