"""`wsd audit`: draw a sheet, or score the answers."""

import sys
from argparse import Namespace
from typing import Any

from wsd.cli import output
from wsd.cli.inputs import Inputs
from wsd.core.errors import InputError
from wsd.core.wording import counted
from wsd.evaluation.audit import AuditFigures, SenseFigures
from wsd.evaluation.sheets import sheet_answers
from wsd.readers.examples.review_sheet import audit_sheet
from wsd.readers.files.small_files import read_files
from wsd.store.store import Store
from wsd.workflow import auditing


def audit(arguments: Namespace, inputs: Inputs) -> None:
    store = Store(arguments.store)
    if arguments.output:
        if arguments.sheet or arguments.precision or arguments.version or arguments.json:
            raise InputError(
                "--output draws a new sheet. To score one, run `wsd audit SHEET --store DIR`."
            )
        _draw(store, arguments)
        return
    answers = []
    if arguments.sheet:
        answers = sheet_answers(store, read_files(arguments.sheet, "sheet"))
        auditing.keep_answers(store, answers)
    wanted = arguments.targets, arguments.version, arguments.precision
    figures = auditing.audit_figures(store, answers, *wanted)
    if arguments.json:
        output.print_json([_json(one, sense) for one in figures for sense in one.senses])
        for one in figures:
            for note in one.notes:
                print(f"! {one.target}: {note}", file=sys.stderr)
        return
    for one in figures:
        _print_figures(one, arguments.precision)
    print("In brackets: the 95% interval. The true share is corrected for the model's errors.")


def _draw(store: Store, arguments: Namespace) -> None:
    output.check_new(arguments.output)
    rows = auditing.draw_audit(store, arguments.targets, arguments.count)
    output.write_output(arguments.output, audit_sheet(rows))
    print(
        f"Wrote {counted(len(rows), 'row')} to {output.named(arguments.output)}. "
        "Fill in the column `sense`, and give it to `wsd audit`.",
        file=sys.stderr,
    )


def _json(audit: AuditFigures, sense: SenseFigures) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        is_record = isinstance(value, tuple)
        return {key: plain(one) for key, one in value._asdict().items()} if is_record else value

    counts = {
        name: getattr(audit, name) for name in ("model_version", "labels", "answers", "blank")
    }
    return {"target": audit.target, **plain(sense), **counts}


def _print_figures(audit: AuditFigures, precision: float | None) -> None:
    print(f"{audit.target}  version {audit.model_version}  {audit.headline}")
    rows = [
        [f"  {sense}", *map(str, estimates), f"{labelled:.1%}"]
        for sense, *estimates, labelled, _ in audit.senses
    ]
    output.print_table(("  sense", "precision", "recall", "true share", "labelled"), rows)
    given = [sense for sense in audit.senses if sense.labelled_share]
    if precision and given:
        print(f"  For a precision of {100 * precision:g}%:")
        for sense in given:
            print(f"    {sense.sense}: {_advice(sense)}")
    print("".join(f"  ! {note}\n" for note in audit.notes))


def _advice(sense: SenseFigures) -> str:
    if not sense.threshold:
        return "out of reach. In these answers, no confidence is clearly good enough."
    confidence, precision, recall, more_rows = sense.threshold
    kept = f"a confidence of {confidence:g} or more" if confidence else "any confidence"
    figures = f"{kept} gives precision {precision} and recall {recall}."
    pending = f"not shown yet; it needs about {counted(more_rows, 'more row')}. So far, "
    return pending * bool(more_rows) + figures
