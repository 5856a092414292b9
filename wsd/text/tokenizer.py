"""spaCy's tokens for many windows at once. Each distinct chunk between spaces is split once."""

import re
from functools import cache
from itertools import chain, filterfalse, islice

import pyarrow as pa
import pyarrow.compute as pc

from wsd.text.legible import FOOTNOTE_MARKS, ODD_LETTER, oddities_in
from wsd.text.lexicon import Lexicon, normalize
from wsd.text.scalars import scalar
from wsd.text.segmenting import chinese_words, spacy_tokenizer
from wsd.text.surroundings import ADDRESS, TAG

# Most chunks are a word in plain punctuation, which needs none of spaCy's slower rules.
_PLAIN_CHUNK = r'([("]*)([A-Za-z]+|[0-9]{2,}%s)([,;:)"]*)((?<=[a-z0-9)"]{2})\.)?'
_ENGLISH_COMPOUND = r"|[A-Za-z]{2,}(?:-[A-Za-z]{2,})*(?:'s)?"  # as in "half-brother's"
_MARKUP = re.compile(rf"{TAG.pattern}|\[\d{{1,3}}\]|&(?:nbsp|amp|quot|lt|gt);")
_MARKUP_SIGNS = b"<", b"[", b"&"
_MAY_NEED_CLEANING = rf"{ODD_LETTER}|-[ \t]*\r?\n|<[/A-Za-z]|\[\d|&[a-z]+;"
# spaCy leaves these inside a token if no space is near, as in "heron;egret".
_TOUCHING = re.compile(
    r"""[][{}<>();|=*~^†‡•!?"“”«»„\\_@™®]|(?<=\w)-$|^-(?=[^\W\d_])"""
    r"""|(?<=[^\W\d_])[,:/+–](?=\w)|(?<=[^\W\d_]{3})\.(?=\d)"""
    f"|[{FOOTNOTE_MARKS}]+"
)
_MAX_CACHED_CHUNKS = 500_000


class Tokenizer:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._is_first_revision = lexicon, lexicon.revision == 1
        self._plain = re.compile(_PLAIN_CHUNK % (_ENGLISH_COMPOUND * (lexicon == Lexicon("en"))))
        self._reset()

    def _reset(self) -> None:
        """Start afresh: spaCy's vocabulary and our cache would grow without bound."""
        import spacy

        # Korean has spaces, and its particles are among a word's forms, so it needs no analyser.
        language = "xx" if self._lexicon == Lexicon("ko") else self._lexicon.language
        self._spacy = spacy_tokenizer(language)
        self._splits_at_spaces = isinstance(self._spacy, spacy.tokenizer.Tokenizer)
        self._exceptions = frozenset(getattr(self._spacy, "rules", None) or ())
        self._special = self._exceptions | {one.removesuffix(".") for one in self._exceptions}
        self._has_ordinals = not self._is_first_revision and len(self._spacy("20.")) == 1
        self._cache: dict[str, str] = {}

    def tokenize(self, texts: pa.Array) -> pa.Array:
        """Each text's normalized tokens, joined by single spaces."""
        if len(self._cache) > _MAX_CACHED_CHUNKS:
            self._reset()
        texts = texts if self._is_first_revision else self._cleaned(texts)
        chunks = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(texts))
        encoded = pc.dictionary_encode(chunks.flatten())
        split = self._split(encoded.dictionary.to_pylist())
        tokens = pa.array(split, pa.string()).take(encoded.indices)
        return pc.binary_join(pa.ListArray.from_arrays(chunks.offsets, tokens), scalar(" "))

    def _cleaned(self, texts: pa.Array) -> pa.Array:
        # Arrow compiles the pattern at each call, which takes longer than tokenizing a sentence.
        data = bytes(texts.buffers()[2] or b"")
        if not (any(sign in data for sign in _MARKUP_SIGNS) or oddities_in(data)):
            return texts
        unclean = pc.match_substring_regex(texts, _MAY_NEED_CLEANING)
        if not unclean.true_count:
            return texts
        legible = map(self._lexicon.legible, texts.filter(unclean).to_pylist())
        cleaned = pa.array((_MARKUP.sub(" ", text) for text in legible), pa.string())
        return pc.replace_with_mask(texts, unclean, cleaned)

    def words(self, text: str) -> list[str]:
        return self.tokenize(pa.array([text], pa.string()))[0].as_py().split()

    def _split(self, chunks: list[str]) -> list[str]:
        known, hard = self._cache, []
        for chunk in filterfalse(known.__contains__, chunks):
            if tokens := self._splits_at_spaces and self._plainly_split(chunk):
                known[chunk] = tokens
            else:
                hard.append(chunk)
        if hard:
            known.update(zip(hard, self._slowly_split(list(map(normalize, hard))), strict=True))
        return list(map(known.__getitem__, chunks))

    def _plainly_split(self, chunk: str) -> str | None:
        if not (plain := self._plain.fullmatch(chunk)):
            return None
        opening, word, closing, stop = plain.groups("")
        if word in self._special or (stop and self._has_ordinals and word.isdigit()):
            return None
        if not word.isalnum():
            pieces = word.split("-")
            if not self._special.isdisjoint([*pieces, pieces[-1].removesuffix("'s")]):
                return None
            word = " - ".join(pieces).replace("'", " '")
        return word if word == chunk else " ".join([*opening, word, *closing, *stop])

    def _slowly_split(self, chunks: list[str]) -> list[str]:
        if self._lexicon == Lexicon("zh"):
            return [" ".join(chinese_words(chunk)) for chunk in chunks]
        parts = list(map(self._parts, chunks))
        if self._splits_at_spaces:  # a call costs more than a word, so each gets a line in one
            tokens = iter(self._by_spacy("\n".join(chain.from_iterable(parts))).split(" \n "))
        else:
            tokens = map(self._by_spacy, chain.from_iterable(parts))
        return [" ".join(islice(tokens, len(own))) for own in parts]

    def _parts(self, chunk: str) -> list[str]:
        is_whole = self._is_first_revision or chunk in self._exceptions or ADDRESS.search(chunk)
        return [chunk] if chunk and is_whole else _TOUCHING.sub(r" \g<0> ", chunk).split()

    def _by_spacy(self, text: str) -> str:
        return " ".join([token.text for token in self._spacy(text)])


@cache
def tokenizer_for(lexicon: Lexicon) -> Tokenizer:
    """The one tokenizer of this process."""
    return Tokenizer(lexicon)
