"""Let examples seed a bootstrap: guess the surest unlabelled occurrences, and learn again."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from wsd.learn.examples.labelled import Labelled
from wsd.model.decision_list import margins

GUESS_TRUST = 0.01
_GUESSED_SHARES = (0.3, 0.6, 0.8)  # of the unlabelled occurrences, round by round

# From what is known so far, and its rows: the probabilities of the unlabelled occurrences.
Guesser = Callable[[Labelled, np.ndarray], np.ndarray]


def with_guesses(
    examples: Labelled, unlabelled: sparse.csr_array, guess: Guesser
) -> tuple[Labelled, np.ndarray]:
    """The examples and the last round's guesses, and their rows among examples and unlabelled."""
    size, senses = examples.labels.shape
    known, rows = examples, np.arange(size)
    for share in _GUESSED_SHARES if unlabelled.shape[0] and senses > 1 else ():
        probabilities = guess(known, rows)
        leads = margins(probabilities)
        surest = np.argsort(-leads, kind="stable")[: int(share * len(leads))]
        surest = surest[leads[surest] > 0]
        rows = np.concatenate([np.arange(size), size + surest])
        known = Labelled(
            examples.rules,
            sparse.vstack([examples.values, unlabelled[surest]], format="csr"),
            np.vstack([examples.labels, np.eye(senses)[probabilities[surest].argmax(axis=1)]]),
            np.concatenate([examples.trust, np.full(len(surest), GUESS_TRUST)]),
        )
    return known, rows
