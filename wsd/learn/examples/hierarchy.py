"""Yarowsky's hierarchy of decision lists (2000, section 2.3). Leave-one-out decides each split."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa

from wsd.core.inventory import lineage
from wsd.features import syntax as syntax
from wsd.features.matrix import fixed_point
from wsd.features.rich import ANY_WORD, IDIOM, INFLECTION, LEMMA, PART_OF_SPEECH
from wsd.features.types import Trait, Types
from wsd.learn.examples.interpolated import InterpolatedList, Smoothing
from wsd.learn.examples.labelled import ExampleLearner, Labelled
from wsd.model.decision_list import FIRST, DecisionList
from wsd.model.target_model import TOP

_COLLOCATIONS = (syntax.OBJECT_OF, syntax.HAS_OBJECT, syntax.HAS_PARTICLE, syntax.HAS_PREPOSITION)
_QUESTIONS = (syntax.MODIFIES, syntax.HAS_OBJECT)
# The types of feature that each level may split on, in the order in which they are tried.
LEVELS = (
    (PART_OF_SPEECH,),
    (
        IDIOM,
        *(relation.format(LEMMA) for relation in _COLLOCATIONS),
        *(relation.format(ANY_WORD) for relation in _QUESTIONS),
        INFLECTION,
    ),
)
# What a type of feature does to a rule's odds, beyond what its counts say.
_TRUST = {
    Trait.OWN: 2.4,
    **dict.fromkeys((Trait.COLLOCATION | Trait.LEMMA, Trait.IDIOM), 3.3),
    **dict.fromkeys((Trait.TOPIC, Trait.NEXT_CONTENT_WORD | Trait.LEMMA, Trait.LISTED_CLASS), 1.8),
    **dict.fromkeys((Trait.CLUSTER, Trait.TAG, Trait.TAG_PAIR), 0.75),
    Trait.TWO_AWAY: 0.85,
}
_MIN_EXAMPLES = 5  # for a list of their own
_MIN_GAIN = 1  # in right answers


class HierarchyLearner(ExampleLearner):
    name = "yarowsky"

    def learn(self, examples: Labelled) -> dict[str, DecisionList]:
        return hierarchical_lists(examples, self.senses, self.parents)


def hierarchical_lists(
    examples: Labelled,
    senses: Sequence[str],
    parents: Mapping[str, str],
    levels: Sequence[Sequence[str]] = LEVELS,
) -> dict[str, DecisionList]:
    """The lists by name. `parents` is the sense hierarchy, for splitting by subsense."""
    builder = _Builder(examples, senses, parents)
    builder.grow(TOP, np.arange(len(examples.labels)), levels)
    return dict(sorted(builder.lists.items(), key=lambda item: (item[0] != TOP, item[0])))


class _Builder:
    def __init__(
        self, examples: Labelled, senses: Sequence[str], parents: Mapping[str, str]
    ) -> None:
        self._examples, self._shares = examples, examples.shares()
        self._by_feature = examples.values.tocsc()
        self._types = Types.of(examples.rules)
        bonuses = np.log(self._types.factors(_TRUST))
        self._smoothing = Smoothing.estimate(
            examples.values, self._shares, self._types.numbers, bonuses
        )
        self._whole = InterpolatedList(examples.values, self._shares, self._smoothing)
        majors = [lineage(sense, parents)[-1] for sense in senses]
        self._majors, major_of = np.unique(majors, return_inverse=True)
        self._below = np.eye(len(self._majors))[major_of]  # sense × major sense
        self.lists: dict[str, DecisionList] = {}

    def grow(self, name: str, rows: np.ndarray, levels: Sequence[Sequence[str]]) -> None:
        """Make the named list for these examples, and the lists that it hands over to."""
        if not levels:
            self.lists[name] = self._terminal(name, rows)
            return
        splits = self._splits(rows, levels[0])
        if not splits:
            self.grow(name, rows, levels[1:])
            return
        next_lists: list[str | None] = []
        for column, taken in splits.items():
            step = self._examples.rules[column].as_py()
            is_pure = self._examples.labels[taken].all(axis=0).any()
            next_lists.append(None if is_pure else _name_below(name, step))
            if not is_pure:
                self.grow(_name_below(name, step), taken, levels[1:])
        # Whatever no split takes goes on through the rules learned from all of the examples.
        rest = self._terminal(name, rows)
        self.lists[name] = self._with_splits(rest, splits, next_lists)

    def _splits(self, rows: np.ndarray, templates: Sequence[str]) -> dict[int, np.ndarray]:
        """The features whose examples do better in a list of their own, with those examples."""
        unsplit = self._list(rows)
        right = np.zeros(len(self._shares))
        right[rows] = self._right(rows, unsplit.left_out[1])
        totals = unsplit.counts.sum(axis=1).round()
        remaining, splits = rows, {}
        for template in templates:
            columns = self._types.where(template)
            columns = columns[(totals[columns] >= _MIN_EXAMPLES) & (totals[columns] < len(rows))]
            for column in columns[np.argsort(-totals[columns], kind="stable")]:
                taken = np.intersect1d(remaining, self._by_feature[:, [column]].indices)
                if len(taken) < _MIN_EXAMPLES:
                    continue
                gain = self._right(taken, self._list(taken).left_out[1]).sum() - right[taken].sum()
                # A tie goes to the part of speech, since later input may be told it.
                if gain >= _MIN_GAIN or (gain == 0 and template == PART_OF_SPEECH):
                    splits[int(column)] = taken
                    remaining = np.setdiff1d(remaining, taken)
        return splits

    def _terminal(self, name: str, rows: np.ndarray) -> DecisionList:
        """A flat list, or one of major senses with a list of subsenses for each, if that wins."""
        flat = self._list(rows)
        seen = self._below * self._shares[rows].any(axis=0)[:, None]
        divided = np.flatnonzero(seen.sum(axis=0) > 1)
        if not len(divided) or seen.any(axis=0).sum() < 2:
            return self._decision_list(flat, rows)
        values, shares = self._examples.values[rows], self._shares[rows]
        coarse = InterpolatedList(values, shares @ self._below, self._smoothing)
        within = self._below.T * flat.prior  # major sense × sense
        within /= within.sum(axis=1, keepdims=True)
        chosen = coarse.left_out[1].argmax(axis=1)
        said, finer = within[chosen], {}
        for major in divided:
            own = np.flatnonzero(shares @ self._below[:, major])
            subsenses = shares[own] * self._below[:, major]
            subsenses /= subsenses.sum(axis=1, keepdims=True)
            finer[major] = InterpolatedList(values[own], subsenses, self._smoothing), rows[own]
            reached = chosen[own] == major
            said[own[reached]] = finer[major][0].left_out[1][reached]
        gain = self._right(rows, said).sum() - self._right(rows, flat.left_out[1]).sum()
        if gain < _MIN_GAIN:
            return self._decision_list(flat, rows)

        next_lists: list[str | None] = [None] * len(self._majors)
        for major, (fine, own_rows) in finer.items():
            next_lists[major] = below = _name_below(name, f"sense {self._majors[major]}")
            self.lists[below] = self._decision_list(fine, own_rows)
        columns, majors = coarse.rules()
        handed_to = pa.array(next_lists, pa.string()).take(majors.argmax(axis=1))
        return self._assemble(columns, majors @ within, flat.prior, rows, handed_to)

    def _list(self, rows: np.ndarray) -> InterpolatedList:
        if len(rows) == len(self._shares):
            return self._whole
        values = self._examples.values[rows]
        return InterpolatedList(values, self._shares[rows], self._smoothing, self._whole)

    def _right(self, rows: np.ndarray, said: np.ndarray) -> np.ndarray:
        return self._examples.labels[rows, said.argmax(axis=1)]

    def _decision_list(self, learned: InterpolatedList, rows: np.ndarray) -> DecisionList:
        return self._assemble(*learned.rules(), learned.prior, rows, None)

    def _assemble(
        self,
        columns: np.ndarray,
        senses: np.ndarray,
        prior: np.ndarray,
        rows: np.ndarray,
        next_lists: pa.Array | None,
    ) -> DecisionList:
        rules, counts = self._examples.rules.take(columns), self._examples.take(rows).counts()
        return DecisionList(
            rules, _weights(senses), counts[columns], _weights(prior), FIRST, next_lists
        )

    def _with_splits(
        self, rest: DecisionList, splits: Mapping[int, np.ndarray], next_lists: list[str | None]
    ) -> DecisionList:
        first = self._examples.rules.take(list(splits))
        rest = rest.without(first)
        counts = np.array([self._examples.labels[taken].sum(axis=0) for taken in splits.values()])
        priors = np.array([self._list(taken).prior for taken in splits.values()])
        later = rest.next_lists or pa.nulls(len(rest.rules), pa.string())
        return DecisionList(
            pa.concat_arrays([first, rest.rules]),
            np.vstack([_weights(priors), rest.weights]),
            np.vstack([counts, rest.counts]),
            rest.prior,
            FIRST,
            pa.concat_arrays([pa.array(next_lists, pa.string()), later]),
        )


def _name_below(name: str, step: str) -> str:
    return step if name == TOP else f"{name}, {step}"


def _weights(probabilities: np.ndarray) -> np.ndarray:
    return fixed_point(np.log(probabilities / probabilities.min(axis=-1, keepdims=True)))
