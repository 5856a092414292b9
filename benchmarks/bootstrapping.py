"""Accuracy from seeds: python -m benchmarks.bootstrapping DATA [SECTION...]"""

import json
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import mean

import numpy as np
import pyarrow as pa

from wsd.core.config import Config, Target
from wsd.evaluation.experiment import Experiment
from wsd.evaluation.pseudowords import Splits, split_by_document
from wsd.learn.fit import fit
from wsd.learn.material import Material
from wsd.learn.method import Method
from wsd.learn.source import TableSource
from wsd.model.prediction import predict
from wsd.readers.configuration import read_config
from wsd.readers.corpus.listing import Corpus, list_shards
from wsd.readers.examples.reader import read_examples
from wsd.readers.files.small_files import read_files
from wsd.readers.options import ReadOptions
from wsd.spark.extract import extract
from wsd.text.analysis import Analysis
from wsd.text.forms import forms_of, with_forms
from wsd.workflow.explore import pseudoword_occurrences

ENGLISH = [
    {"banana": ["fruit"], "sky": ["blue"]},
    {"lecture": ["university"], "lesson": ["learn"]},
    {"wine": ["grape"], "engine": ["fuel"]},
    {"doctor": ["patient"], "bridge": ["river"]},
    {"piano": ["violin"], "tennis": ["tournament"]},
    {"salt": ["water"], "silver": ["gold"]},
]
SPANISH = [
    {"iglesia": ["católica"], "isla": ["mar"]},
    {"película": ["director"], "batalla": ["ejército"]},
    {"planeta": ["órbita"], "novela": ["escritor"]},
    {"música": ["compositor"], "río": ["agua"]},
]
# No setting was chosen on these words.
FIVE = [
    {
        "river": ["water", "flow", "valley"],
        "film": ["director", "actor", "movie"],
        "army": ["troops", "battle", "soldiers"],
        "species": ["genus", "animals", "habitat"],
        "court": ["judge", "law", "appeal"],
    },
    {
        "island": ["sea", "coast", "archipelago"],
        "album": ["song", "band", "released"],
        "church": ["catholic", "christian", "bishop"],
        "energy": ["electricity", "heat", "power"],
        "language": ["spoken", "dialect", "grammar"],
    },
]
THESIS = Method.chosen(Config(), True, preset="eker")


@cache
def _occurrences(corpus: Path, words: tuple[str, ...], language: str) -> pa.Table:
    return pseudoword_occurrences(Corpus.at(str(corpus), {}, None), words, language)


def splits_of(corpus: Path, words: tuple[str, ...], language: str = "en", draw: int = 0) -> Splits:
    """Draw 0 is the command's own split. The others take the documents in other orders."""
    table = _occurrences(corpus, words, language)
    hashes = pa.array(table["text_hash"].to_numpy() * (1 + draw * 2_654_435_762))
    return split_by_document(
        table.set_column(table.schema.get_field_index("text_hash"), "text_hash", hashes), words
    )


def _pseudowords(corpus: Path, pairs: list[dict], language: str, thesis: bool) -> None:
    print(
        "| Pseudoword | Test size | Five splits | Default | Supervised |"
        + " Thesis | Supervised |" * thesis
    )
    rows, default = [], Method(Analysis(language))
    for seeds in pairs:
        splits = splits_of(corpus, tuple(seeds), language)
        experiments = [Experiment(splits, seeds, default)]
        experiments += [Experiment(splits, seeds, THESIS)] if thesis else []
        draws = (splits_of(corpus, tuple(seeds), language, draw) for draw in range(5))
        five = mean(Experiment(one, seeds, default).bootstrapped().recall for one in draws)
        rows.append(
            [five] + [o.recall for e in experiments for o in (e.bootstrapped(), e.supervised())]
        )
        name = f"{'_'.join(seeds)} ({', '.join(own[0] for own in seeds.values())})"
        print(f"| {name} | {len(splits.test)} | {_percents(rows[-1])} |", flush=True)
    print(f"| mean | | {_percents(np.mean(rows, axis=0))} |")


def pseudowords(data: Path) -> None:
    _pseudowords(data / "enwiki", ENGLISH, "en", thesis=True)


def spanish(data: Path) -> None:
    _pseudowords(data / "eswiki", SPANISH, "es", thesis=False)


def one_of_five(data: Path) -> None:
    """One named word among five, as `wsd pseudoword --shares` does it. Each word takes its turn."""
    print("| Share | Trials | Test occurrences of the word | F1 | Supervised |")
    for share in (30, 5, 1):
        rows = []
        for seeds in FIVE:
            table = _occurrences(data / "enwiki", tuple(seeds), "en")
            for word in seeds:
                splits = split_by_document(table, [word, *sorted(set(seeds) - {word})], [share])
                experiment = Experiment(splits, {word: seeds[word]}, Method())
                size = splits.test["senses"].to_pylist().count([word])
                rows.append([size, experiment.bootstrapped().f1, experiment.supervised().f1])
        size, *scores = np.mean(rows, axis=0)
        print(f"| {share}% | {len(rows)} | {size:.0f} | {_percents(scores)} |", flush=True)


