"""One writer at a time: by a lock on a local disk, and by a lease anywhere else."""

import fcntl
import logging
import random
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from wsd.core.errors import InputError, StoreBusyError
from wsd.system.files import LOCAL, file_system

logger = logging.getLogger(__name__)

LEASE_SECONDS = 60
_RENEWALS_PER_LEASE = 6
_ATTEMPTS = 4
_SECONDS_TO_STEP_BACK = 1

# Raises if this run must not commit: another has taken the store, or an executor cannot see it.
Check = Callable[[], None]


def leased(path: str) -> AbstractContextManager[Check]:
    return _Lease(path).held()


@contextmanager
def locked(folder: Path) -> Iterator[Check]:
    """The system releases the lock when the process dies, however it dies."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        file = (folder / "_lock").open("a")
    except OSError as error:
        raise InputError(f"{folder}: cannot write the store: {error.strerror}.") from None
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise _busy(folder, "when it ends") from None
        yield lambda: _check_executors(folder)


def _check_executors(folder: Path) -> None:
    """One that does not share the folder would write the tables' files to its own disk."""
    from wsd.system.executors import require_shared

    require_shared(f"{LOCAL}{folder}", "store")


def _busy(store: object, when: str) -> StoreBusyError:
    return StoreBusyError(
        f"Another run is writing to {store}. Nothing was changed; try again {when}."
    )


class _Lease:
    """A file that its run keeps rewriting. One that has not been rewritten in time is void.

    Each run writes its own file and then lists the folder. Of two runs, the later listing must show
    the other's file, so both cannot go on. Ages come from the file system's clock, not from ours.
    """

    def __init__(self, store: str) -> None:
        self._store, self._files, self._folder = store, file_system(store), f"{store}/_leases"
        self._path = f"{self._folder}/{uuid.uuid4().hex}"
        self._ended = threading.Event()
        self._renewing = threading.Lock()
        self._renewed_at, self._is_lost = time.time(), False

    @contextmanager
    def held(self) -> Iterator[Check]:
        try:
            self._take()
            threading.Thread(target=self._keep_renewing, daemon=True).start()
            yield self._check
        finally:
            self._ended.set()
            with self._renewing, suppress(Exception):  # if Spark has died, the lease runs out
                self._files.delete(self._path)

    def _take(self) -> None:
        for attempt in range(_ATTEMPTS):
            # Two runs that start together both step back, and the first to return wins.
            time.sleep(random.random() * attempt * _SECONDS_TO_STEP_BACK)
            self._renewed_at = time.time()
            self._files.write(self._path, b"")
            times = {file.path: file.modified for file in self._files.list(self._folder)}
            now = times.pop(self._path)
            if all(now - then > 1000 * LEASE_SECONDS for then in times.values()):
                for void in times:
                    self._files.delete(void)
                return
            self._files.delete(self._path)
        raise _busy(self._store, f"when it ends, or {LEASE_SECONDS} s after it was killed")

    def _keep_renewing(self) -> None:
        while not self._ended.wait(LEASE_SECONDS / _RENEWALS_PER_LEASE):
            try:
                self._renew()
            except Exception as error:  # the next renewal may get through
                logger.warning("Could not renew the lease on %s: %.200s", self._store, error)

    def _renew(self) -> None:
        with self._renewing:
            if self._ended.is_set() or self._is_lost:
                return
            # A run that takes over deletes the void lease, so a late renewal must not restore it.
            now = time.time()
            self._is_lost = not self._files.exists(self._path)
            if not self._is_lost:
                self._files.write(self._path, b"")
                if time.time() - self._renewed_at > LEASE_SECONDS:
                    self._is_lost = len(list(self._files.list(self._folder))) > 1
                self._renewed_at = now

    def _check(self) -> None:
        self._renew()
        if self._is_lost:
            raise StoreBusyError(
                f"This run stalled for over {LEASE_SECONDS} s, and another took {self._store}. "
                "Nothing was changed; try again when that one ends."
            )
