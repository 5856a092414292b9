import random
import string

import pytest

from wsd.text.definitions import definitions
from wsd.text.long_forms import long_form_key


@pytest.mark.parametrize(
    ("text", "acronym", "long_form"),
    [
        ("He is a Police Constable (PC).", "PC", "Police Constable"),
        ("The PC (Police Constable) came.", "PC", "Police Constable"),
        ('The Privy Council (the "PC") sat.', "PC", "Privy Council"),
        ("The Privy Council (hereafter PC; 1708) sat.", "PC", "Privy Council"),
        ("The Privy Council [PC] sat.", "PC", "Privy Council"),
        ("The Privy Council, or PC, sat.", "PC", "Privy Council"),
        ("Here PC stands for Privy Council.", "PC", "Privy Council"),
        ("Cheap personal\ncomputers (PCs) sold.", "PC", "personal computers"),
        ("A Member of Parliament (MP) spoke.", "MP", "Member of Parliament"),
        ("It needs adenosine triphosphate (ATP).", "ATP", "adenosine triphosphate"),
        ("It funds research and development (R&D).", "R&D", "research and development"),
        ("Es la Unión Europea (UE).", "UE", "Unión Europea"),
    ],
)
def test_the_usual_ways_to_define(text, acronym, long_form):
    [found] = definitions(text)
    assert (found.acronym, found.long_form) == (acronym, long_form)
    assert text.startswith(found.written, found.start_char)


@pytest.mark.parametrize(
    "text",
    [
        "It runs on many platforms (PC).",
        "They were pleased. Crowds (PC) came.",
        "A PC clone (PC) sold.",
        "The PC (released in 1981) sold.",
        "The Military Committee of the Party (CMP) ruled.",
        "He met Peter Smith (Paris).",
        "(PC) " + "(" * 5000,
    ],
)
def test_brackets_that_define_nothing(text):
    assert definitions(text) == []


def test_spellings_of_one_long_form_have_one_key():
    groups = [
        ["World Health Organisation", "world-health organizations"],
        ["Centres of Labour Defence", "Center for Labor Defense"],
        ["take-off programmes", "Takeoff Program"],
        ["Fédération of Parties", "federation of party"],
        ["intracellular virus", "intracellular viruses"],
        ["intercellular virus"],
    ]
    keys = [set(map(long_form_key, group)) for group in groups]
    assert all(len(own) == 1 for own in keys) and len(set().union(*keys)) == len(groups)


def test_initials_are_always_found_and_noise_never_fails():
    rng = random.Random(0)
    for _ in range(300):
        words = [
            "".join(rng.choices(string.ascii_lowercase, k=7)) for _ in range(rng.randint(2, 6))
        ]
        short, long = "".join(word[0] for word in words).upper(), " ".join(words)
        noise = "".join(
            rng.choices(["(", ")", "[", "AB", " ", "İ", ", or ", "a b", "\n", "s"], k=40)
        )
        text = f"{noise}; {rng.choice([f'{long} ({short})', f'{short} ({long})'])} {noise}"
        found = definitions(text)
        assert (short, long) in [(one.written, one.long_form) for one in found]
        assert all(text.startswith(one.written, one.start_char) for one in found)
