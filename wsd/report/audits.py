"""What the report shows of a store's audits."""

import logging
from collections.abc import Sequence

from wsd.core.errors import InputError
from wsd.evaluation.audit import AuditFigures, answered_audits, score_audits
from wsd.store.audits import read_audits
from wsd.store.models import active_versions
from wsd.store.store import Store

logger = logging.getLogger(__name__)


def audits_of(store: Store, targets: Sequence[str]) -> dict[str, AuditFigures]:
    """The active models' figures, for those of the targets that have an audit with answers."""
    audits, versions = answered_audits(read_audits(store)), active_versions(store, targets)
    try:
        return {one.target: one for one in score_audits(store, audits, versions)}
    except InputError as error:
        # Scoring a later version takes its parser or encoder. The rest of the page does not.
        logger.warning("! The report leaves out the audits. %s", error)
        return {}
