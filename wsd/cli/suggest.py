"""Group a word's contexts, and write a configuration to edit."""

import re
import sys
from typing import TYPE_CHECKING

from wsd.cli import options, output
from wsd.errors import InputError

if TYPE_CHECKING:
    from wsd.learning.suggestion import Suggestion


def add_arguments(parser: options.Parser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORD")
    options.add_inputs(parser, corpus=True)
    parser.add_argument("--language", default="en", help="spaCy's code for it (default: en)")
    parser.add_argument("--groups", type=int, default=8, help="at most so many (default: 8)")
    parser.add_argument(
        "--output", metavar="FILE", help="a new file, or - for standard output (default: WORD.yaml)"
    )


def run(arguments: options.Arguments) -> None:
    from wsd.readers.configuration import parse_config

    if arguments.groups < 2:
        raise InputError(f"--groups {arguments.groups}: ask for at least 2.")
    document = {"language": arguments.language, "targets": dict.fromkeys(arguments.words)}
    config = parse_config(document, "wsd suggest", needs_seeds=False)
    if arguments.output:
        output.check_new(arguments.output)
    shards = options.load_corpus(arguments)
    options.start_spark_early()

    from wsd.learning.suggestion import configuration_text
    from wsd.workflow.explore import suggest

    suggestions = suggest(config, shards, arguments.groups, arguments.max_rejects)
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
    output.write_output(path, configuration_text(usable, config.language))
    if path != "-":
        print(f"Wrote {path}. Edit it, then run `wsd check` or `wsd bootstrap`.", file=sys.stderr)


def _described(suggestion: "Suggestion") -> str:
    from wsd.learning.suggestion import LINE_WIDTH

    target, occurrences, sampled, senses = suggestion
    if len(senses) < 2:
        return f"{_why_no_groups(suggestion)}\n"
    sample = f", of which {sampled:,} are grouped" * (sampled < occurrences)
    lines = [f"{target}: {occurrences:,} occurrences{sample}", ""]
    for sense in senses:
        lines.append(f"{sense.share:4.0%}  {', '.join(word for word, _ in sense.collocates)}")
        lines += [*(f"      {line.aligned(LINE_WIDTH)}" for line in sense.lines), ""]
    return "\n".join(lines)


def _why_no_groups(suggestion: "Suggestion") -> str:
    if not suggestion.occurrences:
        return f'"{suggestion.target}" does not occur in the corpus. Check the spelling.'
    return (
        f'The {suggestion.occurrences:,} occurrences of "{suggestion.target}" do not fall into '
        "groups. Give a corpus with more documents, or choose the seeds yourself."
    )
