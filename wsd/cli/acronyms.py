"""`wsd suggest --acronyms`."""

import sys
from argparse import Namespace

from wsd.cli import output
from wsd.cli.inputs import Inputs
from wsd.core.wording import MOST_LISTED, counted
from wsd.learn.discover.acronyms import (
    MAX_ACRONYMS,
    MIN_DOCUMENTS,
    Wanted,
    configuration_text,
    why_left_out,
)
from wsd.workflow import explore

_LONG_FORMS_SHOWN = 3


def suggest_acronyms(arguments: Namespace, inputs: Inputs) -> None:
    least = MIN_DOCUMENTS if arguments.min_documents is None else arguments.min_documents
    wanted = Wanted(arguments.words, arguments.unambiguous, least).checked()
    path = arguments.output or "acronyms.yaml"
    output.check_new(path)
    acronyms = explore.suggest_acronyms(inputs.corpus, wanted, inputs.config.language)
    output.write_output(path, configuration_text(acronyms, inputs.config.language))
    if path != "-":
        rows = []
        for one in acronyms[:MOST_LISTED]:
            shown = [f"{form.name} ({form.documents:,})" for form in one.long_forms]
            shown[_LONG_FORMS_SHOWN:] = ["…"] * (len(shown) > _LONG_FORMS_SHOWN)
            rows.append((one.name, one.documents, ", ".join(shown)))
        output.print_table(("acronym", "documents", "long forms"), rows)
        written = f"Wrote {counted(len(acronyms), 'acronym')} to {path}."
        print(f"{written} Edit it, then run `wsd bootstrap`.", file=sys.stderr)
    if missing := set(wanted.acronyms) - {one.name for one in acronyms}:
        print(f"! {why_left_out(missing, wanted)}", file=sys.stderr)
    if len(acronyms) == MAX_ACRONYMS:
        print(f"! Only the {MAX_ACRONYMS:,} commonest are written. Name others.", file=sys.stderr)
