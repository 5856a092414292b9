"""A corpus in which PC has planted meanings. A few documents define it, and most do not."""

import random

TOPICS = {
    "personal computer": "software keyboard laptop memory disk monitor mouse processor".split(),
    "Privy Council": "appeal court judge ruling queen lords verdict judicial".split(),
    "Police Constable": "arrest patrol burglar sergeant handcuffs suspect siren beat".split(),
}
FAR = "And so it went on, as it had before. " * 20  # longer than a window


def sentence(rng: random.Random, topic: str, word: str = "PC") -> str:
    a, b, c, d = rng.sample(TOPICS[topic], 4)
    return f"The {a} and the {b} of the {word} had a {c} with the {d}."


def texts(seed: int = 0) -> list[str]:
    rng, found = random.Random(seed), []
    for topic in ("personal computer", "Privy Council"):
        for _ in range(6 if topic.islower() else 4):
            found.append(f"{sentence(rng, topic, f'{topic} (PC)')} {FAR}{sentence(rng, topic)}")
        found += [sentence(rng, topic) for _ in range(15)]
        found += [sentence(rng, topic, topic) for _ in range(3)]
    return [*found, f"A Police Constable (PC) came. {FAR}{sentence(rng, 'personal computer')}"]


# Its context says the opposite of its definition.
MISLEADING = f"The Privy Council (PC) sat. {FAR}The software and keyboard of the PC had a disk."
