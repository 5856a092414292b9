"""The templates. They escape every value, since nearly all come from the user's text."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from wsd.core.concordance import Line

_CONTEXT_CHARS = 110


@cache
def templates(package: str) -> Environment:
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": "{:,}".format,
        "percent": lambda share: "<1%" if 0 < share < 0.005 else f"{share:.0%}",
        "line": lambda row: Line.of(row, _CONTEXT_CHARS),
    }
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment
