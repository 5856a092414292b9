"""Timing work in a running Spark session."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from pyspark.sql import DataFrame

from benchmarks.speed.timing import Timing, best_of
from wsd.core.config import Target
from wsd.model.target_model import TargetModel
from wsd.readers.corpus.listing import list_shards
from wsd.readers.options import ReadOptions
from wsd.spark.extract import Extraction, extract
from wsd.spark.label import label
from wsd.system.session import cores, spark_session
from wsd.text.analysis import Analysis
from wsd.text.forms import forms_of
from wsd.text.lexicon import Lexicon
from wsd.text.tokenizer import tokenizer_for

SURFACE, PARSED = Analysis(), Analysis("en", "en_core_web_sm")


def on_unseen_text(work: Callable[[], object], times: int = 3) -> Timing:
    """The workers' tokenizers forget all chunks before each run, as if the text were new."""

    def forget(batches):
        tokenizer_for.cache_clear()
        tokenizer_for(Lexicon("en"))
        time.sleep(0.1)  # so that no worker takes two of the tasks
        return batches

    def once() -> Timing:
        tasks = spark_session().range(4 * cores(), numPartitions=4 * cores())
        consume(tasks.mapInArrow(forget, tasks.schema))
        return best_of(1, work)

    return min(once() for _ in range(times))


def extracted(corpus: Path, targets: Sequence[Target], analysis: Analysis = SURFACE) -> Extraction:
    forms = {target.name: forms_of(target) for target in targets}
    return extract(list_shards(str(corpus), ReadOptions()), forms, dict.fromkeys(forms, analysis))


def extraction(corpus: Path, targets: Sequence[Target]) -> Callable[[], None]:
    return lambda: extracted(corpus, targets).close()


def labelling(corpus: Path, models: Mapping[str, TargetModel]) -> Callable[[], None]:
    """From shards to labels, with nothing written."""
    targets = [model.target for model in models.values()]
    [analysis] = {model.analysis.ahead for model in models.values()}

    def work() -> None:
        with closing(extracted(corpus, targets, analysis)) as found:
            consume(label(found.occurrences, models))

    return work


def consume(frame: DataFrame) -> None:
    frame.write.format("noop").mode("overwrite").save()
