"""What a store's audits say of a model's labels."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from wsd.core.config import OTHER
from wsd.core.wording import counted, list_some
from wsd.evaluation.estimates import Checked, Estimate, Estimator, Threshold, thresholds
from wsd.evaluation.strata import Stratum
from wsd.readers.examples.review_sheet import Answer
from wsd.store.audits import AuditRow, take_census
from wsd.store.models import Version, load_models
from wsd.store.samples import Spot, Verdict, labels_at
from wsd.store.store import Store


class SenseFigures(NamedTuple):
    sense: str
    precision: Estimate
    recall: Estimate
    share: Estimate  # of all occurrences, corrected for the model's errors
    labelled_share: float
    threshold: Threshold | None  # for the precision that was asked for


class AuditFigures(NamedTuple):
    target: str
    model_version: int  # the one that is scored
    drawn_at: datetime
    labels: int  # those that the rows were drawn from
    answers: int
    blank: int
    accuracy: Estimate
    senses: list[SenseFigures]
    notes: list[str]

    @property
    def headline(self) -> str:
        return (
            f"{self.accuracy} right, by {counted(self.answers, 'answer')} drawn from "
            f"{counted(self.labels, 'label')} on {self.drawn_at:%Y-%m-%d}"
        )


def filled_in(rows: Iterable[AuditRow], answers: Sequence[Answer]) -> list[AuditRow]:
    """A new answer replaces an older one. A blank leaves it alone."""
    given = {(one.target, one.key): one.sense for one in answers if one.sense}
    return [row._replace(answer=given.get((row.target, row.key), row.answer)) for row in rows]


def answered_audits(
    rows: Sequence[AuditRow], answers: Sequence[Answer] = ()
) -> dict[str, list[AuditRow]]:
    """Per target, the latest audit with an answer; or, given `answers`, with one of those.

    It has a row per label that was asked about. A sheet with no answer at all does not count.
    """
    keys = {one.key for one in answers if one.sense}
    chosen = {row.target: row.audit for row in rows if row.answer and (row.key in keys or not keys)}
    returned = {(row.target, row.drawn_at) for row in rows if row.answer}
    audits: dict[str, dict[int, AuditRow]] = defaultdict(dict)
    for row in rows:
        if row.audit == chosen.get(row.target) and (row.target, row.drawn_at) in returned:
            own = audits[row.target]
            own[row.place] = row if row.answer else own.get(row.place, row)
    return {target: list(own.values()) for target, own in sorted(audits.items())}


def stratum_of(row: AuditRow) -> Stratum:
    return Stratum(row.sense, row.least_confidence, row.stratum_labels)


def known_senses(rows: Sequence[AuditRow]) -> frozenset[str]:
    """Those that the answers tell apart. For a sense that was named later, they say `other`."""
    return frozenset([*rows[0].choices, *(row.answer for row in rows if row.answer)])


def as_answerable(sense: str | None, known: Collection[str]) -> str | None:
    return sense if sense is None or sense in known else OTHER


def weights(rows: Sequence[AuditRow]) -> dict[AuditRow, float]:
    """How many labels each answered row of an audit stands for."""
    answers = Counter(stratum_of(row) for row in rows if row.answer)
    return {row: row.stratum_labels / answers[stratum_of(row)] for row in rows if row.answer}


def score_audits(
    store: Store,
    audits: Mapping[str, Sequence[AuditRow]],
    versions: Sequence[Version],
    precision: float | None = None,
) -> list[AuditFigures]:
    """Of the versions whose target has one."""
    versions = [one for one in versions if one.target in audits]
    if not versions:
        return []
    others = [one for one in versions if one.model_version != audits[one.target][0].model_version]
    spots = [row.spot for one in others for row in audits[one.target]]
    labels = labels_at(store, spots, load_models(store, others)) if others else {}
    figures = [_figures(audits[one.target], one, labels, precision) for one in versions]
    census = take_census(store, audits)
    for one in figures:
        if (now := census[one.target].labels if one.target in census else 0) != one.labels:
            one.notes.append(
                f"The store now has {counted(now, 'label')}. The figures date from the draw."
            )
    return figures


def _figures(
    rows: Sequence[AuditRow],
    version: Version,
    verdicts: Mapping[Spot, Verdict],
    precision: float | None,
) -> AuditFigures:
    checked = [Checked(stratum_of(row), row.sense, row.confidence, row.answer) for row in rows]
    notes: list[str] = []
    if blank := sum(row.answer is None for row in rows):
        notes.append(
            f"No answer in {blank:,} of {counted(len(rows), 'row')}. The figures take blank rows "
            "to be like the others. If they were the hard ones, the figures are too good."
        )
    if version.model_version != rows[0].model_version:
        checked, more = _by_another_version(rows, checked, verdicts)
        notes += more
    strata = {row.stratum for row in checked}
    labels = sum(one.labels for one in strata)
    if unseen := strata - {row.stratum for row in checked if row.answer}:
        notes.append(
            f"No answer speaks for {sum(one.labels for one in unseen) / labels:.1%} of the labels, "
            "so read the intervals and not the values. Answer more rows."
        )
    named, known = set(version.outline.all_senses), known_senses(rows)
    if later := sorted(named - known):
        notes.append(
            f"Named since the draw, and scored as `{OTHER}`: {list_some(later)}. Write the new "
            "names in the sheet where they fit and give it back, or draw a new audit."
        )
    checked = [row._replace(sense=as_answerable(row.sense, known)) for row in checked]
    seen = {sense for row in checked for sense in (row.sense, row.answer) if sense}
    senses = sorted(named & known | seen)
    estimator = Estimator(checked, {*senses, OTHER})
    least = thresholds(checked, {*senses, OTHER}, precision) if precision else {}
    figures = [
        SenseFigures(
            sense,
            estimator.precision(sense),
            estimator.recall(sense),
            estimator.share(sense),
            estimator.labelled_share(sense).value,
            least.get(sense),
        )
        for sense in senses
    ]
    counts = labels, sum(row.answer is not None for row in checked), blank
    scored = version.target, version.model_version, rows[0].drawn_at
    return AuditFigures(*scored, *counts, estimator.accuracy(), figures, notes)


def _by_another_version(
    rows: Sequence[AuditRow], as_drawn: Sequence[Checked], labels: Mapping[Spot, Verdict]
) -> tuple[list[Checked], list[str]]:
    checked, gone, corrected = [], 0, 0
    for row, drawn in zip(rows, as_drawn, strict=True):
        if not (label := labels.get(row.spot)):
            gone += row.answer is not None
            checked.append(drawn._replace(answer=None))
        elif label.is_corrected:
            # One correction mends one label, and not all those that its row stands for.
            corrected += (label.sense, label.confidence) != (drawn.sense, drawn.confidence)
            checked.append(drawn)
        else:
            checked.append(drawn._replace(sense=label.sense, confidence=label.confidence or 0))
    notes = {
        f"Left out, since their documents have changed: {counted(gone, 'answer')}.": gone,
        f"Corrected since the draw, and scored as drawn: {counted(corrected, 'row')}. "
        "They have taught this model, so draw a new audit.": corrected,
    }
    return checked, [note for note, count in notes.items() if count]
