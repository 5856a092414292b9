import random

import numpy as np
import pytest

from wsd.features.matrix import Features
from wsd.learn.examples.hierarchy import hierarchical_lists
from wsd.learn.examples.labelled import Labelled
from wsd.model.routing import follow


def learn(rows, parents=None, **settings):
    """From (features, sense) pairs: the lists, and their senses and rules for the same rows."""
    features = Features.from_rows(dict.fromkeys(names, 1) for names, _ in rows)
    senses = sorted({sense for _, sense in rows})
    labels = np.array([[sense == own for sense in senses] for _, own in rows], float)
    examples = Labelled(features.names, features.values, labels, np.ones(len(rows)))
    lists = hierarchical_lists(examples, senses, parents or {}, **settings)
    decisions = follow(lists, "top", features)
    right = labels[np.arange(len(rows)), decisions.probabilities.argmax(axis=1)].mean()
    return lists, right, decisions.rules.to_pylist()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ('part of speech "NOUN"', 'part of speech "VERB"'),
        ('inflected "scrap"', 'inflected "scraps"'),
        ('in the idiom "make promise"', 'in the idiom "give promise"'),
        ('object of lemma "make"', 'object of lemma "give"'),
        ("modifies a word", "has object a word"),
    ],
)
def test_a_split_resolves_evidence_that_no_flat_list_can(one, other):
    rows = [
        ([split, f'"{word}" just after'], "ab"[(split == one) ^ (word == "to")])
        for split in (one, other)
        for word in ("to", "of")
    ] * 10
    lists, right, rules = learn(rows)
    assert right == 1 and rules[0] == f'{one} → "to" just after'
    assert lists[one].counts[0].sum() == 10  # not the 20 of all examples
    assert learn(rows, levels=())[1] < 1


def test_a_split_that_does_not_help_is_not_made():
    rows = [
        ([f'inflected "{form}"', f'"{sense}" just after'], sense) for form in "xy" for sense in "ab"
    ]
    lists, right, _ = learn(rows * 10)
    assert list(lists) == ["top"] and right == 1


def test_a_list_has_rules_that_only_its_sibling_saw():
    noun, verb = 'part of speech "NOUN"', 'part of speech "VERB"'
    rows = [([pos, f'"{sense}" just after'], sense) for pos in (noun, verb) for sense in "ab"] * 10
    lists, _, _ = learn(rows + [([verb, '"rare" just after'], "b")] * 4)
    row = lists[noun].rules.to_pylist().index('"rare" just after')
    assert lists[noun].weights[row].argmax() == 1 and not lists[noun].counts[row].any()


def test_subsenses_get_a_list_when_their_evidence_is_shared():
    rng = random.Random(0)
    rows = []
    for _ in range(300):
        major, minor = rng.choice("45"), rng.choice("123")
        # The subsense's cue is strong, but means nothing until the major sense is known.
        rows.append(([f'"{major}" nearby', f'"{minor}" just after'], f"{major}.{minor}"))
    lists, right, rules = learn(rows, {sense: sense[0] for _, sense in rows})
    assert list(lists) == ["top", "sense 4", "sense 5"]
    assert right == 1 > learn(rows)[1] and all(" nearby → " in rule for rule in rules)
