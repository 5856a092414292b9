"""Strings and the spaCy component, on one core and with no Spark."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import spacy

import wsd
from benchmarks.speed.inputs import Input, documents_of, large, small
from benchmarks.speed.shapes import sentences
from benchmarks.speed.timing import Timing, best_of, report
from wsd.text.lexicon import Lexicon
from wsd.text.tokenizer import tokenizer_for

_FEW = 500  # for the slow ways


def run(data: Path) -> None:
    _learn_and_label(small())
    _learn_and_label(large(data))


def _learn_and_label(given: Input) -> None:
    half = len(given.shards) // 2
    first, others = (
        [row["text"] for row in documents_of(shards)]
        for shards in (given.shards[:half], given.shards[half:])
    )
    models = []
    timing = best_of(1, lambda: models.append(wsd.bootstrap(first, config=given.config)))
    report(f"{given.name}: `wsd.bootstrap` on {len(first):,} documents", timing)
    [model] = models
    with_target = [text for text in others if model.finder.find(text)]
    parts = [one for text in with_target for one in sentences(text) if model.finder.find(one)]
    _time_all(f"{given.name}, {len(parts):,} sentences with a target", model, parts, _FEW)
    documents = others[: 2 * _FEW]
    _time_all(f"{given.name}, {len(documents):,} documents", model, documents, _FEW // 10)


def _time_all(title: str, model: wsd.Model, texts: Sequence[str], few: int) -> None:
    tokenizer, with_component = spacy.blank("en").tokenizer, spacy.blank("en")
    pipeline = spacy.load("en_core_web_sm", exclude=["ner"])
    with tempfile.TemporaryDirectory() as folder:
        model.save(f"{folder}/model.parquet")
        with_component.add_pipe("wsd", config={"model": f"{folder}/model.parquet"})
        with_component("crane")
    docs = []

    def timed(work: Callable[[Sequence[str]], object], count: int = len(texts)) -> Timing:
        some = texts[:count]
        tokenizer_for.cache_clear()
        tokenizer_for(Lexicon("en"))
        timing = best_of(1, lambda: work(some))
        return timing._replace(seconds=timing.seconds / len(some) * 10_000)

    print(f"{title}; times are per 10,000")
    tokens = report("spaCy's tokenizer", timed(lambda some: docs.extend(tokenizer.pipe(some))))
    parses = report("spaCy's pipeline", timed(lambda some: [*pipeline.pipe(some)], few))
    component = with_component.get_pipe("wsd")
    ways = {
        "`label_many`": timed(model.label_many),
        "`label`, a call each": timed(lambda some: [*map(model.label, some)], few),
        "`explain`, a call each": timed(lambda some: [*map(model.explain, some)], few),
        "The component, `pipe`": timed(lambda _: [*component.pipe(docs)]),
        "The component, a call each": timed(lambda _: [*map(component, docs[:few])], few),
    }
    if lesk := _lesk(model, texts[:few]):
        ways["NLTK's Lesk"] = timed(lesk, few)
    for name, timing in ways.items():
        report(name, timing, the_tokenizer=tokens, the_pipeline=parses)


def _lesk(model: wsd.Model, texts: Sequence[str]) -> Callable[[Sequence[str]], object] | None:
    """If NLTK and its WordNet are installed. It is told the targets, and splits at spaces."""
    try:
        from nltk.corpus import wordnet
        from nltk.wsd import lesk

        wordnet.ensure_loaded()
    except (ImportError, LookupError):
        return None
    targets = {one: [hit.target for hit in model.finder.find(one)] for one in texts}
    return lambda some: [lesk(one.split(), word) for one in some for word in targets[one]]
