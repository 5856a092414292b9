"""Drawing an audit's rows, and keeping their answers. No learner ever reads them."""

import hashlib
import logging
import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from wsd.core.errors import InputError
from wsd.core.wording import counted, list_some
from wsd.evaluation.audit import (
    AuditFigures,
    answered_audits,
    filled_in,
    score_audits,
    stratum_of,
)
from wsd.evaluation.sheets import warn_of_unknown
from wsd.evaluation.strata import Stratum, allot, stratify
from wsd.readers.examples.review_sheet import AUDIT_KEY, Answer, with_other
from wsd.store import tables
from wsd.store.audits import AuditRow, Census, Quota, draw_labels, read_audits, take_census
from wsd.store.models import active_versions
from wsd.store.store import Store
from wsd.store.versions import Versions

logger = logging.getLogger(__name__)


def draw_audit(store: Store, targets: Sequence[str], count: int) -> list[dict[str, Any]]:
    """The rows of a sheet. They add to a target's latest audit, if its labels are as they were."""
    versions = active_versions(store, targets)
    choices = {one.target: tuple(with_other(one.outline.all_senses)) for one in versions}
    with _writing(store) as write:
        stored, census = read_audits(store), take_census(store, choices)
        if not census:
            raise InputError(f"{store} has no label to check. Run `wsd label` on a corpus first.")
        earlier, audits, taken = answered_audits(stored), {}, []
        strata: list[tuple[Stratum, Quota]] = []
        for name, own in census.items():
            rows = earlier.get(name, [])
            if rows and rows[0].audit == _audit_id(own, map(stratum_of, rows)):
                logger.info("%s: adding to the %s drawn before.", name, counted(len(rows), "row"))
                plan = _continued(rows, count)
                taken += [row.place for row in rows]
            else:
                if rows:
                    logger.info("%s: the labels have changed, so this is a new audit.", name)
                plan = _planned(name, own, count)
            audits[name] = _audit_id(own, plan)
            strata += [(one, Quota(name, *one[:2], number)) for one, number in plan.items()]
        labels = draw_labels(store, [quota for _, quota in strata], taken).to_pylist()
        if not labels:
            raise InputError("Every label is in the audit already. Score it without --output.")
        now, drawn = datetime.now(UTC), []
        for label in labels:
            stratum, quota = strata[label["stratum"]]
            label |= {
                "audit": audits[quota.target],
                "drawn_at": now,
                "key": f"{AUDIT_KEY}{secrets.randbits(63)}",
                "least_confidence": stratum.least_confidence,
                "stratum_labels": stratum.labels,
                "choices": choices[quota.target],
                "answer": None,
            }
            drawn.append(AuditRow(*(label[name] for name in AuditRow._fields)))
        write([*stored, *drawn])
    # In the order of the draw, a row's place would hint at its stratum.
    return sorted(labels, key=lambda label: (label["target"], label["key"]))


def _planned(target: str, census: Census, count: int) -> dict[Stratum, int]:
    if count < (least := len(census.confidences)):
        raise InputError(f"--count {count}: {target} needs at least {least}, one for each sense.")
    return stratify(census.confidences, count)


def _continued(rows: Sequence[AuditRow], count: int) -> dict[Stratum, int]:
    asked = Counter(map(stratum_of, rows))
    room = [stratum.labels - number for stratum, number in asked.items()]
    return dict(zip(asked, allot(count, list(asked.values()), room), strict=True))


def _audit_id(census: Census, strata: Iterable[Stratum]) -> str:
    """Rows can be scored together if they were drawn from the same strata of the same labels."""
    identity = [census.digest, *sorted(set(map(repr, strata)))]
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:12]


def keep_answers(store: Store, answers: Sequence[Answer]) -> None:
    if reviewed := next((one for one in answers if not one.is_audited), None):
        raise InputError(
            f"{reviewed.where}: this row is from `wsd review`, and so is no random sample. Give it "
            "to `wsd correct` or `wsd evaluate`, and draw an audit with `wsd audit --output`."
        )
    stored = read_audits(store)
    warn_of_unknown(answers, {(row.target, row.key) for row in stored})
    blank = {one.key for one in answers if not one.sense}
    if kept := sum(row.answer is not None for row in stored if row.key in blank):
        logger.warning("! Blank here, but answered before: %s. Those count.", counted(kept, "row"))
    if unanswered := {one.target for one in answers} - {one.target for one in answers if one.sense}:
        logger.warning("! Every row is blank for %s.", list_some(sorted(unanswered)))
    filled = {one.key for one in answers if one.sense}
    audits = Counter(target for target, _ in {row[:2] for row in stored if row.key in filled})
    if mixed := sorted(target for target, number in audits.items() if number > 1):
        logger.warning("! The rows of %s are of several audits. The last counts.", list_some(mixed))
    if filled_in(stored, answers) != stored:
        with _writing(store) as write:
            write(filled_in(read_audits(store), answers))


def audit_figures(
    store: Store,
    answers: Sequence[Answer],
    targets: Sequence[str],
    number: int | None,
    precision: float | None,
) -> list[AuditFigures]:
    """Of the audits that the answers belong to, or else of each target's latest."""
    versions = (
        Versions(store).numbered(number, targets) if number else active_versions(store, targets)
    )
    audits = answered_audits(read_audits(store), answers)
    if not (figures := score_audits(store, audits, versions, precision)):
        raise InputError(
            f"{store} has no audit with answers{' for these targets' * bool(audits)}. Draw one "
            "with `wsd audit --output SHEET`, fill it in, and give it to `wsd audit SHEET`."
        )
    return figures


@contextmanager
def _writing(store: Store) -> Iterator[Callable[[Sequence[AuditRow]], None]]:
    # Imported late: scoring the answers that the store already has needs no Spark.
    from wsd.spark.sql import EVERYTHING
    from wsd.store.delta import Write
    from wsd.store.writer import Changes, Writer

    with store.locked() as check_lock:
        writer = Writer(store, check_lock)
        yield lambda rows: writer.commit(
            Changes([Write(tables.AUDITS, [row._asdict() for row in rows], EVERYTHING)])
        )
