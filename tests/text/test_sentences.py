import random

import pytest

from wsd.text.sentences import sentence_around


@pytest.mark.parametrize(
    "marked",
    [
        "It rained. <The [crane] flew.> Then it left.",
        'He said "Go!" <Mr. J. Smith\'s [crane], e.g. this one, is 3.5 m (approx. ten feet)?> No.',
        "Birds\n\n<A [crane] is\nwrapped over lines>\nAnother heading",
        '<"A [crane]."> 2 more came.',
        "下雨了。<这只[鹤]飞了。>然后",
        "Go. <[Yahoo!] Inc fell.> So",
        "So. <It was at [St. Louis. Mo] once>",
        "<[crane]>",
    ],
)
def test_the_sentence(marked):
    before, word, after = marked.replace("<", "").replace(">", "").replace("]", "[").split("[")
    expected = marked.partition("<")[2].partition(">")[0].replace("[", "").replace("]", "")
    assert sentence_around(before, word, after) == expected


def test_it_is_a_piece_of_the_text_that_holds_the_word():
    rng = random.Random(0)
    for _ in range(2000):
        before, after = ("".join(rng.choices('aB .!\n"。)\r', k=rng.randrange(12))) for _ in "ab")
        word = rng.choice(["W", "w", "W.", "W. X", "W\nX"])
        sentence = sentence_around(before, word, after)
        assert word in sentence and sentence in before + word + after
