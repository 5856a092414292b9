"""Progress of long Spark work, and the errors in it that are the user's to fix."""

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from py4j.protocol import Py4JError
from pyspark import SparkContext

from wsd.core.errors import InputError

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_REPORTS = 10


@contextmanager
def progress(description: str) -> Iterator[None]:
    done = threading.Event()

    def report() -> None:
        while not done.wait(_SECONDS_BETWEEN_REPORTS):
            # There is none through Connect, or if the work needs no Spark.
            if context := SparkContext._active_spark_context:
                with suppress(Py4JError, ConnectionError):
                    _log_tasks(description, context)

    logger.info("%s", description)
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


def _log_tasks(description: str, context: SparkContext) -> None:
    tracker = context.statusTracker()
    if stages := list(filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds()))):
        finished = sum(stage.numCompletedTasks for stage in stages)
        total = sum(stage.numTasks for stage in stages)
        logger.info("%s: %d of %d tasks done", description, finished, total)
