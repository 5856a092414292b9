"""For confusion sets: occurrences with nothing left that tells how their target is spelled."""

import re
import unicodedata
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from wsd.text.analysis import SUPPLIED, Analysis
from wsd.text.lexicon import fold
from wsd.text.occurrences import with_columns
from wsd.text.parser import Excerpt, Parse, parser_for

_HIDDEN = "_"
# Text whose target needs its accent restored has lost the accents around it too.
_ACCENT = re.compile("[\u0300-\u036f]")


def without_form(occurrences: pa.Table) -> pa.Table:
    """The occurrences must have their tokens."""
    columns = {"word": pa.repeat(_HIDDEN, len(occurrences))}
    for name in ("tokens_before", "tokens_after"):
        apart = pc.utf8_normalize(occurrences[name], "NFD")
        columns[name] = pc.replace_substring_regex(apart, _ACCENT.pattern, "")
    return with_columns(occurrences, columns)


def parses_without_form(
    parses: Sequence[Parse], forms: Sequence[str], analysis: Analysis
) -> list[Parse]:
    """Tags give the form away, so they are made again. A corpus's own tags have to stay."""
    hidden = list(map(_with_one_blank, parses, forms))
    if analysis.tagger is None or analysis.tagger.startswith(SUPPLIED):
        return hidden
    excerpts = [Excerpt(tuple(one.words), one.focus, one.focus) for one in hidden]
    return parser_for(analysis.tagger, analysis.lexicon).parse(excerpts)


def _with_one_blank(parse: Parse, form: str) -> Parse:
    first, end = _span(parse, form)

    def blanked(tokens: Sequence[str]) -> list[str]:
        around = (*tokens[:first], _HIDDEN, *tokens[end:])
        return [_ACCENT.sub("", unicodedata.normalize("NFD", one)) or one for one in around]

    columns = map(blanked, (parse.words, parse.lemmas, parse.pos, parse.tags, parse.deps))
    words, lemmas, pos, tags, deps = columns
    return Parse(first, words, lemmas, pos, tags, deps, range(len(words)))


def _span(parse: Parse, form: str) -> tuple[int, int]:
    """The tokens that spell the form. A parse only knows their head."""
    wanted = fold(form).replace(" ", "")
    for first in range(parse.focus, max(parse.focus - len(wanted), -1), -1):
        spelled = ""
        for end, word in enumerate(parse.words[first : first + len(wanted)], first + 1):
            spelled += fold(word).replace(" ", "")
            if spelled == wanted and end > parse.focus:
                return first, end
    return parse.focus, parse.focus + 1
