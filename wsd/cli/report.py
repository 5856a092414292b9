"""`wsd report`, apart from the listings because its libraries are slow to import."""

import sys
from argparse import Namespace

from wsd.cli import output
from wsd.cli.inputs import Inputs
from wsd.report.page import report_html


def report(arguments: Namespace, inputs: Inputs) -> None:
    output.write_output(arguments.output, report_html(arguments.store, targets=arguments.targets))
    print(f"Wrote the report to {output.named(arguments.output)}.", file=sys.stderr)
