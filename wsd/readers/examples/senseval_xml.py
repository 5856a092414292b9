"""Senseval-2 and -3 lexical samples, including the ill-formed files that circulate."""

import html
import html.entities
import re
from collections.abc import Iterator

from lxml import etree

from wsd.core.errors import InputError
from wsd.core.records import Example
from wsd.readers.examples.senseval import Instance, join_context
from wsd.readers.files.decoding import decode_file, is_utf8
from wsd.readers.mistakes import Mistakes
from wsd.readers.options import ReadOptions

_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w-]+)""")
_PIECES = re.compile(
    r"""
      (?P<structure> </?(?:lexelt|instance|answer|context|head)(?:\s[^<>]*|/)?> )
    | (?P<other>     <!--(?:[^-]|-(?!->)){0,10000}+--> | <!\[CDATA\[ | \]\]>
                   | <[/?!]?[A-Za-z@][^<>]{0,200}> )
    | (?P<character> &\#?\w{1,30}; | [&<\x00-\x08\x0b\x0c\x0e-\x1f] )
    """,
    re.VERBOSE,
)
_AMPERSAND = re.compile(r"&(?:#?\w{1,30};)?")
# The British National Corpus's own entities. The rest are HTML's.
_ENTITIES = {"&bquo;": "“", "&equo;": "”", "&rehy;": "-", "&ft;": "′", "&ins;": "″"}


def xml_instances(
    name: str, content: bytes, options: ReadOptions, mistakes: Mistakes
) -> Iterator[Instance]:
    item = options.target or ""
    for element in _parse(_decode(content, options)).iter("lexelt", "instance"):
        if element.tag == "lexelt":
            item = element.get("item", "").strip()
            continue
        where = f"{name}, line {element.sourceline}"
        with mistakes.at(where):
            instance_id = element.get("id", "").strip()
            if not instance_id:
                raise InputError('the instance has no id. Write it as <instance id="...">.')
            answers = (answer.get("senseid", "").strip() for answer in _own(element, "answer"))
            senses = tuple(dict.fromkeys(filter(None, answers)))
            example = Example(instance_id, item, *_context(element), senses, None, where)
            yield Instance(item, instance_id, example)


def _decode(content: bytes, options: ReadOptions) -> str:
    declared = _DECLARED_ENCODING.match(content)
    if declared and is_utf8(options.encoding):
        options = ReadOptions(encoding=declared[1].decode())
    return decode_file(content, options.encoding)


def _parse(text: str) -> etree._Element:
    expected = len(re.findall(r"<instance[\s>]", repaired := _PIECES.sub(_repair, text)))
    if not expected:
        raise InputError("no <instance> element: this is not a Senseval lexical sample.")
    if repaired.rfind("</instance") < repaired.rfind("<instance"):
        raise InputError("the file is truncated: its last instance is cut off. Copy it again.")
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True, load_dtd=False)
    # A closing tag too many would end a single root early, and lose the rest of the file.
    root = etree.fromstring(f"{'<root>' * 20}{repaired}".encode(), parser)
    found = 0 if root is None else sum(1 for _ in root.iter("instance"))
    if found != expected:
        raise InputError(
            f"only {found:,} of {expected:,} instances can be read. "
            "Repair the tags that follow the last readable one."
        )
    return root


def _repair(piece: re.Match[str]) -> str:
    """Leave the parser only the tags that matter: it recovers from other faults by losing text."""
    if piece.lastgroup == "structure":
        return _AMPERSAND.sub(lambda entity: _escaped(entity[0]), piece[0])
    if piece.lastgroup == "other":
        return "\n" * piece[0].count("\n")  # keeps the line numbers
    return _escaped(piece[0])


def _escaped(written: str) -> str:
    # With a semicolon only: html.unescape would also find &not in "&notable;".
    if written.startswith("&#") or written[1:] in html.entities.html5:
        written = html.unescape(written)
    text = _ENTITIES.get(written, written)
    return html.escape(text) if text >= " " else " "


def _own(instance: etree._Element, tag: str) -> list[etree._Element]:
    """Its elements, but not those of the instances that an unclosed tag has nested in it."""
    elements = []
    for element in instance.iterdescendants(tag, "instance"):
        if element.tag == "instance":
            break
        elements.append(element)
    return elements


def _context(instance: etree._Element) -> tuple[str, int, int]:
    """The text, and the span of its first head."""
    parts: list[list[str]] = [[]]  # before the head, inside it, after it
    for context in _own(instance, "context")[:1]:
        for event, element in etree.iterwalk(context, events=("start", "end")):
            if element.tag == "instance" or (event == "end" and element is context):
                break
            if element.tag == "head" and len(parts) == (1 if event == "start" else 2):
                parts.append([])
            parts[-1].append((element.text if event == "start" else element.tail) or "")
    if len(parts) < 3:
        raise InputError("no <head>word</head> in a <context>. Mark the word.")
    return join_context(*map("".join, parts))
