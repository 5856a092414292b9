"""`wsd explain`."""

import sys
from argparse import Namespace
from dataclasses import asdict

from wsd.api.model import Model
from wsd.cli import output
from wsd.cli.inputs import Inputs
from wsd.core.concordance import Line, on_one_line
from wsd.core.errors import InputError
from wsd.core.wording import list_some
from wsd.model.explanation import Explanation, Reason
from wsd.model.target_model import PINNED
from wsd.store.models import active_versions, load_models
from wsd.store.store import Store

_CONTEXT_CHARS = 40
_RULES_PER_SIDE = 5
_SENSES = 3


def explain(arguments: Namespace, inputs: Inputs) -> None:
    text = _standard_input() if arguments.text == "-" else arguments.text
    store = Store(arguments.store)
    active = active_versions(store)
    # Rules are slow to load, so only those of the targets in the text are.
    finder = Model({version.target: version.outline for version in active}).finder
    found = {hit.target for hit in finder.find(text)}
    models = load_models(store, [version for version in active if version.target in found])
    explanations = Model(models).explain(text) if models else []
    if not explanations:
        names = list_some([version.target for version in active])
        print(f"The text has none of the store's targets ({names}).", file=sys.stderr)
    if arguments.json:
        output.print_json([asdict(one) for one in explanations])
    elif explanations:
        print("\n\n".join(_described(one, text) for one in explanations))


def _standard_input() -> str:
    try:  # as bytes, so that line ends, and with them the offsets, stay as they are
        return sys.stdin.buffer.read().decode()
    except UnicodeDecodeError:
        raise InputError("The text on standard input is not UTF-8.") from None


def _described(one: Explanation, text: str) -> str:
    sides = {"before": text[: one.start_char], "word": one.word, "after": text[one.end_char :]}
    lines = [Line.of(sides, _CONTEXT_CHARS).aligned(0)]
    if one.confidence is None:
        return f"{lines[0]}\n{one.target}: no sense; no rule matches"
    odds = ", ".join(f"{s} {p:.0%}" for s, p in list(one.probabilities.items())[:_SENSES])
    sense = one.sense or "no sense, below min_confidence"
    lines.append(f"{one.target}: {sense}, confidence {one.confidence:.2f}  ({odds})")
    lines.append(f"  because  {one.rule}")
    for heading, sign in (("for", 1), ("against", -1)):
        reasons = [reason for reason in one.rules if reason.weight * sign > 0]
        for index, reason in enumerate(reasons[:_RULES_PER_SIDE]):
            lines.append(f"  {heading * (index == 0):8}{_rule_line(reason)}")
        if len(reasons) > _RULES_PER_SIDE:
            lines.append(f"{'':11}and {len(reasons) - _RULES_PER_SIDE} more")
    return "\n".join(lines)


def _rule_line(reason: Reason) -> str:
    counts = sorted(reason.counts.items(), key=lambda item: -item[1])[:_SENSES]
    seen = ", ".join(f"{count:,} {sense}" for sense, count in counts) or "from similar words"
    seen = "pinned" if reason.list == PINNED else seen
    return f"{reason.weight:+5.1f}  {on_one_line(reason.rule):32} ({seen})"
