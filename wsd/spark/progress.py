"""Progress of long Spark work, and the errors in it that are the user's to fix."""

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from wsd.core.errors import InputError
from wsd.system.compat import is_connect
from wsd.system.session import spark_session

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_REPORTS = 10


@contextmanager
def progress(description: str) -> Iterator[None]:
    session, done = spark_session(), threading.Event()

    def report() -> None:
        tracker = session.sparkContext.statusTracker()
        while not done.wait(_SECONDS_BETWEEN_REPORTS):
            stages = list(filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds())))
            if stages:
                finished = sum(stage.numCompletedTasks for stage in stages)
                total = sum(stage.numTasks for stage in stages)
                logger.info("%s: %d of %d tasks done", description, finished, total)

    logger.info("%s", description)
    if not is_connect(session):
        threading.Thread(target=report, daemon=True).start()
    try:
        yield
    except Exception as error:
        # An executor's exception arrives as text.
        raised = re.search(rf"{InputError.__module__}\.InputError: (.+)", str(error))
        if raised:
            raise InputError(raised[1]) from None
        raise
    finally:
        done.set()
