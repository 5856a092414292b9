"""Extraction, labelling and the DataFrame API in a running session, beside ordinary code."""

import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import wsd
from benchmarks.speed import baseline
from benchmarks.speed.inputs import Input, documents_of, large, small
from benchmarks.speed.session import (
    SURFACE,
    consume,
    extracted,
    extraction,
    labelling,
    on_unseen_text,
)
from benchmarks.speed.timing import Timing, best_of, report
from wsd.core.config import Target
from wsd.spark.frames import by_document, without_needless_windows
from wsd.spark.label import label
from wsd.system.session import spark_session
from wsd.text.forms import with_forms

OTHER_WORDS = {
    "twelve other words": "bank cell court match organ press scale seal stock suit train wave",
    "three frequent words": "time state work",
}
_WARM_BASELINE = """
import sys
from benchmarks.speed.baseline import warm_seconds
print(*warm_seconds(sys.argv[1], sys.argv[2], sys.argv[3:]))
"""
_EXAMPLE_DOCUMENTS = 1500


def run(data: Path) -> None:
    inputs = small(), large(data)
    # The baselines come first, while this process has no JVM.
    baselines = [warm_baselines(one.name, one.corpus, one.forms, data) for one in inputs]
    for given, both in zip(inputs, baselines, strict=True):
        _time_all(given, both)
    for name, words in OTHER_WORDS.items():
        targets = [with_forms(Target(word), "en") for word in words.split()]
        timing = on_unseen_text(extraction(given.corpus, targets), 2)
        report(f"large: `surface` extraction of {name}", timing, the_scan=both["the_scan"])


def warm_baselines(name: str, corpus: Path, forms: list[str], data: Path) -> dict[str, Timing]:
    other_text = data / "coarsewsd/corpus.jsonl.gz"
    command = sys.executable, "-c", _WARM_BASELINE, corpus, other_text, *forms
    printed = subprocess.run(command, check=True, capture_output=True).stdout
    scan, slow = (Timing(float(seconds)) for seconds in printed.split()[-2:])
    return {
        "the_scan": report(f"{name}: the scan", scan),
        "the_baseline": report(f"{name}: the baseline", slow),
    }


def _time_all(given: Input, baselines: dict[str, Timing]) -> None:
    def show(name: str, timing: Timing, **more: Timing) -> Timing:
        return report(f"{given.name}: {name}", timing, **(more or baselines))

    documents = baseline.documents(spark_session(), str(given.corpus))
    estimator, fitted = wsd.SenseEstimator(config=given.config), []
    show("DataFrame API, `fit`", on_unseen_text(lambda: fitted.append(estimator.fit(documents)), 2))
    model = fitted[0].model
    transformed = fitted[0].transform(documents).select("labels")
    show("DataFrame API, `transform`", on_unseen_text(lambda: consume(transformed)))

    show("`surface` extraction", on_unseen_text(extraction(given.corpus, given.targets)))
    work = labelling(given.corpus, model.targets)
    first = show("`surface` extraction and labelling", on_unseen_text(work))
    show("the same, with every chunk known to the tokenizer", best_of(3, work))
    with closing(extracted(given.corpus, given.targets)) as found:
        stored = by_document(
            without_needless_windows(found.occurrences, [SURFACE]), found.found.total()
        )
        again = best_of(3, lambda: consume(label(stored, model.targets)))
        moved = stored.mapInArrow(lambda batches: (one[:0] for one in batches), stored.schema)
        floor = best_of(3, lambda: consume(moved))
        spans = found.occurrences.select("doc_id", "start_char", "end_char", "word").collect()
    show("relabelling", again, the_first_labelling=first)
    show("of which, bringing the rows to Python", floor, the_first_labelling=first)
    _check_against_plain_search(given, spans)

    work = labelling(given.corpus, _from_examples(model, given).targets)
    times = 2 if given == small() else 1  # the first run of all loads the pipeline
    show("`parsed` extraction and labelling", on_unseen_text(work, times))


def _from_examples(model: wsd.Model, given: Input) -> wsd.Model:
    """Such a model has the most features. Its examples are the other model's labels."""
    texts = [row["text"] for row in documents_of(given.shards[:3])][:_EXAMPLE_DOCUMENTS]
    examples = [
        wsd.Example("", one.target, text, one.start_char, one.end_char, (one.sense,))
        for text, labels in zip(texts, model.label_many(texts), strict=True)
        for one in labels
        if one.sense
    ]
    forms = {target.name: {"forms": list(target.forms)} for target in given.targets}
    return wsd.train(examples, config={"targets": forms})


def _check_against_plain_search(given: Input, spans: list) -> None:
    # An underscore separates words for us, and a combining accent does not.
    forms = "|".join(given.forms)
    pattern = re.compile(rf"(?<![^\W_])(?:{forms})(?![^\W_]|[\u0300-\u036f])", re.IGNORECASE)
    expected = {
        (row["id"], *match.span(), match[0])
        for shard in given.shards
        for row in documents_of([shard])
        for match in pattern.finditer(row["text"])
    }
    different = expected ^ set(map(tuple, spans))
    # It also takes words in addresses and markup.
    assert len(different) <= len(expected) / 1000, sorted(different)[:10]
    print(f"A plain search finds {len(expected):,} occurrences, and differs on {len(different)}.")
