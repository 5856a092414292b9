"""The experiment of Eker (2007) on one pseudoword: supervised, bootstrapped, and by threshold."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wsd.core.config import OTHER, Sense, Target
from wsd.core.errors import InputError
from wsd.evaluation.pseudowords import MASK, Splits
from wsd.features.extractor import extract_features
from wsd.learn.fit import fit
from wsd.learn.material import Material
from wsd.learn.method import Method
from wsd.learn.seeds.counting import count_labels, relabel
from wsd.learn.seeds.evidence import TableEvidence
from wsd.learn.seeds.seeded import survey_seeds
from wsd.learn.source import TableSource
from wsd.learn.thesis import THRESHOLD, Gold, ThesisList, ThesisLoop, answers, eker_list, prune
from wsd.model.labelling import label_occurrences
from wsd.model.target_model import TargetModel
from wsd.text.analysis import analyse
from wsd.text.occurrences import places_of, with_columns


class Accuracy(NamedTuple):
    precision: float  # right answers, of those given
    recall: float  # right answers, of all occurrences
    f1: float  # the mean over the named words

    @classmethod
    def of(cls, answers: np.ndarray, senses: np.ndarray, named: int) -> "Accuracy":
        right = int((answers == senses).sum())
        sides = [(answers == word, senses == word) for word in range(named)]
        f1 = fmean(2 * (given & own).sum() / (given.sum() + own.sum()) for given, own in sides)
        return cls(right / max(int((answers >= 0).sum()), 1), right / len(senses), f1)


@dataclass
class Result:
    """A finished list on the test set, and for a bootstrap, each iteration on each set."""

    precision: float
    recall: float
    f1: float
    rules: int
    iterations: list[dict[str, Accuracy]] = field(default_factory=list)

    def figures(self) -> dict[str, float]:
        return {
            "precision": self.precision,
            "recall": self.recall,
            "f1": self.f1,
            "rules": self.rules,
        }


class Experiment:
    def __init__(self, splits: Splits, seeds: Mapping[str, Sequence[str]], method: Method) -> None:
        """A word that `seeds` lacks is an unnamed sense."""
        self._named, self._method, analysis = len(seeds), method, method.analysis
        self._splits = Splits(*(analyse(_as_named(one, seeds), analysis) for one in splits))
        is_closed = [OTHER] not in self._splits.training["senses"].to_pylist()
        self._words = [*seeds] if is_closed else [*seeds, OTHER]
        senses = tuple(Sense(word, tuple(own)) for word, own in seeds.items())
        name = splits.training["target"][0].as_py()
        self._target = Target(name, senses, (MASK,), all_senses_named=is_closed)
        self._evidence = TableEvidence(self._splits.training)
        [self._seeded] = survey_seeds(
            self._evidence, [self._target], analysis, method.from_seeds
        ).values()
        if len(self._seeded.check.seeded) < len(seeds):
            raise InputError(
                "Every named word needs a seed that occurs near it in the training set."
            )
        self._features, self._gold = {}, {}
        for name, table in self._splits._asdict().items():
            self._features[name] = extract_features(table, analysis, self._seeded.request.features)
            words = [self._words.index(word) for (word,) in table["senses"].to_pylist()]
            self._gold[name] = Gold(self._features[name].over(self._seeded.rules), np.array(words))

    def bootstrapped(self, threshold: float = THRESHOLD) -> Result:
        """Only the thesis's method sees gold labels, to prune and to stop."""
        name = self._target.name
        learner = self._method.from_seeds.start(self._evidence, {name: self._seeded})[name]
        if isinstance(learner, ThesisLoop):
            gold = {key: self._gold[key] for key in ("held_out", "validation")}
            learner = ThesisLoop(self._seeded, threshold=threshold, **gold)
        iterations = []
        while not learner.converged:
            step = learner.relabelling()
            learner.rank_rules(self._evidence.count({name: step})[name])
            rules = learner.learned().rules
            # As in the thesis, the training figures are those of the sets that the list came from.
            found = {"training": relabel(self._evidence.blocks[name], step)[0]}
            for key in ("validation", "test"):
                places = places_of(getattr(self._splits, key))
                probabilities, answered, _ = rules.apply(self._features[key], places)
                found[key] = np.where(answered, probabilities.argmax(axis=1), -1)
            iterations.append(
                {key: Accuracy.of(found[key], self._gold[key].senses, self._named) for key in found}
            )
        return Result(*iterations[-1]["test"], len(rules.rules), iterations)

    def supervised(self, threshold: float = THRESHOLD, *, pruned: bool = True) -> Result:
        if self._method.from_examples is not ThesisList:
            material = Material({self._target.name: self._target}, self._splits.training)
            return self._tested(fit(TableSource(), material, self._method)[self._target.name])
        training, vocabulary = self._gold["training"], self._seeded.rules
        counts = count_labels(training.values, np.eye(len(self._words))[training.senses])
        rules = eker_list(vocabulary, counts, threshold)
        rules = prune(rules, vocabulary, self._gold["held_out"]) if pruned else rules
        test = self._gold["test"]
        found = answers(rules, vocabulary, test.values)
        return Result(*Accuracy.of(found, test.senses, self._named), len(rules.rules))

    def _tested(self, model: TargetModel) -> Result:
        labels = label_occurrences(self._splits.test, {self._target.name: model}, marked=True)
        found = [self._words.index(word) if word else -1 for word in labels["sense"].to_pylist()]
        rules = sum(len(one.rules) for one in model.lists.values())
        return Result(*Accuracy.of(np.array(found), self._gold["test"].senses, self._named), rules)


def _as_named(rows: pa.Table, named: Collection[str]) -> pa.Table:
    senses = [own if own[0] in named else [OTHER] for own in rows["senses"].to_pylist()]
    return with_columns(rows, {"senses": pa.array(senses)})
