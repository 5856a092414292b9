"""How often the intervals hold the truth, and how wide they are, by simulation.

    python -m benchmarks.audit DATA [--split train]

Each word is bootstrapped from its seeds. Its true senses then answer many audits of its labels.
`--split train` takes the data on which the audit's constants were set.
"""

import argparse
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.stats import binom

from benchmarks.bootstrapping import ENGLISH, SPANISH
from wsd.api.fitting import checked_config
from wsd.core.config import Config, Sense, Target
from wsd.evaluation.estimates import Checked, Estimate, Estimator, thresholds
from wsd.evaluation.pseudowords import MASK, masked_rows
from wsd.evaluation.scores import wilson_interval
from wsd.evaluation.shares import Sizes, share_interval
from wsd.evaluation.strata import stratify
from wsd.learn.fit import fit
from wsd.learn.material import Material
from wsd.learn.method import Method
from wsd.learn.source import TableSource
from wsd.model.labelling import label_occurrences
from wsd.readers.corpus.listing import Corpus
from wsd.readers.examples.reader import read_examples
from wsd.readers.files.small_files import read_files
from wsd.readers.options import ReadOptions
from wsd.spark.extract import extract
from wsd.text.analysis import Analysis, analyse
from wsd.text.occurrences import by_target, document_numbers, example_table, with_columns

ROWS, TIMES, PRECISION = 100, 300, 0.95
COPIES = 100  # of each CoarseWSD example, or 100 rows would be a large part of all there is


class Population(NamedTuple):
    """Every label of a word, beside the truth."""

    name: str
    senses: np.ndarray
    confidences: np.ndarray
    truths: np.ndarray
    documents: np.ndarray


def examples_by_target(path: Path) -> dict[str, pa.Table]:
    examples = read_examples(read_files(str(path), "examples"), ReadOptions(), labelled=True)
    return dict(by_target(analyse(example_table(examples), Analysis())))


def gold(examples: pa.Table) -> list[str]:
    return [senses[0] for senses in examples["senses"].to_pylist()]


def labelled(target: Target, language: str, learned_from: pa.Table, scored: pa.Table) -> Population:
    material = Material.from_seeds(Config((target,), language))
    source = TableSource(learned_from.drop_columns("senses"))
    models = fit(source, material, Method(Analysis(language)))
    labels = label_occurrences(scored, models, marked=True)
    named = [sense.name for sense in target.senses]
    return Population(
        target.name,
        np.array(labels["sense"].to_pylist(), object),
        labels["confidence"].fill_null(0).to_numpy(),
        np.array([sense if sense in named else "other" for sense in gold(labels)], object),
        document_numbers(labels),
    )


def coarsewsd(folder: Path, split: str, *, left_out: bool) -> Iterator[Population]:
    """With `left_out`, the words with three senses or more, without seeds for the last."""
    training = examples_by_target(folder / "train.jsonl.gz")
    scored = examples_by_target(folder / f"{split}.jsonl.gz")
    for target in checked_config(folder / "seeds.yaml", needs_seeds=True).targets:
        target = replace(target, senses=target.senses[:-1]) if left_out else target
        if len(target.senses) > 1:
            name, *columns = labelled(target, "en", training[target.name], scored[target.name])
            yield Population(name, *(np.repeat(column, COPIES) for column in columns))


def pseudowords(corpus: Path, pairs: list[dict], language: str) -> Iterator[Population]:
    """Every occurrence in every article, so that the senses come in bursts."""
    for seeds in pairs:
        forms = Material.from_seeds(Config(tuple(map(Target, seeds)), language)).forms
        analyses = dict.fromkeys(forms, Analysis(language))
        found = extract(Corpus.at(str(corpus)).shards(), forms, analyses, make_rows=masked_rows)
        rows = found.occurrences.orderBy("source", "position", "start_char").toArrow()
        rows = rows.append_column("senses", pa.array([[one] for one in rows["target"].to_pylist()]))
        senses = tuple(Sense(word, tuple(own)) for word, own in seeds.items())
        target = Target("_".join(seeds), senses, (MASK,))
        rows = with_columns(rows, {"target": pa.repeat(target.name, len(rows))})
        yield labelled(target, language, rows, rows)


def audits(
    labels: Population, rows: int, times: int, scored: Population
) -> Iterator[list[Checked]]:
    """Drawn as `wsd audit` draws them from `labels`, with the senses and truths of `scored`."""
    random = np.random.default_rng(0)
    has = {sense: labels.senses == sense for sense in set(labels.senses)}
    plan = stratify({one: Counter(labels.confidences[has[one]].tolist()) for one in has}, rows)
    strata = np.zeros(len(labels.senses), int)
    for at, one in enumerate(plan):
        strata[has[one.sense] & (labels.confidences >= one.least_confidence)] = at
    members = [np.flatnonzero(strata == at) for at in range(len(plan))]
    for _ in range(times):
        yield [
            Checked(stratum, scored.senses[at], scored.confidences[at], scored.truths[at])
            for (stratum, count), own in zip(plan.items(), members, strict=True)
            for at in random.choice(own, count, replace=False)
        ]


