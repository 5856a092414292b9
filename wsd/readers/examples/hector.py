"""The HECTOR dictionary's entries, as in SENSEVAL-1's DICT folder."""

import re

from lxml import etree

from wsd.core.errors import InputError
from wsd.core.inventory import SenseEntry
from wsd.readers.examples.senseval1 import resolve_entities

_GRAMMAR = {"adj": "ADJ", "adv": "ADV", "n": "NOUN", "v": "VERB", "interj": "INTJ"}
_ASIDE = re.compile(r"\([^()]*\)|\band variants\b|[?!]")
_INFINITIVE = re.compile(r"^\s*to (?=\w+ +(?:a|an|the|one's) )")  # but not "to the bitter end"
_FILLERS = frozenset(
    ["a", "an", "the", "or", "its", "one's", "someone", "someone's", "something", "somewhere"]
)


def read_dictionary(text: str) -> tuple[list[SenseEntry], dict[str, str]]:
    """The senses, and the parent of each nested one."""
    # The HTML parser, because it reads SGML's unquoted attributes.
    parser = etree.HTMLParser(recover=True, no_network=True, encoding="utf-8")
    root = etree.fromstring(f"<body>{resolve_entities(text)}".encode(), parser)
    senses = [sense for sense in root.iter("sen") if sense.get("uid")]
    if not senses:
        raise InputError("no <sen uid=...> element: this is not a SENSEVAL-1 dictionary file.")
    parents = {
        sense.get("uid"): sense.getparent().get("uid")
        for sense in senses
        if sense.getparent().tag == "sen" and sense.getparent().get("uid")
    }
    defined = {idiom for sense in senses for idiom in _idioms(_own_phrases(sense))}
    return [_entry(sense, defined) for sense in senses], parents


def _entry(sense: etree._Element, defined: set[str]) -> SenseEntry:
    definition = "; ".join(_texts(sense, "def") or _texts(sense, "see/xtyp")).removeprefix("= ")
    # "Jazz band" is listed as a kind of band; "brass band" may also have a sense of its own.
    kinds = [idiom for idiom in _idioms(_texts(sense, "kind")) if idiom not in defined]
    idioms = (*_idioms(_own_phrases(sense)), *kinds)
    return SenseEntry(sense.get("uid"), definition, tuple(_texts(sense, "ex")), idioms, _pos(sense))


def _texts(element: etree._Element, path: str) -> list[str]:
    """Without the lexicographers' notes, which are child elements."""
    texts = (" ".join("".join(child.xpath("text()")).split()) for child in element.findall(path))
    return list(filter(None, texts))


def _pos(sense: etree._Element) -> str | None:
    for element in (sense, *sense.iterancestors("sen")):
        for grammar in _texts(element, "gr"):
            code = grammar.removeprefix("phr/")
            return next((pos for start, pos in _GRAMMAR.items() if code.startswith(start)), None)
    return None


def _own_phrases(sense: etree._Element) -> list[str]:
    # Compounds such as "steering wheel" have entries of their own.
    return _texts(sense, "idi") + [entry.text or "" for entry in sense.iterancestors("entry")]


def _idioms(phrases: list[str]) -> tuple[str, ...]:
    """The fixed words of each phrase: "keep promise" for "to keep one's promise"."""
    idioms = []
    for phrase in _ASIDE.sub("", ",".join(phrases).lower()).split(","):
        words = [word for word in _INFINITIVE.sub("", phrase).split() if word not in _FILLERS]
        if len(words) > 1:
            idioms.append(" ".join(words))
    return tuple(dict.fromkeys(idioms))
