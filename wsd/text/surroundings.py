"""What surrounds a word can show that it is none: an address, markup, a contraction or a symbol."""

import re

from wsd.text.legible import FOOTNOTE_MARKS

_REACH = 500  # in characters, on each side
_NAME = r"[\w:-]++"
_ATTRIBUTE = rf"""\s++{_NAME}(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++))?"""
# With no value in it, "<b and c>" is more likely a comparison than a tag.
TAG = re.compile(rf"</?[A-Za-z](?:{_NAME})?(?:(?=[^<>]*=)(?:{_ATTRIBUTE})++)?\s*+/?>")
_IN_URL = r"""[^\s<>"\]\u3000-\u9fff\uff00-\uffef]"""
_DOMAINS = (
    "com|org|net|edu|gov|int|info|biz|io|ai|app|dev|co|uk|us|ca|au|de|fr|es|nl|pl|fi|ru|jp|cn"
)
_FILES = "html?|php|aspx?|pdf|docx?|xlsx?|csv|json|txt|xml|jpe?g|png|gif|svg|css|js|py|zip"
ADDRESS = re.compile(
    rf"(?<![\w.+-])(?:[A-Za-z][A-Za-z0-9+]*+://|mailto:|www\.(?=\w)){_IN_URL}++"
    r"|(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++"  # an email address
    # "Amazon.com" is a name, unless a path follows.
    rf"|(?<![\w.-])(?:[a-z0-9-]++\.)++(?:{_DOMAINS})(?![\w-])(?:/{_IN_URL}*+)?"
    rf"|(?<![\w.-])(?:[\w-]++\.)++(?:[a-z]{{2,}}/{_IN_URL}*+|(?:{_FILES})\b)"
    rf"|(?<![\w/<.])(?:~|\.\.?)?/[\w.-]++/[\w.-]{_IN_URL}*+"  # a path
    rf"|\b[A-Za-z]:\\{_IN_URL}++"
    r"""|\b(?:href|src|class|id)=(?:"[^"]*+"?|'[^']*+'?)|&[A-Za-z]++;""",
    re.ASCII,
)
_SIGN_OF_AN_ADDRESS = re.compile(r"[/@\\=&:]|\w\.\w")
_UP_TO_SPACE = re.compile(rf"\S{{0,{_REACH}}}")
_PLAIN_END = re.compile(r"[.,;:!?)\"”]*+(?:\s|\Z)")
_SYMBOL_AFTER = re.compile(r"\+\+|[+#♯♭](?![^\W\d])|(?<=[A-Z])&[A-Z]")  # C++, C#, R&D
_SYMBOL_BEFORE = re.compile(r"(?<=[A-Z]&)[A-Z]")
# Elsewhere an apostrophe sets off an article or an ending, as in "l'avocat" and "Ankara'da".
_APOSTROPHE_IS_IN_WORD = ("en", "uk")
_LETTER = rf"[^\W\d_{FOOTNOTE_MARKS}]"
_APOSTROPHE_AFTER = re.compile(rf"(?i)['’ʼ](?!(?:s|d|m|ll|re|ve|n)(?!{_LETTER})){_LETTER}")
_APOSTROPHE_BEFORE = re.compile(rf"(?<={_LETTER}['’ʼ])(?<!['’ʼ]n.)")  # but "drum'n'bass"


def is_own_word(text: str, start: int, end: int, language: str) -> bool:
    """Whether a span between word boundaries is a word of the running text."""
    opening = text.rfind("<", start - _REACH if start > _REACH else 0, start)
    if opening >= 0 and (tag := TAG.match(text, opening, end + _REACH)) and tag.end() > end:
        return False
    if (start == 0 or text[start - 1].isspace()) and _PLAIN_END.match(text, end):
        return True
    if _SYMBOL_AFTER.match(text, end) or _SYMBOL_BEFORE.match(text, start):
        return False
    if language in _APOSTROPHE_IS_IN_WORD and (
        _APOSTROPHE_AFTER.match(text, end) or _APOSTROPHE_BEFORE.match(text, start)
    ):
        return False
    return not _is_in_address(text, start, end)


def _is_in_address(text: str, start: int, end: int) -> bool:
    """A target that is a whole address, such as "booking.com", is not in one."""
    head = _UP_TO_SPACE.match(text[max(start - _REACH, 0) : start][::-1])
    tail = _UP_TO_SPACE.match(text, end)
    assert head and tail
    first, last = start - head.end(), tail.end()
    return bool(_SIGN_OF_AN_ADDRESS.search(text, first, last)) and any(
        one.start() <= start and end <= one.end() and one.span() != (start, end)
        for one in ADDRESS.finditer(text, first, last)
    )
