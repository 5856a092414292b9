"""Runs that die, collide or meet a newer store."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from deltalake import DeltaTable, write_deltalake
from planted import (
    CONFIG,
    TABLES,
    documents,
    failing_writes,
    labels_of,
    read_table,
    rules_of,
    table_version,
    write_jsonl,
)

from wsd.store.store import Store

slow = pytest.mark.cluster


def change_everything(site):
    """A changed shard, a new one with a reject, and new seeds."""
    write_jsonl(site.corpus / "monday/part-0.jsonl", documents(50, 7))
    write_jsonl(site.corpus / "tuesday/part-0.jsonl", [*documents(30, 8), {"text": 5}])
    site.config.write_text(CONFIG.replace("heron", "nest"))


def outcome(store):
    rows = [read_table(store, name, "source", "position") for name in ("occurrences", "rejects")]
    return labels_of(store), rules_of(store), rows, read_table(store, "models", "digest", "active")


@pytest.fixture
def undisturbed(site, wsd, tmp_path, _outcomes=[]):  # noqa: B006  (the same for every test)
    change_everything(site)
    if not _outcomes:
        copy = shutil.copytree(site.store, tmp_path / "undisturbed")
        wsd(*site.bootstrap[:-1], copy)
        _outcomes.append(outcome(copy))
    return _outcomes[0]


def start(*arguments):
    command = [sys.executable, "-m", "wsd", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)


@pytest.mark.parametrize(
    "table", [name if name == "models" else pytest.param(name, marks=slow) for name in TABLES]
)
def test_sigkill_right_after_a_commit(site, wsd, undisturbed, table):
    old = labels_of(site.store)
    commit = site.store / table / f"_delta_log/{table_version(site.store, table) + 1:020}.json"
    driver = start(*site.bootstrap)
    while not commit.exists():
        assert driver.poll() is None, driver.stderr.read()
        time.sleep(0.002)
    os.killpg(driver.pid, signal.SIGKILL)
    driver.communicate()
    assert labels_of(site.store) in (old, undisturbed[0])
    wsd(*site.bootstrap)
    assert outcome(site.store) == undisturbed
    assert not list((site.store / "_unfinished").iterdir())


@pytest.mark.parametrize("failing", [("models",), ("occurrences", "shards")], ids="+".join)
def test_failed_commits_are_made_good(site, wsd, undisturbed, failing):
    with failing_writes(*failing):
        assert "No space" in wsd(*site.bootstrap, status=1).err
    if "models" in failing:
        wsd(*site.bootstrap)
    else:  # even a run that names neither the new model nor the changed shards
        wsd("label", "--corpus", site.corpus / "monday/part-1.jsonl", "--store", site.store)
    assert outcome(site.store) == undisturbed


@slow
def test_a_full_disk_loses_nothing(site, wsd, undisturbed, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk]).returncode:
        pytest.skip("mounting a small disk needs root")
    try:
        store = shutil.copytree(site.store, disk / "store")
        (disk / "ballast").write_bytes(b"x" * (shutil.disk_usage(disk).free - 60_000))
        old = labels_of(store)
        assert "No space left" in wsd(*site.bootstrap[:-1], store, status=1).err
        assert labels_of(store) in (old, undisturbed[0])
        (disk / "ballast").unlink()
        wsd(*site.bootstrap[:-1], store)
        assert outcome(store) == undisturbed
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_second_run_leaves_with_a_message(site):
    with Store(str(site.store)).locked():
        second = start(*site.label)
        assert "Another run is writing" in second.communicate()[1]
    assert (second.returncode, table_version(site.store, "runs")) == (1, 0)


def test_ctrl_c_gets_one_line(site):
    write_jsonl(site.corpus / "tuesday/part-0.jsonl", documents(30, 8))
    driver = start(*site.bootstrap)
    assert any(line.startswith("Reading") for line in iter(driver.stderr.readline, ""))
    os.killpg(driver.pid, signal.SIGINT)
    [line] = driver.stderr.read().splitlines()
    assert (driver.wait(), line[:11]) == (130, "Interrupted")


def test_a_newer_format_is_refused(site, wsd):
    import pyarrow as pa

    future = pa.table({"store_format": [3], "other": ["layout"]})
    write_deltalake(site.store / "models", future, mode="overwrite", schema_mode="overwrite")
    for command in (site.label, site.bootstrap, ("models", "--store", site.store)):
        assert "store format 3" in wsd(*command, status=2).err
    assert DeltaTable(site.store / "runs").version() == 0
