"""The one feature extractor. Features are derived from stored tokens, so none is ever stale."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

import pyarrow as pa

from wsd.features.acronyms import acronym_features
from wsd.features.context import context_features
from wsd.features.eker import eker_features
from wsd.features.hidden_form import parses_without_form, without_form
from wsd.features.matrix import Features
from wsd.features.rich import rich_features, windows, with_even_topic
from wsd.features.syntax import syntax_features
from wsd.features.word_classes import listed_classes
from wsd.text.analysis import Analysis, analyse
from wsd.text.lexicon import Lexicon
from wsd.text.occurrences import with_columns
from wsd.text.parser import Parse

CONTEXT, EKER, RICH, OF_ACRONYMS = "context", "eker", "rich", "acronym"
_ROWS_TOGETHER = 10_000


@dataclass(frozen=True)
class FeatureSet:
    kind: str = CONTEXT
    # Seeds and pinned rules that no ordinary feature would see: phrases, stop words, numbers.
    phrases: tuple[str, ...] = ()
    idioms: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()  # the user's word classes, as `word<tab>class`
    hide_form: bool = False  # no feature may tell how the target is spelled


def extract_features(occurrences: pa.Table, analysis: Analysis, wanted: FeatureSet) -> Features:
    if wanted.hide_form and wanted.kind != EKER:
        analysis = analysis.surface  # a parse gives the form away
    occurrences = analyse(occurrences, analysis)
    occurrences = _with_legible_words(occurrences, analysis.lexicon)
    parsed = parses(occurrences) if analysis.tagger else []
    if wanted.hide_form:
        if parsed:
            parsed = parses_without_form(parsed, occurrences["word"].to_pylist(), analysis)
        occurrences = without_form(occurrences)
    if wanted.kind == EKER:
        return Features.from_rows(eker_features(one, wanted.phrases) for one in parsed)
    context = context_features(occurrences, analysis.lexicon, wanted.phrases)
    parts = [with_even_topic(context) if wanted.kind == RICH else context]
    if parsed:
        parts.append(Features.from_rows(map(syntax_features, parsed)))
    if wanted.kind == RICH:
        parts.append(_rich(occurrences, analysis.lexicon, parsed, wanted))
    if wanted.kind == OF_ACRONYMS:
        parts += acronym_features(occurrences)
    return Features.joined(parts)


def _with_legible_words(occurrences: pa.Table, lexicon: Lexicon) -> pa.Table:
    written = occurrences["word"].combine_chunks().dictionary_encode()
    words = written.dictionary.to_pylist()
    if (legible := list(map(lexicon.legible, words))) == words:
        return occurrences
    return with_columns(occurrences, {"word": pa.array(legible).take(written.indices)})


def features_of_each(parts: Iterable[tuple[pa.Table, Analysis, FeatureSet]]) -> Iterator[Features]:
    """Targets that want the same features are extracted together, since they share their words."""
    for recipe, alike in groupby(parts, key=lambda part: part[1:]):
        for tables in _in_batches(rows for rows, _, _ in alike):
            features = extract_features(pa.concat_tables(tables), *recipe)
            for start, end in pairwise(accumulate(map(len, tables), initial=0)):
                yield features.rows(start, end) if len(tables) > 1 else features


def _in_batches(tables: Iterable[pa.Table]) -> Iterator[list[pa.Table]]:
    batch, rows = [], 0
    for table in tables:
        batch.append(table)
        rows += len(table)
        if rows >= _ROWS_TOGETHER:
            yield batch
            batch, rows = [], 0
    if batch:
        yield batch


def parses(occurrences: pa.Table) -> list[Parse]:
    return [Parse.from_json(text) for text in occurrences["parse"].to_pylist()]


def _rich(
    occurrences: pa.Table, lexicon: Lexicon, parsed: list[Parse], wanted: FeatureSet
) -> Features:
    nothing = [None] * len(occurrences)
    has_hints = "pos" in occurrences.column_names and not wanted.hide_form
    hints = occurrences["pos"].to_pylist() if has_hints else nothing
    classes = listed_classes(wanted.classes)
    rows = zip(windows(occurrences, lexicon), parsed or nothing, hints, strict=True)
    return Features.from_rows(rich_features(*row, classes, wanted.idioms) for row in rows)
