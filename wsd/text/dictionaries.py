"""The word lists of our libraries: simplemma's lemmas, and spaCy's lookup tables."""

import gzip
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from wsd.core.machine import package_folder

if TYPE_CHECKING:
    import pyarrow as pa

_SIMPLEMMA_CODES = {"hr": "hbs", "sr": "hbs"}
_PAIRS_AT_ONCE = 100_000


def lookup_table(language: str, name: str) -> dict[str, Any]:
    """One of spaCy's lookup tables; empty where the language has none."""
    path = _table_file(language, name)
    return orjson.loads(gzip.decompress(path.read_bytes())) if path.exists() else {}


def first_entries(language: str, name: str, count: int) -> dict[str, Any]:
    """Of a large table that has an entry per line."""
    with gzip.open(_table_file(language, name)) as lines:
        return orjson.loads(b"".join(islice(lines, 1 + count)).rstrip(b",\r\n") + b"}")


def _table_file(language: str, name: str) -> Path:
    return package_folder("spacy_lookups_data") / "data" / f"{language}_{name}.json.gz"


@cache
def spacy_lemmas(language: str) -> dict[str, str]:
    table = lookup_table(language, "lemma_lookup")
    # Some languages list every possible lemma of a word.
    return {word: lemma if type(lemma) is str else lemma[0] for word, lemma in table.items()}


def _simplemma_code(language: str) -> str | None:
    code = _SIMPLEMMA_CODES.get(language, language)
    data = package_folder("simplemma") / "strategies/dictionaries/data"
    return code if (data / f"{code}.plzma").exists() else None


def has_dictionary(language: str) -> bool:
    return bool(_simplemma_code(language) or spacy_lemmas(language))


@cache
def lemmas(language: str) -> Mapping[str, str]:
    """Each word's lemma; empty where nothing is known. It stays packed, for a worker's sake."""
    if not (code := _simplemma_code(language)):
        return spacy_lemmas(language)

    from simplemma.strategies.dictionaries import StreamDictionaryFactory

    return StreamDictionaryFactory().get_dictionary(code)


def words_of(lemma: str, language: str) -> list[str]:
    """All words that have this lemma."""
    places, words = _by_lemma(language)
    return words[places[lemma]].as_py() if lemma in places else []


@cache
def lemmas_by_ending(language: str) -> dict[str, list[str]]:
    """By their last three letters, and in a fixed order."""
    found = defaultdict(list)
    for lemma in sorted(_by_lemma(language)[0]):
        found[lemma[-3:]].append(lemma)
    return dict(found)


@cache
def _by_lemma(language: str) -> tuple[dict[str, int], "pa.ChunkedArray"]:
    import pyarrow as pa

    table: Any = lemmas(language)
    parts = [_table(list(table), list(table.values()))] if type(table) is dict else _unpacked(table)
    groups = pa.concat_tables(parts).group_by("lemma").aggregate([("word", "list")])
    return {lemma: at for at, lemma in enumerate(groups["lemma"].to_pylist())}, groups["word_list"]


def _unpacked(stream: Any) -> Iterator["pa.Table"]:
    """`items` would search for each of millions of words, so we read this version's data."""
    from simplemma.strategies.dictionaries.frontcode import _iter_records

    step, words, of_words = -1 if stream._rev else 1, [], []
    for _, word, lemma in _iter_records(stream._data, stream._pos):
        words.append(word[::step])
        of_words.append(lemma[::step])
        if len(words) == _PAIRS_AT_ONCE:
            yield _table(words, of_words)
            words, of_words = [], []
    yield _table(words, of_words)


def _table(words: list, of_words: list) -> "pa.Table":
    import pyarrow as pa

    return pa.table([words, of_words], pa.schema({"word": pa.string(), "lemma": pa.string()}))
