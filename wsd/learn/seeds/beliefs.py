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
    "hints in its groups": (0.24, 0.64),
    "hints against the seeded groups": (-1.33, 0.08),
    "seeds against chance": (0.51, 0.27),
    "meaning like the seeds": (0.60, -0.58),
    "meaning like the seeded": (1.77, 2.20),
    "oddness of its groups": (-1.29, -2.35),
    "size of its groups": (-2.03, -1.26),
    "hints": (0.45, 0.69),
    "hints around it": (0.67, 0.92),
    "hints in its document": (0.44, 0.34),
    "place among the seeded": (0.25, 0.92),
    "number of seeds": (-0.96, -1.57),
    "length of contexts": (-3.08, -3.23),
    "number of senses": (1.36, 1.41),
    "named": (-1.47, -1.04),
}
SECOND_LOOK: Weights = {
    "first belief": (0.39, 0.21),
    "groups": (0.35, 0.26),
    "neighbours": (0.03, -0.03),
    "document": (0.15, 0.26),
    "form": (0.81, 0.54),
    "collocations": (0.12, 0.21),
    "words": (0.07, 0.18),
    "direction": (0.34, 0.21),
    "share": (0.37, 0.42),
    "hints": (0.23, 0.55),
    "number of senses": (-0.31, -0.21),
    "named": (0.06, -0.00),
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
