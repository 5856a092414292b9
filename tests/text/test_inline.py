import re

import pytest

from wsd.text.inline import with_inline_senses


def span(start, end, sense):
    return {"start_char": start, "end_char": end, "sense": sense}


@pytest.mark.parametrize(
    ("text", "expected", "left_out"),
    [
        ("😀 A CD, and the CD's case.", "😀 A CD%compact_disc, and the CD%compact_disc's case.", 0),
        ("CD-ROM, CD‑R, CD/DVD, CD.com", "CD-ROM, CD‑R, CD/DVD, CD.com", 4),
        ("A mini-CD - a CD.", "A mini-CD%compact_disc - a CD%compact_disc.", 0),
        ("买CD了", "买CD%compact_disc 了", 0),
    ],
)
def test_marks(text, expected, left_out):
    spans = [span(*one.span(), "compact disc") for one in re.finditer("CD", text)]
    assert with_inline_senses(text, spans) == (expected, left_out)


def test_overlapping_targets_and_a_label_without_a_sense():
    spans = [span(0, 3, "fresh"), span(0, 8, "city"), span(4, 8, "place"), span(9, 13, None)]
    assert with_inline_senses("New York bank", spans) == ("New York%city%place bank", 1)
