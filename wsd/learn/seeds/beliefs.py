"""From the clues to the chance of each sense, for each occurrence in a sample."""

from collections.abc import Mapping

import numpy as np

from wsd.learn.seeds.clues import Clues, company_clues
from wsd.learn.seeds.contexts import Contexts
from wsd.learn.seeds.sample import Sample
from wsd.model.decision_list import softmax

Weights = Mapping[str, tuple[float, float]]

# The log-odds that each clue adds: in English, and in other languages, which the word vectors know
# less well. They are fitted on words whose senses are known: python -m benchmarks.clues DATA
FIRST_LOOK: Weights = {
    "hints in its groups": (0.17, 0.61),
    "hints against the seeded groups": (-1.53, -0.06),
    "seeds against chance": (0.47, 0.28),
    "meaning like the seeds": (0.58, -0.54),
    "meaning like the seeded": (2.00, 2.34),
    "oddness of its groups": (-1.43, -2.47),
    "size of its groups": (-1.91, -1.24),
    "collocations of the seeded": (0.16, 0.34),
    "form of the seeded": (0.97, 0.68),
    "hints": (0.51, 0.73),
    "hints around it": (0.59, 0.89),
    "hints in its document": (0.44, 0.38),
    "place among the seeded": (0.08, 0.75),
    "number of seeds": (-0.89, -1.54),
    "length of contexts": (-3.05, -3.26),
    "number of senses": (1.46, 1.44),
    "named": (-2.08, -1.66),
}
SECOND_LOOK: Weights = {
    "first belief": (0.47, 0.25),
    "groups": (0.26, 0.25),
    "neighbours": (0.03, -0.03),
    "document": (0.14, 0.25),
    "form": (0.29, 0.26),
    "collocations": (0.11, 0.15),
    "words": (0.06, 0.18),
    "direction": (0.34, 0.21),
    "share": (0.34, 0.41),
    "hints": (0.18, 0.47),
    "number of senses": (-0.24, -0.23),
    "named": (0.06, 0.04),
}


def beliefs_of(sample: Sample, contexts: Contexts, clues: Clues, language: str) -> np.ndarray:
    """Occurrence × sense. The last column is for the senses that have no seeds."""
    clues = beside_unnamed(clues)
    first = _settled(sample, weighed(clues, FIRST_LOOK, language))
    clues |= company_clues(sample, contexts, first)
    return _settled(sample, weighed(clues, SECOND_LOOK, language))


def beside_unnamed(clues: Clues) -> Clues:
    """The clues speak for a named sense against the unnamed ones, which get a column of zeros."""
    shape = clues["hints"].shape
    return {
        name: np.pad(np.broadcast_to(clue, shape), ((0, 0), (0, 1))) for name, clue in clues.items()
    }


def weighed(clues: Clues, weights: Weights, language: str) -> np.ndarray:
    return np.sum([by[language != "en"] * clues[name] for name, by in weights.items()], axis=0)


def _settled(sample: Sample, scores: np.ndarray) -> np.ndarray:
    """Parts of speech have the last word."""
    return softmax(np.where(sample.allowed, scores, -np.inf))
