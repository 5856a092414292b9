"""Accuracy from examples: python -m benchmarks.supervised DATA [SECTION...]"""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np
import pyarrow as pa

from benchmarks.supervised_data import (
    PARSED,
    SETS,
    Data,
    accuracy,
    answers_on,
    few_examples,
    run_sections,
    show_row,
    trained,
    without_senses,
)
from wsd.evaluation.judging import cross_validate
from wsd.evaluation.scores import Judged, score
from wsd.learn.examples.hierarchy import LEVELS, hierarchical_lists
from wsd.readers.examples.reader import read_examples
from wsd.readers.options import ReadOptions
from wsd.text.analysis import WHOLE_SENTENCE, Analysis
from wsd.text.occurrences import by_target, example_table

UNTRAINABLE = ("deaf", "disability", "hurdle", "rabbit", "steering")


def headline(data: Data) -> None:
    show_row("Data", "Commonest", "yarowsky", "Default", "95%", "Calibration error", "Surface")
    for name in SETS:
        parts = data.table(name, "train"), data.table(name, "test")
        answers = answers_on(*parts)
        scores = score(answers)
        show_row(
            name,
            accuracy(name, [one._replace(sense=one.baseline) for one in answers]),
            accuracy(name, answers_on(*parts, preset="yarowsky")),
            accuracy(name, answers),
            f"±{50 * np.ptp(scores['recall_interval']):.1f}",
            f"{scores['calibration_error']:.3f}",
            accuracy(name, answers_on(*parts, analysis=Analysis("en"))),
        )


def reach(data: Data) -> None:
    """What parsing only the tokens near the target costs, against parsing its whole sentence."""
    show_row("Data", "Near the target", "Whole sentence")
    for name in SETS:
        runs = (
            answers_on(data.table(name, "train", one), data.table(name, "test", one), analysis=one)
            for one in (PARSED, replace(PARSED, reach=WHOLE_SENTENCE))
        )
        show_row(name, *(accuracy(name, answers) for answers in runs))


def inventory(data: Data) -> None:
    """What the inventory adds, at each grain; then SENSEVAL-1 task by task."""
    show_row("Data", "Method", "Inventory", "Fine", "Mixed", "Coarse")
    by_task: dict[str, list[list[Judged]]] = defaultdict(list)
    for name in SETS[:2]:
        train, test = data.table(name, "train"), data.table(name, "test")
        known = data.inventory(name)
        for preset in ("yarowsky", None):
            for given in (None, known):
                answers = answers_on(train, test, preset=preset, inventory=given)
                grains = score(answers, known.parents)["grains"].values()
                recalls = (100 * grain["recall"] for grain in grains)
                show_row(name, preset or "default", "yes" if given else "no", *recalls)
                if name == "senseval1":
                    for task, own in _by_task(test, answers).items():
                        by_task[task].append(own)
    show_row("Task", "Examples", "yarowsky", "with inventory", "Default", "with inventory")
    for task, runs in sorted(by_task.items()):
        show_row(task, len(runs[0]), *(accuracy(task, answers) for answers in runs))


def _by_task(test: pa.Table, answers: list[Judged]) -> dict[str, list[Judged]]:
    ids = [one for _, rows in by_target(test) for one in rows["doc_id"].to_pylist()]
    tasks = defaultdict(list)
    for id, answer in zip(ids, answers, strict=True):
        task = id.partition(".")[0]
        for group in (task, f"(all {task[-1]})", "(all)"):
            tasks[group].append(answer)
    return tasks


def ablation(data: Data) -> None:
    """Five-fold cross-validation on SENSEVAL-1's training part, as in the paper."""
    train, known = data.table("senseval1", "train"), data.inventory("senseval1")
    variants = {
        "Three levels": hierarchical_lists,
        "Part of speech only": lambda *inputs: hierarchical_lists(*inputs[:2], {}, LEVELS[:1]),
        "Flat": lambda *inputs: hierarchical_lists(*inputs[:2], {}, ()),
    }
    for name, variant in variants.items():
        with patch("wsd.learn.examples.hierarchy.hierarchical_lists", variant):
            answers = cross_validate(train, 5, partial(trained, preset="yarowsky", inventory=known))
        show_row(name, accuracy("senseval1", answers))


def dictionary(data: Data) -> None:
    """The five words that SENSEVAL-1 gave no examples of."""
    files = data.originals("senseval1", *(f"TEST/{word}" for word in UNTRAINABLE))
    keys = data.originals("senseval1", "sampletask.key")
    test = example_table(read_examples(files, ReadOptions(), labelled=True, keys=keys))
    known = data.inventory("senseval1")
    show_row("Method", *UNTRAINABLE, "All", "All, coarse")
    for preset in ("yarowsky", None):
        for train in (test[:0], without_senses(test)):
            scores = score(answers_on(train, test, preset=preset, inventory=known), known.parents)
            recalls = [scores["targets"][word]["recall"] for word in UNTRAINABLE]
            recalls += [scores["recall"], scores["grains"]["coarse"]["recall"]]
            name = (preset or "default") + ", bootstrapped on the test text" * bool(len(train))
            show_row(name, *(100 * recall for recall in recalls))


def corpus(data: Data) -> None:
    """A few examples per sense, without and with the other training texts as unlabelled corpus.

    With all examples, the only text left is that of the test part.
    """
    train, test = data.table("coarsewsd", "train"), data.table("coarsewsd", "test")
    sizes = {size: few_examples(train, size) for size in (3, 10)}
    sizes["all"] = pa.concat_tables([train, without_senses(test)])
    show_row("coarsewsd, examples per sense", "Default", "with corpus", "yarowsky", "with corpus")
    for size, rows in sizes.items():
        tables = rows.filter(rows["senses"].is_valid()), rows
        runs = (answers_on(t, test, preset=p) for p in (None, "yarowsky") for t in tables)
        show_row(size, *(accuracy("coarsewsd", answers) for answers in runs))


if __name__ == "__main__":
    sections = (headline, reach, inventory, ablation, dictionary, corpus)
    run_sections({section.__name__: section for section in sections}, __doc__)
