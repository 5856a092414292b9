"""The commands that look at a corpus, with no store."""

import re
import sys
from argparse import Namespace
from typing import Any

from wsd.cli import output
from wsd.cli.acronyms import suggest_acronyms
from wsd.cli.inputs import Inputs
from wsd.core.errors import InputError
from wsd.core.wording import counted
from wsd.learn.discover.suggestion import LINE_WIDTH, Suggestion, configuration_text
from wsd.learn.examples.confusion import is_confusion_set
from wsd.workflow import explore


def suggest(arguments: Namespace, inputs: Inputs) -> None:
    if arguments.acronyms:
        suggest_acronyms(arguments, inputs)
        return
    if arguments.unambiguous or arguments.min_documents is not None:
        raise InputError("--unambiguous and --min-documents go with --acronyms.")
    if not arguments.words:
        raise InputError("Name a WORD to find senses for, or give --acronyms.")
    if arguments.output:
        output.check_new(arguments.output)
    suggestions = explore.suggest(inputs.corpus, inputs.config, arguments.groups)
    usable = [one for one in suggestions if len(one.senses) > 1]
    if not usable:
        raise InputError("\n".join(map(_why_no_groups, suggestions)))
    for suggestion in suggestions:
        # Standard output may be the configuration, which the groups would spoil.
        print(_described(suggestion), file=sys.stderr if arguments.output == "-" else sys.stdout)
    path = arguments.output or re.sub(r"\W+", "_", usable[0].target) + ".yaml"
    if output.exists(path):
        print(f"{path} exists and is left alone. The configuration follows.", file=sys.stderr)
        path = "-"
    output.write_output(path, configuration_text(usable, inputs.config.language))
    if path != "-":
        print(f"Wrote {path}. Edit it, then run `wsd check` or `wsd bootstrap`.", file=sys.stderr)


def _described(suggestion: Suggestion) -> str:
    target, occurrences, sampled, senses = suggestion
    if len(senses) < 2:
        return f"{_why_no_groups(suggestion)}\n"
    sample = f", of which {sampled:,} are grouped" * (sampled < occurrences)
    lines = [f"{target}: {occurrences:,} occurrences{sample}", ""]
    for sense in senses:
        lines.append(f"{sense.share:4.0%}  {', '.join(word for word, _ in sense.collocates)}")
        lines += [*(f"      {line.aligned(LINE_WIDTH)}" for line in sense.lines), ""]
    return "\n".join(lines)


def _why_no_groups(suggestion: Suggestion) -> str:
    if suggestion.occurrences == 1:
        return f'"{suggestion.target}" occurs only once. Give a corpus with more documents.'
    if not suggestion.occurrences:
        return f'"{suggestion.target}" does not occur in the corpus. Check the spelling.'
    return (
        f'The {suggestion.occurrences:,} occurrences of "{suggestion.target}" do not fall into '
        "groups. Give a corpus with more documents, or choose the seeds yourself."
    )


def check(arguments: Namespace, inputs: Inputs) -> None:
    targets = explore.check_seeds(inputs.corpus, inputs.material(), inputs.method())
    if arguments.json:
        output.print_json(
            [one._asdict() | {"seeds": [seed._asdict() for seed in one.seeds]} for one in targets]
        )
    else:
        for target, one in zip(inputs.config.targets, targets, strict=True):
            share = one.seeded / max(one.occurrences, 1)
            found = f"{one.target}: {counted(one.occurrences, 'occurrence')}, {share:.0%}"
            if target.acronym:
                print(f"{one.target}: {counted(sum(one.forms.values()), 'occurrence')}")
                output.print_table(("long form", "examples"), [form[1:3] for form in one.seeds])
            elif is_confusion_set(target):
                print(f"{found} with a sense's form")
                output.print_table(("sense", "form", "hits"), [form[:3] for form in one.seeds])
            else:
                print(f"{found} with a seed")
                output.print_forms(one.forms)
                rows = [(*seed[:-1], seed.rival or "") for seed in one.seeds]
                output.print_table(("sense", "seed", "hits", "conflicts", "mostly with"), rows)
            print("".join(f"! {note}\n" for note in one.notes))
    if not any(one.can_learn for one in targets):
        raise InputError("No target could be learned from these seeds and forms.")


def pseudoword(arguments: Namespace, inputs: Inputs) -> None:
    if (arguments.sweep or arguments.threshold is not None) and arguments.preset != "eker":
        raise InputError("Only the thesis's lists have a threshold. Add --preset eker.")
    [target], method = inputs.config.targets, inputs.method()
    words, shares = [word.lower() for word in arguments.words], arguments.shares or []
    if len(target.senses) < len(words) and arguments.preset:
        raise InputError("A preset knows no unnamed senses. Give --seeds for every word.")
    total, is_partial = sum(shares), len(shares) < len(words)
    fits = total < 100 if is_partial else len(shares) == len(words) and abs(total - 100) <= 1
    if not (fits and all(share > 0 for share in shares)):
        raise InputError(
            "--shares: give at most one percentage per word, each above 0. Those of all words "
            "must add up to 100, and those of some words to less."
        )
    how = method, arguments.threshold, arguments.sweep
    result = explore.pseudoword(inputs.corpus, words, shares, target, *how)
    if arguments.json:
        output.print_json(result)
    else:
        _print_experiment(result)


def _print_experiment(result: dict[str, Any]) -> None:
    def pair(figures: dict[str, float]) -> str:
        return f"{figures['precision']:.1%} / {figures['recall']:.1%}"

    sizes = ", ".join(
        f"{size:,} {name.replace('_', '-')}" for name, size in result["sizes"].items()
    )
    print(f"{result['pseudoword']}: {sizes}. Figures are precision / recall.\n")
    rows = [(number, *map(pair, sets.values())) for number, sets in enumerate(result["iterations"])]
    output.print_table(("iteration", "training", "validation", "test"), rows)
    print()
    lists = {"bootstrapped": result, "supervised": result["supervised"]}
    lists |= {f"supervised, threshold {one['threshold']}": one for one in result.get("sweep", ())}
    output.print_table(
        ("list", "test", "F1 of the named", "rules"),
        [(name, pair(one), f"{one['f1']:.1%}", one["rules"]) for name, one in lists.items()],
    )
