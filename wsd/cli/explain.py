"""Label one text, and show the rules for and against each label. Starts no JVM."""

import gc
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

from wsd.cli import options, output
from wsd.errors import InputError

if TYPE_CHECKING:
    from wsd.explanation import Explanation, Reason

_CONTEXT_CHARS = 40
_RULES_PER_SIDE = 5
_SENSES = 3


def add_arguments(parser: options.Parser) -> None:
    parser.add_argument("text", metavar="TEXT", help="a whole document, or - for standard input")
    options.add_store(parser)
    options.add_json(parser)


def run(arguments: options.Arguments) -> None:
    # Nearly all of the time goes on imports, whose objects the collector would scan in vain.
    gc.disable()
    try:
        _explain(arguments)
    finally:
        gc.freeze()
        gc.enable()


def _explain(arguments: options.Arguments) -> None:
    from wsd.api.model import Model
    from wsd.store.models import active_versions, load_models
    from wsd.store.tables import Store
    from wsd.wording import list_some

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


def _described(one: "Explanation", text: str) -> str:
    from wsd.text.concordance import Line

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


def _rule_line(reason: "Reason") -> str:
    from wsd.model import PINNED
    from wsd.text.concordance import on_one_line

    counts = sorted(reason.counts.items(), key=lambda item: -item[1])[:_SENSES]
    seen = ", ".join(f"{count:,} {sense}" for sense, count in counts) or "from similar words"
    seen = "pinned" if reason.list == PINNED else seen
    return f"{reason.weight:+5.1f}  {on_one_line(reason.rule):32} ({seen})"
