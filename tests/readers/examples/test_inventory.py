import logging

import pytest

from wsd.core.errors import InputError
from wsd.core.inventory import SenseEntry
from wsd.readers.examples.inventory import read_inventory

YAML = """\ufeff
targets:
  crane:
    senses:
      01:
        definition: a machine
        pos: noun
        examples: [The crane lifts.]
        senses:
          no: {idioms: tower crane}
      bird: a tall bird
classes:
  answer: [yes, no]
"""
DICTIONARY = b"""<entry done=TRUE>steering
<lex><sen uid=1 tag=a><gr>nu</gr><def>guiding &ellip. a boat</def>
<ex>Light
steering.<clues>adj =</clues></ex><kind>power steering, steering oar</kind>
<sen uid=2><idi>to lose one's (or the) steering, and variants</idi></sen></sen></lex></entry>
<entry>steering oar
<lex><sen uid=3><gr>phr/v</gr></sen></lex></entry>"""


def test_yaml():
    inventory = read_inventory([("senses.yaml", YAML.encode())])
    assert inventory.entries["crane"] == [
        SenseEntry("01", "a machine", ("The crane lifts.",), (), "NOUN"),
        SenseEntry("no", idioms=("tower crane",)),
        SenseEntry("bird", "a tall bird"),
    ]
    assert inventory.parents == {"no": "01"}
    assert inventory.classes == {"answer": ("yes", "no")}


def test_dictionary():
    inventory = read_inventory([("DICT/steer.dic", DICTIONARY)])
    assert inventory.entries["steering"] == [
        SenseEntry("1", "guiding ... a boat", ("Light steering.",), ("power steering",), "NOUN"),
        SenseEntry("2", idioms=("lose steering",), pos="NOUN"),
        SenseEntry("3", idioms=("steering oar",), pos="VERB"),
    ]
    assert inventory.parents == {"2": "1"}


def test_a_sense_map_gives_the_hierarchy(caplog):
    caplog.set_level(logging.INFO)
    files = [("steer.dic", DICTIONARY), ("sensemap", b"1\r\n3 1 4 2 1\r\n"), ("README", b"")]
    assert read_inventory(files).parents == {"3": "4", "4": "1"}
    assert "README" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.yaml",
            YAML.replace("pos:", "poss:"),
            'senses.01.poss: unknown key. Did you mean "pos"',
        ),
        ("a.yaml", YAML.replace("bird:", "01:"), "twice"),
        ("a.yaml", YAML.replace("bird:", "no:"), "twice"),
        ("a.yaml", "targets: {a: {senses: &loop {b: {senses: *loop}}}}", "is inside"),
        ("a.yaml", "targets: [", "not valid YAML"),
        ("a.senses", "a 1 b\nb 1 a", "below itself"),
        ("a.senses", "a 1 b\na 1 c", "two parents"),
        ("a.senses", "a b", "line 1"),
        ("a.dic", "words", "not a SENSEVAL-1 dictionary"),
        ("a.txt", "", "no inventory"),
    ],
)
def test_mistakes(name, content, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_inventory([(name, content.encode())])
