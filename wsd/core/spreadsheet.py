"""Keeping users' text from running as a formula when a spreadsheet opens a CSV file."""

import re
import unicodedata

BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not read UTF-8
_FORMULA = re.compile(r'[\s"]*[=+\-@]')
# A spreadsheet that splits at semicolons starts a cell after each, whatever the quotes say.
_FORMULA_AFTER_SEMICOLON = re.compile(rf";(?={_FORMULA.pattern})")
# For RE2: `defused` leaves all other text alone.
SUSPECT = r"(^|;)[^\pL\pN]*[=+\-@\p{Sm}\p{Pd}＠﹫]"


def defused(text: str) -> str:
    """With an apostrophe before what could be a formula."""
    text = _FORMULA_AFTER_SEMICOLON.sub(";'", text)
    return f"'{text}" if _FORMULA.match(unicodedata.normalize("NFKC", text)) else text
