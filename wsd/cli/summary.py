"""The closing summary of a run."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from wsd.cli.options import Arguments
from wsd.cli.output import print_json
from wsd.errors import ShardsWaitingError
from wsd.wording import counted

if TYPE_CHECKING:
    from wsd.model import TargetModel
    from wsd.records import Example
    from wsd.store.runs import RunRecord, TargetSummary
    from wsd.workflow.run import Run

_RULES_PER_SENSE = 3


def adopt_and_commit(
    run: "Run", models: "Mapping[str, TargetModel]", gold: "list[Example]", arguments: Arguments
) -> None:
    """Finish a run that has learned models, as `--gate` and `--no-promote` ask."""
    from wsd.workflow.gate import worse_on_gold

    held_back = worse_on_gold(run, models, gold) if gold else []
    if arguments.no_promote:
        held_back = list(models)
    run.adopt(models, held_back=held_back)
    waiting = sorted(
        {run.catalog.add(models[name]).model_version for name in held_back if models[name].learned}
    )
    for version in waiting:
        run.warn(
            f"Version {version} is stored; see `wsd diff {version}` and `wsd promote {version}`."
        )
    record = run.commit()
    print_summary(
        record, {name: models[name] for name in models if name not in held_back}, arguments
    )


def print_summary(
    record: "RunRecord", models: "Mapping[str, TargetModel]", arguments: Arguments
) -> None:
    if arguments.json:
        print_json(record.to_json())
    else:
        _print_record(record, models)
    if record.shards_waiting:
        waiting = counted(record.shards_waiting, "shard")
        raise ShardsWaitingError(f"{waiting} could not be read. All the others are committed.")


def _print_record(record: "RunRecord", models: "Mapping[str, TargetModel]") -> None:
    summaries = {summary.target: summary for summary in record.targets}
    for name in sorted({*models, *summaries}):
        _print_target(name, summaries.get(name), models.get(name))
    rejects = (
        f"; {counted(record.rejects, 'reject')} (see the rejects table)" if record.rejects else ""
    )
    others = {
        "moved": record.shards_moved,
        "waiting": record.shards_waiting,
        "gone, with labels kept": record.shards_gone,
    }
    more = "".join(f", {count:,} {state}" for state, count in others.items() if count)
    print(
        f"Read {counted(record.documents, 'document')} in {counted(record.shards_read, 'shard')} "
        f"({record.shards_unchanged:,} unchanged{more}){rejects}. "
        f"Wrote {counted(record.labels, 'label')} in {record.seconds:.0f} s."
    )
    for warning in record.warnings:
        print(f"! {warning}")


def _print_target(name: str, summary: "TargetSummary | None", model: "TargetModel | None") -> None:
    from wsd.rules.reading import best_rules

    heading = [name]
    if summary:
        heading += [counted(summary.labels, "label"), f"version {summary.model_version}"]
        heading += [f"{1 - summary.coverage:.0%} without a sense"] * (summary.coverage < 1)
    elif model and model.learned:
        heading.append("no label changed")
    print("  ".join(heading + ["NOT LEARNED"] * bool(model and not model.learned)))
    learned = model if model and model.learned else None
    senses = learned.senses if learned else tuple(summary.shares if summary else ())
    width = max(map(len, senses), default=0)
    for index, sense in enumerate(senses):
        share = f"{summary.shares.get(sense, 0):4.0%}" if summary else ""
        rules = best_rules(learned.lists.values(), index, _RULES_PER_SENSE) if learned else []
        print(f"  {sense:{width}} {share}  {', '.join(rules)}".rstrip())
    for note in (*(model.notes if model else ()), *(summary.flags if summary else ())):
        print(f"  ! {note}")
