"""What a run did, as text or JSON."""

from argparse import Namespace
from collections.abc import Mapping, Sequence

from wsd.cli import output
from wsd.core.errors import ShardsWaitingError
from wsd.core.wording import counted
from wsd.learn.discover.suggestion import LINE_WIDTH
from wsd.learn.discover.unnamed import UnnamedSense
from wsd.model.showing import best_rules
from wsd.model.target_model import Models, TargetModel
from wsd.store.runs import RunRecord, TargetSummary
from wsd.store.store import Store
from wsd.workflow.learning import unnamed_in

_RULES_PER_SENSE = 3
_COLLOCATES = 5
_LINES = 2

Unnamed = Mapping[str, Sequence[UnnamedSense]]


def print_summary(arguments: Namespace, record: RunRecord, models: Models | None = None) -> None:
    unnamed = unnamed_in(Store(arguments.store), record, models or {})
    if arguments.json:
        described = [_as_json(name, one) for name in unnamed for one in unnamed[name]]
        output.print_json(record.to_json() | {"unnamed_senses": described})
    else:
        _print_record(record, models or {}, unnamed)
    if record.shards_waiting:
        waiting = counted(record.shards_waiting, "shard")
        raise ShardsWaitingError(f"{waiting} could not be read. All the others are committed.")


def _as_json(target: str, sense: UnnamedSense) -> dict[str, object]:
    return {
        "target": target,
        "share": sense.share,
        "collocates": [one.word for one in sense.collocates],
        "lines": [line._asdict() for line in sense.lines()],
        "yaml": sense.as_yaml,
    }


def _print_record(record: RunRecord, models: Models, unnamed: Unnamed) -> None:
    summaries = {summary.target: summary for summary in record.targets}
    for name in sorted({*models, *summaries}):
        _print_target(name, summaries.get(name), models.get(name))
        _print_unnamed(unnamed.get(name, ()))
    rejects = (
        f"; {counted(record.rejects, 'reject')} (see the rejects table)" if record.rejects else ""
    )
    others = {
        "moved": record.shards_moved,
        "waiting": record.shards_waiting,
        "gone, with labels kept": record.shards_gone,
    }
    more = "".join(f", {count:,} {state}" for state, count in others.items() if count)
    read = (
        f"Read {counted(record.documents, 'document')} in {counted(record.shards_read, 'shard')} "
        f"({record.shards_unchanged:,} unchanged{more}){rejects}. "
    )
    has_corpus = bool(record.shards_read or record.shards_unchanged or more or rejects)
    print(f"{read * has_corpus}Wrote {counted(record.labels, 'label')} in {record.seconds:.0f} s.")
    for warning in record.warnings:
        print(f"! {warning}")


def _print_target(name: str, summary: TargetSummary | None, model: TargetModel | None) -> None:
    heading = [name]
    if summary:
        heading += [counted(summary.labels, "label"), f"version {summary.model_version}"]
        heading += [f"{1 - summary.coverage:.0%} without a sense"] * (summary.coverage < 1)
    elif model and model.learned:
        heading.append("learned; no label changed")
    print("  ".join(heading + ["NOT LEARNED"] * bool(model and not model.learned)))
    learned = model if model and model.learned else None
    senses = learned.senses if learned else tuple(summary.shares if summary else ())
    width = max(map(len, senses), default=0)
    for index, sense in enumerate(senses):
        share = f"{summary.shares.get(sense, 0):4.0%}" if summary else ""
        rules = best_rules(learned.lists.values(), index, _RULES_PER_SENSE) if learned else []
        print(f"  {sense:{width}} {share}  {', '.join(rules)}".rstrip())
    output.print_forms(summary.forms if summary else {})
    if summary and summary.unlisted:
        offered = (f"{name} ({labels:,})" for name, labels in summary.unlisted.items())
        print(f"  The corpus also defines these, which `senses:` lacks: {'; '.join(offered)}.")
    for note in (*(model.notes if model else ()), *(summary.flags if summary else ())):
        print(f"  ! {note}")


def _print_unnamed(senses: Sequence[UnnamedSense]) -> None:
    if senses:
        print("  These groups are labelled `other`. To name one, copy its last line to `senses:`.")
    for sense in senses:
        words = ", ".join(one.word for one in sense.collocates[:_COLLOCATES])
        print(f"  {sense.share:4.0%}  {words}")
        for line in sense.lines()[:_LINES]:
            print(f"        {line.aligned(LINE_WIDTH)}")
        print(f"        {sense.as_yaml}")
