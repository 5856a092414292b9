"""Find the acronyms that some texts define."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

from wsd.api.texts import checked_texts
from wsd.core.errors import InputError
from wsd.learn.discover.acronyms import (
    MIN_DOCUMENTS,
    Tally,
    Wanted,
    choose_acronyms,
    configuration,
    defined_in,
)
from wsd.text.occurrences import stable_hash

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


def suggest_acronyms(
    texts: "Iterable[str | None] | DataFrame",
    *,
    acronyms: Collection[str] = (),
    unambiguous: bool = False,
    min_documents: int = MIN_DOCUMENTS,
    language: str = "en",
) -> dict[str, Any]:
    """A `config` for `bootstrap` or `SenseEstimator`, as from `wsd suggest --acronyms`.

    The texts may be a Spark DataFrame with one column.
    """
    given = [acronyms] if isinstance(acronyms, str) else acronyms
    wanted = Wanted(given, unambiguous, min_documents).checked()
    tallies = _on_spark(texts, wanted) if hasattr(texts, "sparkSession") else _in_memory(texts)
    return configuration(choose_acronyms(tallies, wanted), language)


def _in_memory(texts: Iterable[str | None]) -> list[Tally]:
    by_text = {stable_hash(text): defined_in(text) for _, text in checked_texts(texts)}
    counts = Counter(pair for pairs in by_text.values() for pair in pairs)
    return sorted((*pair, documents) for pair, documents in counts.items())


def _on_spark(texts: Any, wanted: Wanted) -> Iterable[Tally]:
    from wsd.spark.definitions import definitions_in, tallies

    if [kind for _, kind in texts.dtypes] != ["string"]:
        raise InputError('Give a DataFrame with one column of strings, as from select("text").')
    return tallies(definitions_in(texts), wanted)
