"""Labelled and unlabelled examples, from whatever files the user's path matched."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence

from wsd.core.errors import InputError
from wsd.core.records import Example
from wsd.core.wording import list_some
from wsd.readers.examples.senseval import Instance, Keys
from wsd.readers.examples.senseval1 import senseval1_instances
from wsd.readers.examples.senseval_xml import xml_instances
from wsd.readers.examples.spans import ENDINGS
from wsd.readers.examples.tables import table_examples
from wsd.readers.files.archives import unpacked
from wsd.readers.files.names import TABLE_FORMATS, is_archive, plain_path
from wsd.readers.mistakes import Mistakes
from wsd.readers.options import ReadOptions
from wsd.text.lexicon import fold

logger = logging.getLogger(__name__)

_FORMATS = TABLE_FORMATS | {".cor": "senseval1", ".eval": "senseval1", ".xml": "senseval-xml"}
_SENSEVAL_READERS = {"senseval1": senseval1_instances, "senseval-xml": xml_instances}
_COMPANION_SUFFIXES = (".key", ".dtd", ".senses", ".map", ".dic")
_COMPANION_NAMES = ("key", "sensemap", "readme", "license", "wordids.tsv")
_KNOWN_NAMES = (
    "Examples end in .jsonl, .json, .csv, .tsv, .xlsx, .parquet, .cor, .eval or .xml; "
    "for other names pass --examples-format"
)


def read_examples(
    files: Sequence[tuple[str, bytes]],
    options: ReadOptions,
    *,
    labelled: bool,
    keys: Sequence[tuple[str, bytes]] = (),
) -> list[Example]:
    """Read (name, decompressed content) pairs. One `InputError` lists all their mistakes.

    Senseval key files may be among `files` if they have "key" in their name; `keys` may have any.
    """
    mistakes = Mistakes()
    examples: list[Example] = []
    instances: list[Instance] = []
    others = []
    for name, content in _with_members(files, options, mistakes).items():
        format = examples_format(name, options)
        with mistakes.at(name):
            if format is None:
                others.append((name, content))
            elif format in _SENSEVAL_READERS:
                instances += _SENSEVAL_READERS[format](name, content, options, mistakes)
            else:
                examples += table_examples(name, content, format, options, labelled, mistakes)

    answers = Keys(instances, options.encoding, mistakes)
    for name, content in keys:
        if not answers.read(name, content):
            mistakes.add(name, "no line names one of the instances. Is it another file's key?")
    unused = [
        name
        for name, content in others
        if name not in dict(keys) and not (_is_key(name) and answers.read(name, content))
    ]
    mistakes.raise_if_any("the examples")
    examples += answers.examples(labelled=labelled)
    if not examples:
        names = list_some([name for name, _ in files]) or "no files"
        raise InputError(f"{names}: no examples found." + (f" {_KNOWN_NAMES}." if unused else ""))
    if unused:
        remedy = "" if all(map(_is_companion, unused)) else f" {_KNOWN_NAMES}."
        logger.warning("Not read as examples or keys: %s.%s", list_some(unused), remedy)
    examples = _fill_in_ids_and_targets(examples)
    _warn_of_lookalikes(examples)
    return examples


def _with_members(
    files: Sequence[tuple[str, bytes]], options: ReadOptions, mistakes: Mistakes
) -> dict[str, bytes]:
    opened: dict[str, bytes] = {}
    for name, content in files:
        # Among other files, an archive is most often the download that they were unpacked from.
        if is_archive(name) and (len(files) == 1 or examples_format(name, options)):
            with mistakes.at(name):
                opened.update(unpacked(name, content))
        else:
            opened[name] = content
    return opened


def examples_format(name: str, options: ReadOptions) -> str | None:
    if _is_companion(name):
        return None
    return options.examples_format or _FORMATS.get(plain_path(name).suffix)


def _is_companion(name: str) -> bool:
    """Files that the public sets ship beside their examples."""
    path = plain_path(name)
    return path.suffix in _COMPANION_SUFFIXES or path.name in _COMPANION_NAMES


def _is_key(name: str) -> bool:
    # By name, since an answer file in the same folder looks exactly like a key.
    return re.search(r"(?<![a-z])keys?(?![a-z0-9])", plain_path(name).name) is not None


def _fill_in_ids_and_targets(examples: list[Example]) -> list[Example]:
    words = [fold(e.word) for e in examples]
    targets = {word: word for word, e in zip(words, examples, strict=True) if not e.target}
    targets |= {fold(example.target): example.target for example in examples if example.target}
    return [
        example._replace(
            id=example.id or str(position), target=example.target or _base(word, targets)
        )
        for position, (word, example) in enumerate(zip(words, examples, strict=True))
    ]


def _base(word: str, targets: dict[str, str]) -> str:
    """The target of a marked word: "cranes" joins "crane" if some row has that."""
    stems = [word.removesuffix(ending) for ending in ENDINGS]
    return targets[min((stem for stem in [word, *stems] if stem in targets), key=len)]


def _warn_of_lookalikes(examples: list[Example]) -> None:
    """Polish and polish can be two senses, so such names are kept apart; but most are slips."""
    spellings: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for example in examples:
        spellings[(example.target.lower(),)].setdefault(example.target, example.where)
        for sense in example.senses:
            spellings[example.target, sense.lower()].setdefault(sense, example.where)
    for names in spellings.values():
        if len(names) > 1:
            listed = list_some([f'"{name}" ({where})' for name, where in names.items()])
            logger.warning("These differ only in letter case, and count as different: %s.", listed)
