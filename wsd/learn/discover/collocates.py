"""The words near a sample of occurrences, and those that set some of the occurrences apart."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from wsd.features import names
from wsd.features.context import Context, content_lemmas
from wsd.features.extractor import FeatureSet, extract_features
from wsd.learn.seeds.counting import document_weights
from wsd.text.analysis import Analysis, analyse
from wsd.text.lexicon import Lexicon
from wsd.text.occurrences import DOCUMENT_SHIFT, places_of

_MIN_DOCUMENTS = 2
_MIN_LETTERS = 3
_ALIKE_TOKENS = 4  # on each side. Documents that are made from one template share whole sentences.


class Collocate(NamedTuple):
    word: str
    documents: int  # in which it is near one of the chosen occurrences


class Collocations:
    """One target's occurrences × the content words that are near it in several documents."""

    def __init__(self, occurrences: pa.Table, language: str) -> None:
        """A document's rows must be next to each other."""
        occurrences = analyse(occurrences, Analysis(language))
        features = extract_features(occurrences, Analysis(language), FeatureSet())
        places = places_of(occurrences)
        self.documents = places >> DOCUMENT_SHIFT
        self.weights = document_weights(places)
        self._sides = occurrences["tokens_before"], occurrences["tokens_after"]
        spellings = _spellings(occurrences, language)
        words = [spellings.get(one, "") for one in names.nearby_words(features.names).to_pylist()]
        shared = self._per_document(features.values, np.ones(len(places), bool))
        columns = [
            column
            for column in np.flatnonzero(np.bincount(shared.indices) >= _MIN_DOCUMENTS)
            if _is_readable(words[column])
        ]
        columns.sort(key=words.__getitem__)
        self.words: list[str] = [words[column] for column in columns]
        self.values: sparse.csr_array = features.values[:, columns]

    def _per_document(self, values: sparse.csr_array, chosen: np.ndarray) -> sparse.csr_array:
        rows = np.flatnonzero(chosen)
        shape = self.documents.max() + 1, len(chosen)
        return sparse.csr_array((self.weights[rows], (self.documents[rows], rows)), shape) @ values

    def telling(self, chosen: np.ndarray, count: int) -> list[Collocate]:
        """The words that are both common near the chosen occurrences and rare near the others."""
        inside, outside = (self._per_document(self.values, rows) for rows in (chosen, ~chosen))
        # A document has one vote for a word, however often it repeats it.
        here, elsewhere = (part.minimum(1).sum(axis=0) for part in (inside, outside))
        sizes = [max(len(np.unique(self.documents[rows])), 1) for rows in (chosen, ~chosen)]
        ratios = np.log((here + 0.1) / sizes[0]) - np.log((elsewhere + 0.5) / sizes[1])
        documents = np.bincount(inside.indices, minlength=len(self.words))
        merits = here * ratios * here / np.maximum(here + elsewhere, 1e-9)
        merits[documents < _MIN_DOCUMENTS] = 0
        best = np.argsort(-merits, kind="stable")[:count]
        return [Collocate(self.words[i], int(documents[i])) for i in best if merits[i] > 0]

    def typical(self, chosen: np.ndarray, collocates: list[Collocate], count: int) -> list[int]:
        """Chosen rows that have these words close by, each from another document and sentence."""
        columns = [self.words.index(word) for word, _ in collocates]
        closeness = self.values[:, columns].sum(axis=1)
        rows = np.flatnonzero(chosen)
        rows = rows[np.argsort(-closeness[rows], kind="stable")]
        _, firsts = np.unique(self.documents[rows], return_index=True)
        distinct: dict[tuple[str, ...], int] = {}
        for row in rows[np.sort(firsts)].tolist():
            before, after = (side[row].as_py().split() for side in self._sides)
            distinct.setdefault((*before[-_ALIKE_TOKENS:], *after[:_ALIKE_TOKENS]), row)
            if len(distinct) == count:
                break
        return list(distinct.values())


def _spellings(occurrences: pa.Table, language: str) -> dict[str, str]:
    """The commonest word of each lemma but the target's: "mars" reads better than "mar"."""
    context = Context(occurrences, Lexicon(language))
    lemmas = content_lemmas(context.words, context.lexicon)
    own = {context.lexicon.lemma(word) for word in set(occurrences["word"].to_pylist())}
    rarest_first = sorted(zip(np.bincount(context.tokens), context.words, lemmas, strict=True))
    return {lemma: word.lower() for _, word, lemma in rarest_first if lemma not in own}


def _is_readable(word: str) -> bool:
    return word.isalpha() and (len(word) >= _MIN_LETTERS or not word.isascii())
