"""The clues that a context has a named sense, where nobody has labelled any.

A context of a named sense need not hold a seed. But contexts like it do, far more often than
ordinary text does, and their words lie near the seeds in meaning. Neither is true of a sense that
nobody named.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from wsd.learn.seeds.contexts import Contexts
from wsd.learn.seeds.sample import Sample
from wsd.learn.seeds.similarity import likeness, seed_directions
from wsd.text.vectors import ordinary_meaning, ordinary_rate, unit

Clues = dict[str, np.ndarray]  # each is occurrence × sense, or can be broadcast to that

_SPREADING = 0.8
_SPREADING_STEPS = 8


def seed_clues(sample: Sample, contexts: Contexts, seeds: Sequence[Sequence[str]]) -> Clues:
    """For the senses that have seeds, which come first."""
    allowed = sample.allowed[:, : len(seeds)]
    has_seed = sample.has_seed[:, : len(seeds)] & allowed
    like_seeds = contexts.words @ likeness(contexts.vectors, seeds)
    hints = np.minimum(np.maximum(2 * like_seeds, 0.8 * has_seed), 1) * allowed
    # Seeded occurrences may have been drawn more readily, and rates must not show that.
    weights = contexts.weights / sample.chances
    seeded = (has_seed + 0.02 * hints + 1e-6) * weights[:, None]
    seeded /= seeded.sum(axis=0)
    lengths = contexts.words.sum(axis=1)
    length = max(float(np.average(lengths, 0, weights)), 1)
    meanings = contexts.meanings / np.maximum(lengths, 1)[:, None] - ordinary_meaning()
    of_seeds = seed_directions(seeds)
    of_seeded = unit(seeded.T @ meanings).T
    by_chance = length * np.array([sum(map(ordinary_rate, own)) for own in seeds])

    collocations, form = contexts.grammar(hints**2)

    in_groups = defaultdict(list)
    for groups in contexts.groupings:
        members = groups.T * weights.astype(np.float32)
        sizes = members.sum(axis=1, keepdims=True)
        hinted, matched = ((members @ one + 0.1) / (sizes + 3) for one in (hints, has_seed))
        meaning = members @ meanings / (sizes + 2)
        per_group = {
            "hints in its groups": np.log(hinted + 0.003),
            "hints against the seeded groups": np.minimum(
                hinted / (groups.T @ seeded * hinted).sum(axis=0), 1.5
            ),
            "seeds against chance": np.log(matched / by_chance + 0.3),
            "meaning like the seeds": 3 * unit(meaning) @ of_seeds,
            "meaning like the seeded": 3 * unit(meaning) @ of_seeded,
            "oddness of its groups": np.log(np.linalg.norm(meaning, axis=1, keepdims=True) + 0.01),
            "size of its groups": np.log(sizes / weights.sum() + 0.01),
        }
        for name, values in per_group.items():
            in_groups[name].append(groups @ values)

    around = _spread(contexts, hints / sample.chances[:, None]) / _spread(
        contexts, 1 / sample.chances[:, None]
    )
    in_document = (contexts.in_document(hints) + around / 2) / (contexts.mates + 0.5)
    return {name: np.mean(values, axis=0) for name, values in in_groups.items()} | {
        "hints": hints,
        "collocations of the seeded": collocations,
        "form of the seeded": form,
        "hints around it": np.log(around + 0.01),
        "hints in its document": np.log((in_document + 0.02) / (around + 0.02)),
        "place among the seeded": contexts.points @ unit(seeded.T @ contexts.points).T,
        "number of seeds": np.log(np.minimum(list(map(len, seeds)), 6)),
        "length of contexts": np.log(np.clip(length, 4, 20)),
        "number of senses": np.log([min(len(seeds), 4)]),
        "named": np.ones(1),
    }


def _spread(contexts: Contexts, values: np.ndarray) -> np.ndarray:
    """The mean over a row's neighbours, and less and less over theirs."""
    spread = values
    for _ in range(_SPREADING_STEPS):
        spread = _SPREADING * (contexts.links @ spread) + (1 - _SPREADING) * values
    return contexts.links @ spread


def company_clues(sample: Sample, contexts: Contexts, beliefs: np.ndarray) -> Clues:
    """What is believed of each context's like. These are for every sense, `other` too."""
    sharp = (beliefs**2 / (beliefs**2).sum(axis=1, keepdims=True)).astype(np.float32)
    weights, in_groups = (contexts.weights / sample.chances).astype(np.float32), []
    for groups in contexts.groupings:
        members = groups.T * weights
        in_groups.append(groups @ (members @ sharp / (members.sum(axis=1, keepdims=True) + 1e-3)))
    votes = contexts.votes(sharp)
    return votes | {
        "first belief": np.log(beliefs + 0.003),
        "groups": np.log(np.mean(in_groups, axis=0) + 0.03),
    }