def intervals(labels: Population, scored: Population) -> np.ndarray:
    """Per sense: how often each interval holds, and the share's width beside plain random rows'."""
    senses = sorted(set(scored.truths))
    estimators = [
        Estimator(rows, {*senses, "other"}) for rows in audits(labels, ROWS, TIMES, scored)
    ]
    figures = []
    for sense in senses:
        given, true = scored.senses == sense, scored.truths == sense
        held = [np.nan, np.nan]  # of a sense that the model never gives
        if given.any():
            held[0] = np.mean(
                [holds(one.precision(sense), true[given].mean()) for one in estimators]
            )
            held[1] = np.mean([holds(one.recall(sense), given[true].mean()) for one in estimators])
        shares = [one.share(sense) for one in estimators]
        widths = [np.diff(wilson_interval(count, ROWS))[0] for count in range(ROWS + 1)]
        plain = binom.pmf(range(ROWS + 1), ROWS, true.mean()) @ widths
        width = np.mean([one.high - one.low for one in shares]) / plain
        figures.append([*held, np.mean([holds(one, true.mean()) for one in shares]), width])
    return np.array(figures)


def holds(estimate: Estimate, truth: float) -> bool:
    return estimate.low <= round(truth, 4) <= estimate.high


def promises(labels: Population) -> Iterator[bool]:
    """For each confidence that an audit names, whether it truly reaches the precision."""
    for rows in audits(labels, 3 * ROWS, TIMES // 10, labels):
        for sense, least in thresholds(rows, {*labels.truths, "other"}, PRECISION).items():
            if not least.more_rows:
                kept = (labels.senses == sense) & (labels.confidences >= least.confidence)
                yield (labels.truths[kept] == sense).mean() >= PRECISION


def exported_shares(labels: Population, documents: int) -> np.ndarray:
    """How often a share's interval from so many documents holds; and one that ignores documents."""
    random, is_first = np.random.default_rng(0), labels.truths == min(labels.truths)
    sizes, counts = np.bincount(labels.documents), np.bincount(labels.documents, is_first)
    held = []
    for chosen in random.integers(len(sizes), size=(10 * TIMES, documents)):
        count, total = counts[chosen].sum(), sizes[chosen].sum()
        ours = share_interval(
            count, Sizes(documents, total, (sizes[chosen] ** 2).sum(), sizes[chosen].max())
        )
        held.append(
            [low <= is_first.mean() <= high for low, high in (ours, wilson_interval(count, total))]
        )
    return np.mean(held, axis=0)


def print_intervals(name: str, pairs: Sequence[tuple[Population, Population]]) -> None:
    figures = np.vstack([intervals(*pair) for pair in pairs])
    *held, width = np.nanmean(figures, axis=0)
    accuracy = np.mean([np.mean(scored.senses == scored.truths) for _, scored in pairs])
    cells = " | ".join(f"{100 * one:.1f}" for one in (accuracy, *held, np.nanmin(figures[:, :3])))
    print(f"| {name} | {len(pairs)} | {cells} | {width:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with coarsewsd, enwiki and eswiki")
    parser.add_argument("--split", choices=("train", "test"), default="test")
    data, split = vars(parser.parse_args()).values()
    logging.disable(logging.WARNING)
    wiki = ("enwiki", ENGLISH, "en") if split == "test" else ("eswiki", SPANISH, "es")
    named = {one.name: one for one in coarsewsd(data / "coarsewsd", split, left_out=False)}
    partly = list(coarsewsd(data / "coarsewsd", split, left_out=True))
    merged = list(pseudowords(data / wiki[0], *wiki[1:]))
    print("| Labels | Words | Right | Precision | Recall | Share | Worst | Width |")
    print_intervals("CoarseWSD", [(one, one) for one in named.values()])
    print_intervals("Pseudowords", [(one, one) for one in merged])
    print_intervals("CoarseWSD, a sense left out", [(one, one) for one in partly])
    print_intervals("Those audits, for all senses", [(one, named[one.name]) for one in partly])
    kept = [one for labels in (*named.values(), *merged) for one in promises(labels)]
    print(f"Of {len(kept)} confidences named for {PRECISION}, {np.mean(kept):.1%} reach it.")
    print("| Documents | Share holds | Worst word | Next worst | Ignoring documents |")
    for documents in (20, 200, 1000):
        ours, plain = np.transpose([exported_shares(one, documents) for one in merged])
        cells = (f"{100 * one:.1f}" for one in (ours.mean(), *np.sort(ours)[:2], plain.mean()))
        print(f"| {documents:,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
