"""Looking at a corpus before a run. Nothing here touches a store."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import pyarrow.compute as pc

from wsd.config import Config, Target
from wsd.learning.confusion import is_confusion_set
from wsd.learning.grouping import GROUPS
from wsd.learning.seed_hits import TargetHits, count_seed_hits
from wsd.learning.suggestion import Suggestion, suggest_senses
from wsd.readers.options import MAX_REJECTS
from wsd.shards import Shard
from wsd.spark.count import SparkEvidence
from wsd.spark.extract import Extraction, extract
from wsd.spark.learn import count_form_hits
from wsd.spark.progress import progress
from wsd.spark.sampling import first_by_hash
from wsd.text.analysis import Analysis
from wsd.text.forms import forms_of, with_forms
from wsd.text.occurrences import select_forms
from wsd.wording import counted

_SAMPLE = 5000  # occurrences per target


def suggest(
    config: Config, shards: Sequence[Shard], groups: int = GROUPS, max_rejects: float = MAX_REJECTS
) -> list[Suggestion]:
    targets = [with_forms(target, config.language) for target in config.targets]
    with _occurrences(targets, shards, Analysis(config.language), max_rejects) as found:
        totals = {row[0]: row[1] for row in found.occurrences.groupBy("target").count().collect()}
        sample = first_by_hash(found.occurrences, _SAMPLE).toArrow()
    sample = sample.sort_by([("text_hash", "ascending"), ("start_char", "ascending")])
    suggestions = []
    for target in targets:
        own = sample.filter(pc.equal(sample["target"], target.name))
        own = select_forms(own, target) if len(own) else own
        senses = suggest_senses(own, config.language, groups)
        suggestions.append(Suggestion(target.name, totals.get(target.name, 0), len(own), senses))
    return suggestions


def check_seeds(
    config: Config,
    shards: Sequence[Shard],
    analysis: Analysis,
    preset: str | None = None,
    max_rejects: float = MAX_REJECTS,
) -> list[TargetHits]:
    targets = [with_forms(target, config.language) for target in config.targets]
    hits = []
    with _occurrences(targets, shards, analysis, max_rejects) as found:
        if seeded := [target for target in targets if not is_confusion_set(target)]:
            with closing(SparkEvidence(found.occurrences, found.found.total())) as evidence:
                hits += count_seed_hits(evidence, seeded, analysis, preset)
        if spelled := list(filter(is_confusion_set, targets)):
            hits += count_form_hits(found.occurrences, spelled)
    by_name = {one.target: one for one in hits}
    return [by_name[target.name] for target in targets]


@contextmanager
def _occurrences(
    targets: Sequence[Target], shards: Sequence[Shard], analysis: Analysis, max_rejects: float
) -> Iterator[Extraction]:
    forms = {target.name: forms_of(target) for target in targets}
    with progress(f"Reading {counted(len(shards), 'shard')}"):
        found = extract(shards, forms, dict.fromkeys(forms, analysis), max_rejects=max_rejects)
    with closing(found):
        yield found
