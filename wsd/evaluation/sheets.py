"""A filled sheet, or a store's audits, as gold to judge models by."""

import logging
from collections.abc import Collection, Sequence
from typing import NamedTuple

from wsd.core.errors import InputError
from wsd.core.wording import counted
from wsd.evaluation.audit import answered_audits, as_answerable, filled_in, known_senses, weights
from wsd.evaluation.judging import most_frequent_sense
from wsd.evaluation.scores import Judged
from wsd.model.target_model import Models
from wsd.readers.examples.review_sheet import Answer, read_answers
from wsd.store.audits import read_audits
from wsd.store.models import trained_versions
from wsd.store.samples import Spot, labels_at, spots_of_windows
from wsd.store.store import Store

logger = logging.getLogger(__name__)


class Answered(NamedTuple):
    spot: Spot
    sense: str
    weight: float = 1  # the labels that it stands for
    known: frozenset[str] = frozenset()  # for a row of an audit, its `known_senses`


def sheet_answers(store: Store, files: Sequence[tuple[str, bytes]]) -> list[Answer]:
    """An answer may be a sense of any version, since it may be meant to score any."""
    senses: dict[str, set[str]] = {}
    for version in trained_versions(store):
        senses.setdefault(version.target, set()).update(version.outline.all_senses)
    return read_answers(files, {target: sorted(own) for target, own in senses.items()})


def _audit_gold(store: Store, answers: Sequence[Answer] = ()) -> list[Answered]:
    """The audits that the answers belong to, or else each target's latest."""
    stored = read_audits(store)
    if answers:
        warn_of_unknown(answers, {(row.target, row.key) for row in stored})
    audits = answered_audits(filled_in(stored, answers), answers)
    if not audits:
        raise InputError(f"{store} has no audit with answers. See `wsd audit --help`.")
    _warn_of_blank(sum(not row.answer for rows in audits.values() for row in rows))
    known = {target: known_senses(rows) for target, rows in audits.items()}
    return [
        Answered(row.spot, row.answer, weight, known[target])
        for target, rows in audits.items()
        for row, weight in weights(rows).items()
        if row.answer
    ]


def sheet_gold(store: Store, answers: Sequence[Answer]) -> list[Answered]:
    """The answered rows, each counted once. They are found in the store's documents."""
    filled = [one for one in answers if one.sense]
    _warn_of_blank(len(answers) - len(filled))
    spots = {(row.target, row.key): row.spot for row in read_audits(store)}
    if reviewed := [one for one in filled if not one.is_audited]:
        spots |= spots_of_windows(store, reviewed)
    warn_of_unknown(filled, spots)
    return [
        Answered(spots[one.target, one.key], one.sense)
        for one in filled
        if one.sense and (one.target, one.key) in spots
    ]


def _warn_of_blank(rows: int) -> None:
    if rows:
        logger.warning("! Left out, with no answer: %s.", counted(rows, "row"))


def warn_of_unknown(answers: Sequence[Answer], known: Collection[tuple[str, str]]) -> None:
    """`known` are pairs of a target and a key."""
    filled = [one for one in answers if one.sense]
    unknown = [one for one in filled if (one.target, one.key) not in known]
    if len(unknown) == len(filled):
        raise InputError("No row of the sheet is in this store. Give the one that it came from.")
    if unknown:
        logger.warning(
            "! Left out, since the store does not have them: %s, such as %s. Their documents were "
            "forgotten, or their keys are damaged.",
            counted(len(unknown), "row"),
            unknown[0].where,
        )


def gate_gold(store: Store, files: Sequence[tuple[str, bytes]]) -> list[Answered]:
    """Without a sheet, the store's latest audits."""
    answers = sheet_answers(store, files) if files else []
    is_audit = all(one.is_audited for one in answers)
    return _audit_gold(store, answers) if is_audit else sheet_gold(store, answers)


def judge_answered(
    store: Store, gold: Sequence[Answered], models: Models
) -> list[tuple[Answered, Judged]]:
    """Those of the models' targets that the store still holds."""
    labels = labels_at(store, [one.spot for one in gold], models)
    if corrected := sum(label.is_corrected for label in labels.values()):
        logger.warning("! The model was taught the answers to %s.", counted(corrected, "row"))
    commonest = {name: most_frequent_sense(model) for name, model in models.items()}
    judged = []
    for one in gold:
        if label := labels.get(one.spot):
            target = one.spot.target
            sense = as_answerable(label.sense, one.known) if one.known else label.sense
            judged.append(
                (one, Judged(target, (one.sense,), sense, label.confidence, commonest[target]))
            )
    return judged
