"""List the store's runs, with their counts and flags."""

from wsd.cli import options, output


def add_arguments(parser: options.Parser) -> None:
    options.add_store(parser)
    options.add_json(parser)


def run(arguments: options.Arguments) -> None:
    from wsd.store.models import trained_versions
    from wsd.store.runs import read_runs
    from wsd.store.tables import Store

    store = Store(arguments.store)
    trained_versions(store)  # refuses a missing store, and a newer format
    runs = read_runs(store)
    if arguments.json:
        output.print_json([one.to_json() for one in runs])
        return
    rows = []
    for one in runs:
        flags = [f"{target.target}: {flag}" for target in one.targets for flag in target.flags]
        counts = round(one.seconds), one.shards_read, one.documents, one.rejects, one.labels
        rows.append((f"{one.started_at:%Y-%m-%d %H:%M:%S}", one.command, *counts, "; ".join(flags)))
    output.print_table(
        (
            "started (UTC)",
            "command",
            "seconds",
            "shards",
            "documents",
            "rejects",
            "labels",
            "flags",
        ),
        rows,
    )
