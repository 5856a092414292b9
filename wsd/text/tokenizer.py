"""spaCy's tokens for many windows at once. Each distinct chunk between spaces is split once."""

import re
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from wsd.core.errors import InputError
from wsd.text.lexicon import normalize

# Most chunks are a word in plain punctuation, which needs none of spaCy's slower rules.
_PLAIN_CHUNK = re.compile(r'([("]*)([A-Za-z]+|[0-9]{2,})([,;:)"]*)((?<=[a-z0-9)"]{2})\.)?')
_MAX_CACHED_CHUNKS = 500_000


class Tokenizer:
    def __init__(self, language: str) -> None:
        self._language = language
        self._reset()

    def _reset(self) -> None:
        """Start afresh: spaCy's vocabulary and our cache would grow without bound."""
        import spacy

        try:
            # A bare vocabulary skips the lexical attributes, which halves the cost of a new word.
            self._spacy = spacy.util.get_lang_class(self._language)(spacy.Vocab()).tokenizer
        except ImportError as error:
            raise InputError(f"language {self._language}: {error}") from None
        self._splits_at_spaces = isinstance(self._spacy, spacy.tokenizer.Tokenizer)
        self._exceptions = frozenset(getattr(self._spacy, "rules", None) or ())
        self._cache: dict[str, str] = {}

    def tokenize(self, texts: pa.Array) -> pa.Array:
        """Each text's normalized tokens, joined by single spaces."""
        if len(self._cache) > _MAX_CACHED_CHUNKS:
            self._reset()
        chunks = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(texts))
        encoded = pc.dictionary_encode(chunks.flatten())
        known = self._cache.get
        split = [known(chunk) or self._split(chunk) for chunk in encoded.dictionary.to_pylist()]
        tokens = pa.array(split, pa.string()).take(encoded.indices)
        return pc.binary_join(pa.ListArray.from_arrays(chunks.offsets, tokens), " ")

    def words(self, text: str) -> list[str]:
        return self.tokenize(pa.array([text], pa.string()))[0].as_py().split()

    def _split(self, chunk: str) -> str:
        plain = self._splits_at_spaces and _PLAIN_CHUNK.fullmatch(chunk)
        if plain and plain[2] not in self._exceptions and plain[2] + "." not in self._exceptions:
            tokens = " ".join([*plain[1], plain[2], *plain[3], *(plain[4] or "")])
        else:
            tokens = " ".join([token.text for token in self._spacy(normalize(chunk))])
        self._cache[chunk] = tokens
        return tokens


@cache
def tokenizer_for(language: str) -> Tokenizer:
    """The one tokenizer of this process."""
    return Tokenizer(language)
