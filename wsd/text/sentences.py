"""The sentence around a word, cut from its window by punctuation alone."""

import re

_ABBREVIATIONS = (
    "Mr Mrs Ms Dr Prof St Mt Gen Lt Col Capt Sgt Rev Sen Gov Jr Sr No Fig vs ca cf Sra".split()
)
_NO_ABBREVIATION = "".join(rf"(?<!\b{one}\.)" for one in [r"[^\W\d]", *_ABBREVIATIONS])
# Each way starts with a mark, so that the search can skip to the next one.
_END = re.compile(
    r"[.!?…।؟。！？\n]"
    rf"(?:(?<=[.!?…।؟]){_NO_ABBREVIATION}[\"'”’»)\]]*+(?=\s)|(?<=[。！？])[”」』）]*+|(?<=\n))"
    r"(\s*+)"
)


def sentence_around(before: str, word: str, after: str) -> str:
    """A piece of the text as it is. It stops at the window's edge if the sentence is longer."""
    text, start = before + word + after, 0
    for end in _END.finditer(text):
        if text[end.end() : end.end() + 1].islower() and end[0].count("\n") < 2:
            continue  # an abbreviation, or a wrapped line
        if end.end() <= len(before):
            start = end.end()
        elif end.start() >= len(before) + len(word):
            return text[start : end.start(1)].strip()
    return text[start:].strip()
