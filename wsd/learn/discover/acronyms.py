"""From a corpus's definitions to a configuration of its acronyms."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from os.path import commonprefix
from typing import Any, NamedTuple

import yaml

from wsd.core.errors import InputError
from wsd.core.wording import counted, list_some
from wsd.text.definitions import definitions
from wsd.text.long_forms import long_form_key, main_words

MIN_DOCUMENTS = 2
MAX_ACRONYMS = 5000
MAX_SPELLINGS = 500  # per acronym: the commonest are merged, and the rest left out
_MAX_LONG_FORMS = 20
_SHORTEST_STEM, _LONGEST_ENDING = 4, 2
_ADVICE = """\
# Suggested by `wsd suggest --acronyms`. Each sense is a long form, with the number of documents
# that define it. Delete what you do not need, and add any long form that is missing.
# To merge two senses, list one under the other's `forms`.
"""

Tally = tuple[str, str, int]  # an acronym, a spelling of a long form, and its documents


class LongForm(NamedTuple):
    name: str
    documents: int
    variants: tuple[str, ...] = ()  # that differ in a word's ending


class Acronym(NamedTuple):
    name: str
    long_forms: list[LongForm]  # the commonest first

    @property
    def documents(self) -> int:
        return sum(one.documents for one in self.long_forms)


class Wanted(NamedTuple):
    acronyms: Collection[str] = ()  # only these, however many meanings they have
    unambiguous: bool = False  # also those with one meaning
    min_documents: int = MIN_DOCUMENTS  # that define a long form

    def checked(self) -> "Wanted":
        if self.min_documents < 1:
            raise InputError(f"The least number of documents is 1, not {self.min_documents}.")
        return self


def defined_in(text: str) -> list[tuple[str, str]]:
    """Each acronym and long form that the text defines, once and in its first spelling."""
    firsts = {(one.acronym, long_form_key(one.long_form)): one for one in definitions(text)[::-1]}
    return [(one.acronym, one.long_form) for one in firsts.values()]


def choose_acronyms(tallies: Iterable[Tally], wanted: Wanted) -> list[Acronym]:
    """The commonest first. Each acronym's tallies come together. Only the chosen are kept."""
    found = _acronyms(tallies, wanted)
    chosen = heapq.nsmallest(MAX_ACRONYMS, found, key=lambda one: (-one.documents, one.name))
    if not chosen:
        raise InputError(why_left_out(wanted.acronyms, wanted))
    return chosen


def why_left_out(names: Collection[str], wanted: Wanted) -> str:
    often = f"defined in {counted(wanted.min_documents, 'document')} or more"
    fewer = " Or ask for fewer, with --min-documents." * (wanted.min_documents > 1)
    if names:
        return f"No long form of {list_some(sorted(names))} is {often}. Check the capitals.{fewer}"
    if wanted.unambiguous:
        return f'No acronym is {often}, as in "Long Form (LF)". Give more text.{fewer}'
    return f"No acronym has two long forms that are each {often}. Add --unambiguous.{fewer}"


def _acronyms(tallies: Iterable[Tally], wanted: Wanted) -> Iterator[Acronym]:
    for name, own in groupby(tallies, key=lambda tally: tally[0]):
        if wanted.acronyms and name not in wanted.acronyms:
            continue
        commonest = heapq.nsmallest(MAX_SPELLINGS, own, key=lambda tally: (-tally[2], tally[1]))
        merged = _with_variants_merged(_with_spellings_merged(commonest))
        kept = [one for one in merged if one.documents >= wanted.min_documents]
        if len(kept) >= (1 if wanted.acronyms or wanted.unambiguous else 2):
            yield Acronym(name, kept[:_MAX_LONG_FORMS])


def _with_spellings_merged(tallies: Iterable[Tally]) -> list[LongForm]:
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for _, spelling, documents in tallies:
        spellings[long_form_key(spelling)][spelling] += documents
    return _in_order(LongForm(_usual(own), own.total()) for own in spellings.values())


def _usual(spellings: Counter[str]) -> str:
    """The commonest, but no plural and no sentence's first capital if the text has it without."""
    name = max(spellings, key=lambda one: spellings[one])
    for plainer in (lambda one: one.removesuffix("s"), lambda one: one[0].lower() + one[1:]):
        name = plainer(name) if plainer(name) in spellings else name
    return name


def _with_variants_merged(long_forms: Sequence[LongForm]) -> list[LongForm]:
    merged: dict[tuple[str, ...], LongForm] = {}  # by their words
    for one in long_forms:
        words = tuple(main_words(one.name))
        if same := next((other for other in merged if _differ_in_endings(words, other)), None):
            name, documents, variants = merged[same]
            merged[same] = LongForm(name, documents + one.documents, (*variants, one.name))
        else:
            merged[words] = one
    return _in_order(merged.values())


def _differ_in_endings(words: Sequence[str], others: Sequence[str]) -> bool:
    """As "target indicator" and "target indication" do."""
    return len(words) == len(others) and all(
        pair[0] == pair[1]
        or len(commonprefix(pair)) >= max(_SHORTEST_STEM, min(map(len, pair)) - _LONGEST_ENDING)
        for pair in zip(words, others, strict=True)
    )


def _in_order(long_forms: Iterable[LongForm]) -> list[LongForm]:
    return sorted(long_forms, key=lambda one: (-one.documents, one.name))


def configuration(acronyms: Sequence[Acronym], language: str) -> dict[str, Any]:
    targets = {
        acronym.name: {
            "acronym": True,
            "senses": {one.name: _fields(one) for one in acronym.long_forms},
        }
        for acronym in acronyms
    }
    return {"language": language, "targets": targets}


def _fields(long_form: LongForm) -> dict[str, list[str]]:
    return {"forms": list(long_form.variants)} if long_form.variants else {}


def configuration_text(acronyms: Sequence[Acronym], language: str) -> str:
    """The same as YAML. It is put together by lines, since a YAML writer takes no comments."""
    lines = [f"language: {_inline(language)}", "targets:"]
    for acronym in acronyms:
        lines += [f"  {_inline(acronym.name)}:", "    acronym: true", "    senses:"]
        lines += [
            f"      {_inline(one.name)}: {_inline(_fields(one))}  # {one.documents:,}"
            for one in acronym.long_forms
        ]
    return _ADVICE + "\n".join(lines) + "\n"


def _inline(value: object) -> str:
    listed = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=2**30)
    return listed.strip()[1:-1]
