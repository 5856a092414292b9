"""Write one HTML file that shows a store's senses, rules and labels. It works offline."""

import sys

from wsd.cli import options, output


def add_arguments(parser: options.Parser) -> None:
    options.add_store(parser)
    parser.add_argument("--output", required=True, metavar="FILE", help="or - for standard output")
    options.add_targets(parser)


def run(arguments: options.Arguments) -> None:
    from wsd.report.page import report_html

    output.write_output(arguments.output, report_html(arguments.store, targets=arguments.targets))
    print(f"Wrote {arguments.output}.", file=sys.stderr)