def coarsewsd(data: Path) -> None:
    """Learn from the unlabelled corpus, with the given seeds and with worse ones."""
    folder = data / "coarsewsd"
    config = read_config(*read_files(str(folder / "seeds.yaml"), "")[0], "utf-8", needs_seeds=True)
    targets = [with_forms(target, "en") for target in config.targets]
    forms = {target.name: forms_of(target) for target in targets}
    shards = list_shards(str(folder / "corpus.jsonl.gz"), ReadOptions())
    found = extract(shards, forms, dict.fromkeys(forms, Analysis())).occurrences.toArrow()
    test = read_examples(
        read_files(str(folder / "test.jsonl.gz"), ""), ReadOptions(), labelled=True
    )

    def scores(targets: list[Target], method: Method) -> list[float]:
        models = fit(TableSource(found), Material({one.name: one for one in targets}), method)
        return _scores(test, predict(test, models))

    variants = {
        "Three seeds per sense": [targets],
        "One seed per sense": [[_one_seed(t, kept) for t in targets] for kept in range(3)],
        "One seed moved to the wrong sense": [[_misled(t, at) for t in targets] for at in range(3)],
    }
    print("| Seeds | Accuracy | Macro-F1 | Confidence ≥ 0.9 | Right among those |")
    for name, runs in variants.items():
        print(f"| {name} | {_percents(np.mean([scores(r, Method()) for r in runs], axis=0))} |")
    print(f"| Three seeds, `--preset eker` | {_percents(scores(targets, THESIS))} |")


def _one_seed(target: Target, kept: int) -> Target:
    return replace(target, senses=tuple(replace(s, seeds=(s.seeds[kept],)) for s in target.senses))


def _misled(target: Target, at: int) -> Target:
    """The first sense gets one of the second's seeds in place of one of its own."""
    first, second, *rest = target.senses
    first = replace(first, seeds=(*first.seeds[:at], second.seeds[at], *first.seeds[at + 1 :]))
    second = replace(second, seeds=second.seeds[:at] + second.seeds[at + 1 :])
    return replace(target, senses=(first, second, *rest))


def _scores(examples, predictions) -> list[float]:
    targets = np.array([example.target for example in examples])
    gold = np.array([example.senses[0] for example in examples])
    found = np.array([one.sense or "" for one in predictions])
    sure = np.array([(one.confidence or 0) >= 0.9 for one in predictions])
    accuracies, f1s = [], []
    for own in (targets == name for name in set(targets)):
        accuracies.append(np.mean(gold[own] == found[own]))
        sides = [(gold[own] == sense, found[own] == sense) for sense in set(gold[own])]
        f1s.append(mean(2 * (a & b).sum() / (a.sum() + b.sum()) for a, b in sides))
    return [mean(accuracies), mean(f1s), sure.mean(), np.mean(gold[sure] == found[sure])]


def figures(data: Path) -> None:
    """The thesis's figures 3.2 to 3.4, into docs/images."""
    from matplotlib import pyplot

    seeds = ENGLISH[0]
    experiment = Experiment(splits_of(data / "enwiki", tuple(seeds)), seeds, THESIS)
    thresholds = np.arange(1, 4.1, 0.5)
    pruned, whole = (
        [experiment.supervised(t, pruned=p) for t in thresholds] for p in (True, False)
    )
    iterations = experiment.bootstrapped().iterations
    figure, (sizes, accuracy, progress) = pyplot.subplots(1, 3, figsize=(13, 3.8), layout="tight")
    sizes.plot(thresholds, [one.rules for one in whole], "o-", label="before pruning")
    sizes.plot(thresholds, [one.rules for one in pruned], "x--", label="after pruning")
    sizes.set(title="3.2 List size", xlabel="threshold", ylabel="rules", yscale="log")
    for measure in ("precision", "recall"):
        accuracy.plot(
            thresholds, [100 * getattr(one, measure) for one in pruned], "o-", label=measure
        )
    accuracy.plot([2], [77.7], "k*", markersize=11, label="published recall")
    accuracy.set(title="3.3 Supervised accuracy", xlabel="threshold", ylabel="%")
    for colour, name in enumerate(iterations[0]):
        for measure, style in (("precision", ":"), ("recall", "-")):
            values = [100 * getattr(one[name], measure) for one in iterations]
            progress.plot(values, f"C{colour}{style}", label=f"{name} {measure}")
    progress.axhline(74, color="k", linewidth=0.8, label="published test recall")
    progress.set(title="3.4 Bootstrapped accuracy", xlabel="iteration", ylabel="%")
    for axes in figure.axes:
        axes.legend(fontsize=8)
    figure.savefig(Path(__file__).parent.parent / "docs/images/thesis.png", dpi=90)
    print(json.dumps({"pruned": pruned[2].figures(), "unpruned": whole[2].figures()}), iterations)


def _percents(values) -> str:
    return " | ".join(f"{100 * value:.1f}" for value in values)


if __name__ == "__main__":
    sections = {
        one.__name__: one for one in (pseudowords, one_of_five, coarsewsd, spanish, figures)
    }
    for name in sys.argv[2:] or sections:
        print(f"\n{name}")
        sections[name](Path(sys.argv[1]))
