"""SENSEVAL-1's .cor and .eval files: a number on a line of its own, then a tagged context."""

import re
import unicodedata
from collections.abc import Iterator

from wsd.core.errors import InputError
from wsd.core.records import Example
from wsd.readers.examples.senseval import Instance, join_context
from wsd.readers.examples.spans import without_pos_suffix
from wsd.readers.files.decoding import decode_file
from wsd.readers.files.names import plain_path
from wsd.readers.mistakes import Mistakes
from wsd.readers.options import ReadOptions
from wsd.readers.parts_of_speech import LETTER_TO_UNIVERSAL

# The task floating-a is trained from float.cor, and steering-n is defined in steer.dic.
_TARGETS = {"floating": "float", "steer": "steering"}
_INSTANCE_NUMBER = re.compile(r"[0-9]{6}")
_TAG = re.compile(r'<tag(?:\s+"([^"<>]*)")?\s*>([^<>]*)</(?:tag)?>')
_OTHER_MARKUP = re.compile(r"</?[a-z]*(?: [^<>]{0,40})?>(?<!<>)")
_SENSE_QUALIFIER = re.compile(r"(?:-[a-z])?\??$")  # doubtful, or used as a name, a modifier...
_ENTITY = re.compile(r"&([a-z]+)\.")
_ENTITIES = {
    "dash": "-",
    "dashq": '-"',
    "ellip": "...",
    "and": "&",
    "quid": "£",
    "cent": "¢",
    "degree": "°",
    "times": "×",
    "backquote": "`",
    "ft": "′",
    "ins": "″",
    "pi": "π",
    # Accents follow their letter.
    "acute": "\u0301",
    "grave": "\u0300",
    "circ": "\u0302",
    "umlaut": "\u0308",
    "cedilla": "\u0327",
    "ccedilla": "ç",
}


def target_of(file: str) -> str:
    word = without_pos_suffix(plain_path(file).stem)
    return _TARGETS.get(word, word)


def resolve_entities(text: str) -> str:
    resolved = _ENTITY.sub(lambda entity: _ENTITIES.get(entity[1], entity[0]), text)
    return unicodedata.normalize("NFC", resolved)


def senseval1_instances(
    name: str, content: bytes, options: ReadOptions, mistakes: Mistakes
) -> Iterator[Instance]:
    task = plain_path(name).stem
    target = target_of(name)
    pos = LETTER_TO_UNIVERSAL.get(task.removeprefix(without_pos_suffix(task))[1:])
    for line, number, context in _blocks(decode_file(content, options.encoding)):
        where = f"{name}, line {line}"
        with mistakes.at(where):
            tags = list(_TAG.finditer(context))
            if len(tags) != 1:
                raise InputError(
                    f"instance {number} has {len(tags)} words marked as <tag>word</>. Mark one, "
                    "and start each instance with its six-digit number on a line of its own."
                )
            tag = tags[0]
            parts = (context[: tag.start()], tag[2], context[tag.end() :])
            span = join_context(*(resolve_entities(_OTHER_MARKUP.sub("", part)) for part in parts))
            example = Example(f"{task}.{number}", target, *span, _senses(tag[1] or ""), pos, where)
            yield Instance(task, number, example)


def _blocks(content: str) -> Iterator[tuple[int, str, str]]:
    """Each instance's line, number and context."""
    lines = content.split("\n")
    starts = [at for at, line in enumerate(lines) if _INSTANCE_NUMBER.fullmatch(line.strip())]
    # Some files open with their part of speech.
    if len(" ".join(lines[: starts[0]] if starts else lines).split()) > 1:
        raise InputError("line 1: expected an instance's six-digit number on a line of its own.")
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        yield start + 1, lines[start].strip(), "\n".join(lines[start + 1 : end])


def _senses(tag: str) -> tuple[str, ...]:
    senses = (_SENSE_QUALIFIER.sub("", sense) for sense in tag.split() if sense != "or")
    return tuple(dict.fromkeys(filter(None, senses)))
