"""List the versions of each target's model."""

import json
from dataclasses import asdict

from wsd.cli import options, output


def add_arguments(parser: options.Parser) -> None:
    options.add_store(parser)
    options.add_targets(parser)
    options.add_json(parser)


def run(arguments: options.Arguments) -> None:
    from wsd.store.models import trained_versions
    from wsd.store.tables import Store

    versions = trained_versions(Store(arguments.store))
    versions = [one for one in versions if one.target in (arguments.targets or [one.target])]
    if arguments.json:
        nested = ("definition", "libraries")
        output.print_json(
            [
                asdict(one) | {key: json.loads(getattr(one, key)) for key in nested}
                for one in versions
            ]
        )
        return
    rows = [
        (
            one.target,
            one.model_version,
            "active" * one.active,
            f"{one.created_at:%Y-%m-%d %H:%M}",
            one.method,
            one.outline.analysis.depth,
            one.rules,
        )
        for one in versions
    ]
    output.print_table(
        ("target", "version", "", "created (UTC)", "method", "analysis", "rules"), rows
    )
