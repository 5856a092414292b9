"""Other names for the Universal parts of speech."""

_PENN_TAGS = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "AUX": "MD",
    "ADJ": "JJ JJR JJS AFX",
    "ADV": "RB RBR RBS WRB",
    "PRON": "PRP PRP$ WP WP$ EX",
    "DET": "DT PDT WDT",
    "ADP": "IN RP",
    "CCONJ": "CC",
    "SCONJ": "",
    "NUM": "CD",
    "PART": "TO POS",
    "INTJ": "UH",
    "SYM": "SYM $ #",
    "PUNCT": ". , : ; ( ) `` '' \" -LRB- -RRB- HYPH NFP",
    "X": "FW LS",
}
PENN_TO_UNIVERSAL = {tag: pos for pos, tags in _PENN_TAGS.items() for tag in tags.split()}
LETTER_TO_UNIVERSAL = {"n": "NOUN", "v": "VERB", "a": "ADJ", "j": "ADJ", "r": "ADV"}
_HINTS = (
    {pos: pos for pos in _PENN_TAGS}
    | PENN_TO_UNIVERSAL
    | {letter.upper(): pos for letter, pos in LETTER_TO_UNIVERSAL.items()}
    | {"ADJECTIVE": "ADJ", "ADVERB": "ADV", "PROPER NOUN": "PROPN"}
)
POS_REMEDY = "Use a Universal tag such as NOUN, VERB or ADJ"


def universal_pos(hint: str) -> str | None:
    """The Universal tag for "NOUN", "noun", "n" or "NNS"; None for an unknown name."""
    return _HINTS.get(hint.strip().upper())
