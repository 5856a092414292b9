"""The lease, on a local folder: it needs only to write, list and delete."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from wsd.core.errors import StoreBusyError
from wsd.store import locks


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(locks, "_SECONDS_TO_STEP_BACK", 0.05)
    return tmp_path.as_uri()


def test_a_second_writer_leaves_and_the_next_one_gets_in(store, tmp_path):
    with locks.leased(store) as check:
        with pytest.raises(StoreBusyError, match="Another run is writing"), locks.leased(store):
            pass
        check()
    assert os.listdir(tmp_path / "_leases") == []
    with locks.leased(store):
        assert len(os.listdir(tmp_path / "_leases")) == 1


def test_of_writers_that_start_together_never_two_get_in(store):
    start, end = Barrier(3), Barrier(3)

    def write(_):
        start.wait()
        try:
            with locks.leased(store):
                end.wait()
            return True
        except StoreBusyError:
            end.wait()
            return False

    with ThreadPoolExecutor(3) as pool:
        winners = [sum(pool.map(write, range(3))) for _ in range(5)]
    assert max(winners) == 1


def test_a_lease_that_ran_out_is_taken_over_and_its_holder_commits_nothing(store, tmp_path):
    with locks.leased(store) as check:
        [lease] = (tmp_path / "_leases").iterdir()
        os.utime(lease, (0, time.time() - locks.LEASE_SECONDS - 1))
        with locks.leased(store) as check_of_second:
            with pytest.raises(StoreBusyError, match="stalled"):
                check()
            check_of_second()


def test_a_living_writer_keeps_its_lease(store, tmp_path, monkeypatch):
    monkeypatch.setattr(locks, "_RENEWALS_PER_LEASE", 6000)
    with locks.leased(store):
        [lease] = (tmp_path / "_leases").iterdir()
        os.utime(lease, (0, 0))
        for _ in range(1000):
            time.sleep(0.01)
            if lease.stat().st_mtime:
                break
        with pytest.raises(StoreBusyError), locks.leased(store):
            pass
