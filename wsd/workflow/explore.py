"""Looking at a corpus before a run. Nothing here touches a store."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from typing import Any

import pyarrow as pa

from wsd.core.config import Config, Target
from wsd.core.wording import counted
from wsd.evaluation.experiment import Experiment
from wsd.evaluation.pseudowords import SIZES, masked_rows, split_by_document
from wsd.learn.acronyms import long_form_hits
from wsd.learn.discover.acronyms import Acronym, Wanted, choose_acronyms
from wsd.learn.discover.suggestion import Suggestion, suggest_senses
from wsd.learn.examples.confusion import form_hits, is_confusion_set
from wsd.learn.fit import from_definitions, spelled_out
from wsd.learn.material import Material
from wsd.learn.method import Method
from wsd.learn.seeds.hits import TargetHits, count_seed_hits
from wsd.learn.source import Draw, Source, TableSource
from wsd.learn.thesis import THRESHOLD
from wsd.readers.corpus.listing import Corpus
from wsd.readers.corpus.shards import tag_scheme
from wsd.spark.definitions import definition_rows, tallies
from wsd.spark.extract import Extraction, extract
from wsd.spark.here import search_here
from wsd.spark.progress import progress
from wsd.spark.search import RowMaker, find_rows
from wsd.spark.source import SparkSource
from wsd.text.analysis import Analysis
from wsd.text.definitions import SIGNS
from wsd.text.forms import Form, count_forms
from wsd.text.occurrences import by_target, select_forms

_SAMPLE = 5000  # occurrences per target
_SWEEP = (1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0)


def suggest(corpus: Corpus, config: Config, groups: int) -> list[Suggestion]:
    material = Material.from_seeds(config)
    with _read(corpus, material, Analysis(config.language)) as source:
        words, sample = source.words(), source.sample(Draw(list(material.targets), _SAMPLE))
    order = [("text_hash", "ascending"), ("start_char", "ascending")]
    samples, suggestions = dict(by_target(sample.sort_by(order))), []
    for name, target in material.targets.items():
        own = select_forms(samples[name], target) if name in samples else sample[:0]
        senses = suggest_senses(own, config.language, groups)
        suggestions.append(Suggestion(name, words[name].total(), len(own), senses))
    return suggestions


def suggest_acronyms(corpus: Corpus, wanted: Wanted, language: str) -> list[Acronym]:
    # Tagged text is screened for the forms before it is parsed.
    signs = {"": frozenset(map(Form, SIGNS))}
    with _found(corpus, signs, Analysis(language), definition_rows) as found:
        if isinstance(found, Extraction):
            return choose_acronyms(tallies(found.tokenized, wanted), wanted)
        words = TableSource(found).words()
        rows = ((short, *one) for short in sorted(words) for one in words[short].items())
        return choose_acronyms(rows, wanted)


def check_seeds(corpus: Corpus, material: Material, method: Method) -> list[TargetHits]:
    """In the order of the targets."""
    analysis = method.for_tags(tag_scheme(corpus.shards())).analysis
    spelled = {name: one for name, one in material.targets.items() if is_confusion_set(one)}
    acronyms = {name: one for name, one in material.targets.items() if one.acronym}
    hits = []
    with _read(corpus, material, analysis) as source:
        others = spelled | acronyms
        if seeded := [one for name, one in material.targets.items() if name not in others]:
            with source.evidence() as evidence:
                hits += count_seed_hits(evidence, seeded, analysis, method.from_seeds)
        words = source.words()
        if spelled:
            sampled = source.words(spelled_out(spelled))
            hits += [form_hits(one, words[name], sampled[name]) for name, one in spelled.items()]
        if acronyms:
            models = from_definitions(source, acronyms, method)
            hits += [long_form_hits(models[name], words[name].total()) for name in acronyms]
    found = {one.target: one for one in hits}
    return [
        found[name]._replace(forms=count_forms(words[name], target))
        for name, target in material.targets.items()
    ]


def pseudoword(
    corpus: Corpus,
    words: Sequence[str],
    shares: Sequence[float],
    target: Target,
    method: Method,
    threshold: float | None,
    sweep: bool,
) -> dict[str, Any]:
    """The thesis's experiment. The target's senses are those of the words that are named."""
    method, threshold = method.for_tags(None), THRESHOLD if threshold is None else threshold
    seeds = {sense.name: sense.seeds for sense in target.senses}
    occurrences = pseudoword_occurrences(corpus, words, method.analysis.language)
    splits = split_by_document(occurrences, words, shares)
    experiment = Experiment(splits, seeds, method)
    outcome = experiment.bootstrapped(threshold)
    result = {
        "pseudoword": target.name,
        "sizes": {name: len(rows) for name, rows in splits._asdict().items()},
        **outcome.figures(),
        "iterations": [
            {key: one._asdict() for key, one in sets.items()} for sets in outcome.iterations
        ],
        "supervised": experiment.supervised(threshold).figures(),
    }
    if sweep:
        result["sweep"] = [
            {"threshold": one, "rules_unpruned": experiment.supervised(one, pruned=False).rules}
            | experiment.supervised(one).figures()
            for one in _SWEEP
        ]
    return result


def pseudoword_occurrences(corpus: Corpus, words: Sequence[str], language: str) -> pa.Table:
    """Enough masked occurrences of each word to fill an experiment's sets."""
    material = Material.from_seeds(Config(tuple(map(Target, words)), language))
    with _read(corpus, material, Analysis(language), masked_rows) as source:
        return source.sample(Draw(words, sum(SIZES.values())))


@contextmanager
def _read(
    corpus: Corpus, material: Material, analysis: Analysis, make_rows: RowMaker = find_rows
) -> Iterator[Source]:
    with _found(corpus, material.forms, analysis, make_rows) as found:
        if isinstance(found, Extraction):
            yield SparkSource(found.occurrences, found.found.total())
        else:
            yield TableSource(found)


def _found(
    corpus: Corpus, forms: Mapping[str, frozenset[Form]], analysis: Analysis, make_rows: RowMaker
) -> AbstractContextManager[Extraction | pa.Table]:
    shards, analyses = corpus.shards(), dict.fromkeys(forms, analysis)
    corpus.report_skipped(shards)
    with progress(f"Reading {counted(len(shards), 'shard')}"):
        found = search_here(shards, forms, analyses, make_rows) if corpus.is_small else None
        if found is not None:
            return nullcontext(found)
        return closing(extract(shards, forms, analyses, corpus.max_rejects, make_rows))
