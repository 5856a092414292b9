"""The experiment of Eker (2007) on one pseudoword: supervised, bootstrapped, and by threshold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from wsd.core.config import Sense, Target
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
from wsd.text.occurrences import places_of


class Accuracy(NamedTuple):
    precision: float  # right answers, of those given
    recall: float  # right answers, of all occurrences

    @classmethod
    def of(cls, answers: np.ndarray, senses: np.ndarray) -> "Accuracy":
        right = int((answers == senses).sum())
        return cls(right / max(int((answers >= 0).sum()), 1), right / len(senses))


@dataclass
class Result:
    """A finished list on the test set, and for a bootstrap, each iteration on each set."""

    precision: float
    recall: float
    rules: int
    iterations: list[dict[str, Accuracy]] = field(default_factory=list)

    def figures(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "rules": self.rules}


class Experiment:
    def __init__(self, splits: Splits, seeds: Mapping[str, Sequence[str]], method: Method) -> None:
        """`seeds` has an entry per word, in the order that names the pseudoword."""
        self._words, self._method, analysis = list(seeds), method, method.analysis
        self._splits = Splits(*(analyse(table, analysis) for table in splits))
        senses = tuple(Sense(word, tuple(own)) for word, own in seeds.items())
        self._target = Target("_".join(seeds), senses, (MASK,))
        self._evidence = TableEvidence(self._splits.training)
        [self._seeded] = survey_seeds(
            self._evidence, [self._target], analysis, method.from_seeds
        ).values()
        if len(self._seeded.check.senses) < len(seeds):
            raise InputError("Every word needs a seed that occurs near it in the training set.")
        self._features, self._gold = {}, {}
        for name, table in self._splits._asdict().items():
            self._features[name] = extract_features(table, analysis, self._seeded.request.features)
            words = [self._words.index(word) for (word,) in table["senses"].to_pylist()]
            self._gold[name] = Gold(self._features[name].over(self._seeded.rules), np.array(words))

    def bootstrapped(self, threshold: float = THRESHOLD) -> Result:
        """Only the thesis's method sees gold labels, to prune and to stop."""
        name, learner = self._target.name, self._method.from_seeds(self._seeded)
        if isinstance(learner, ThesisLoop):
            gold = {key: self._gold[key] for key in ("held_out", "validation")}
            learner = ThesisLoop(self._seeded, threshold=threshold, **gold)
        iterations = []
        while not learner.converged:
            step = learner.relabelling()
            learner.rank_rules(self._evidence.count({name: step})[name])
            rules = learner.decision_list()
            # As in the thesis, the training figures are those of the sets that the list came from.
            found = {"training": relabel(self._evidence.blocks[name], step)[0]}
            for key in ("validation", "test"):
                places = places_of(getattr(self._splits, key))
                probabilities, answered, _ = rules.apply(self._features[key], places)
                found[key] = np.where(answered, probabilities.argmax(axis=1), -1)
            iterations.append(
                {key: Accuracy.of(found[key], self._gold[key].senses) for key in found}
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
        return Result(
            *Accuracy.of(answers(rules, vocabulary, test.values), test.senses), len(rules.rules)
        )

    def _tested(self, model: TargetModel) -> Result:
        labels = label_occurrences(self._splits.test, {self._target.name: model}, marked=True)
        found = [self._words.index(word) if word else -1 for word in labels["sense"].to_pylist()]
        rules = sum(len(one.rules) for one in model.lists.values())
        return Result(*Accuracy.of(np.array(found), self._gold["test"].senses), rules)
