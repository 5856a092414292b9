"""Why each occurrence has its label: the rules for it and against it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wsd.encoder.vectors import VECTOR
from wsd.features import names
from wsd.features.extractor import extract_features
from wsd.features.matrix import Features, positions_in
from wsd.features.parts_of_speech import OVERRULED
from wsd.model.decision_list import FIRST, DecisionList, margins
from wsd.model.labelling import CORRECTED, LABELS, decide, label_occurrences, reach_main_list
from wsd.model.target_model import PINNED, TOP, UNPARSED, WITH_ENCODER, TargetModel
from wsd.text.occurrences import by_target


@dataclass(frozen=True)
class Reason:
    """A rule that matches an occurrence."""

    rule: str
    sense: str  # the one that it speaks for
    weight: float  # log-odds for the label over the runner-up; negative if against it
    counts: dict[str, int]  # the training occurrences that it matched, per sense
    list: str  # the decision list that it is in
    next_list: str | None = None  # where it handed the occurrence over


@dataclass(frozen=True)
class Explanation:
    """A row of `labels`, with its reasons."""

    source: str
    doc_id: str
    start_char: int
    end_char: int
    target: str
    word: str
    sense: str | None
    confidence: float | None
    rule: str | None
    model_version: int
    probabilities: dict[str, float]  # per sense, by the model; a correction overrules them
    rules: list[Reason]

    def _repr_html_(self) -> str:
        from wsd.core.templating import templates

        return templates("wsd.model").get_template("explanation.html").render(one=self)


def explain(occurrences: pa.Table, models: Mapping[str, TargetModel]) -> list[Explanation]:
    """In the order of the text. The labels are the matcher's own, never worked out again."""
    explanations = []
    # The labels come back with an encoder's vectors, so that it need not run twice.
    occurrences = occurrences.append_column(VECTOR, pa.nulls(len(occurrences), pa.binary()))
    for name, labels in by_target(label_occurrences(occurrences, models)):
        fields = labels.select(LABELS.names).to_pylist()
        reasoning = _reasoning(labels.select(occurrences.column_names), fields, models[name])
        explanations += [
            Explanation(**row, probabilities=probabilities, rules=rules)
            for row, (probabilities, rules) in zip(fields, reasoning, strict=True)
        ]
    return sorted(explanations, key=lambda one: (one.start_char, one.target))


def _reasoning(
    occurrences: pa.Table, labels: list[dict], model: TargetModel
) -> Iterator[tuple[dict[str, float], list[Reason]]]:
    if not model.learned:
        yield from (({}, []) for _ in labels)
        return
    features = extract_features(occurrences, model.analysis, model.features)
    reader = _Reader(model, features)
    decisions = decide(occurrences, model)
    starts = [TOP if main else UNPARSED for main in reach_main_list(occurrences, model)]
    for row, (label, top) in enumerate(zip(labels, starts, strict=True)):
        odds = decisions.probabilities[row]
        order = np.argsort(-odds, kind="stable").tolist()
        if label["rule"] == CORRECTED and label["sense"] in model.senses:
            order.sort(key=lambda sense: model.senses[sense] != label["sense"])
        reasons = [
            reason
            for start in (PINNED, WITH_ENCODER if _is_by_encoder(label["rule"], model) else top)
            for reason in reader.reasons(start, row, order[0], order[min(1, len(order) - 1)])
        ]
        shares = {model.senses[sense]: round(float(odds[sense]), 4) for sense in order}
        yield shares if decisions.answered[row] else {}, reasons


def _is_by_encoder(rule: str | None, model: TargetModel) -> bool:
    """An encoder names an example in place of a rule."""
    if model.head is None or rule in (None, CORRECTED, names.NO_RULE) or OVERRULED in str(rule):
        return False
    return all(one.rules.index(rule).as_py() < 0 for one in model.lists.values())


class _Reader:
    """Finds the rules of one model that match each occurrence."""

    def __init__(self, model: TargetModel, features: Features) -> None:
        self._model, self._features = model, features
        self._ranks: dict[str, np.ndarray] = {}

    def reasons(self, name: str, row: int, label: int, runner_up: int) -> list[Reason]:
        """A pooled list's by their weight; else in the list's order, so that the first decides."""
        rules = self._model.lists.get(name)
        if rules is None:
            return []
        matches = self._matches(name, rules, row)
        if matches and rules.next_lists and (next_list := rules.next_lists[matches[0][0]].as_py()):
            step = self._reason(name, matches[0][0], 0.0, next_list)
            return [step, *self.reasons(next_list, row, label, runner_up)]
        reasons = []
        for rank, value in matches:
            weights = rules.weights[rank]
            if rules.decide == FIRST:
                lead = margins(weights[None])[0]
                weight = lead if weights.argmax() == label else weights[label] - weights.max()
            else:
                weight = value * (weights[label] - weights[runner_up])
            reasons.append(self._reason(name, rank, weight))
        if rules.decide == FIRST:
            return reasons
        return sorted((one for one in reasons if one.weight), key=lambda one: -abs(one.weight))

    def _matches(self, name: str, rules: DecisionList, row: int) -> list[tuple[int, float]]:
        """The rank of each matching rule, and how fully it counts."""
        if name not in self._ranks:
            self._ranks[name] = positions_in(self._features.names, rules.rules)
        values = self._features.values
        own = slice(values.indptr[row], values.indptr[row + 1])
        pairs = zip(self._ranks[name][values.indices[own]], values.data[own], strict=True)
        return sorted((int(rank), float(value)) for rank, value in pairs if rank >= 0)

    def _reason(self, name: str, rank: int, weight: float, next_list: str | None = None) -> Reason:
        rules, senses = self._model.lists[name], self._model.senses
        counts = {senses[i]: round(rules.counts[rank, i]) for i in rules.counts[rank].nonzero()[0]}
        sense = senses[rules.weights[rank].argmax()]
        weight = round(float(weight), 3)
        return Reason(rules.rules[rank].as_py(), sense, weight, counts, name, next_list)
