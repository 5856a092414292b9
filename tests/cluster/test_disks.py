"""Workers that do not have the driver's disk. Each runs in a mount namespace of its own."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from cluster.servers import (
    CONFIG,
    DEMO,
    ROOT,
    on_all_workers,
    spark_master,
    spark_worker,
    submitted,
    with_delta,
)
from deltalake import write_deltalake
from planted import labels_of, read_table, table_version, write_jsonl

pytestmark = pytest.mark.cluster

UNSHARE = "unshare", "--map-root-user", "--mount"
ASKING = "wsd.spark.scans.sharing.failing_host"
HANDING = "wsd.spark.scans.choice.handed_scan"
# Too much to be sent without asking the executors, and enough to be split.
FILLER = [{"id": f"filler-{n}", "text": "Nothing here. " * 100} for n in range(4000)]
BIRD, MACHINE = ({"id": "new", "text": text} for text in ("A crane nests.", "A crane lifts."))


class Disks(NamedTuple):
    driver: Path  # no worker sees it
    partly: Path  # one of the two sees it
    workers: Path  # what a worker finds in place of either


@pytest.fixture(scope="module")
def mounts(tmp_path_factory):
    if not shutil.which("unshare") or subprocess.run([*UNSHARE, "true"]).returncode:
        pytest.skip("this system allows no mount namespaces")
    return Disks(*map(tmp_path_factory.mktemp, Disks._fields))


@pytest.fixture
def disks(mounts):
    yield mounts
    for folder in (one for disk in mounts for one in disk.iterdir()):
        shutil.rmtree(folder)


@pytest.fixture(scope="module")
def on_cluster(mounts, tmp_path_factory):
    """Run a command, and check its exit status. The functions in `without` do nothing."""

    def hiding(*folders):
        binds = "".join(f"mount --bind '{mounts.workers}' '{one}' && " for one in folders)
        return *UNSHARE, "sh", "-c", f'{binds} exec "$@"', "sh"

    def run(*arguments, status=0, without=()):
        commands.write(f"{json.dumps([list(map(str, arguments)), without])}\n".encode())
        log = []
        while not (line := driver.stdout.readline()).startswith("RESULT"):
            assert line, "".join(log[-50:])
            log.append(line)
        found, out = json.loads(line.removeprefix("RESULT"))
        assert found == status, out
        return out

    folder, script = tmp_path_factory.mktemp("cluster"), Path(__file__).with_name("driver.py")
    os.mkfifo(folder / "commands")
    with (
        (folder / "commands").open("r+b", buffering=0) as commands,  # "w" would wait for a reader
        spark_master(folder) as master,
        spark_worker(master, folder / "a", under=hiding(mounts.driver)),
        spark_worker(master, folder / "b", under=hiding(mounts.driver, mounts.partly)),
    ):
        spark = *on_all_workers(master, 2), *with_delta()
        spark += "--conf", "spark.sql.shuffle.partitions=2"
        with submitted(script, commands.name, spark=spark) as driver:
            yield run


@pytest.fixture
def store(sample_store, tmp_path):
    return shutil.copytree(sample_store, tmp_path / "store")


def new_senses(store):
    return [sense for id, sense in read_table(store, "labels", "doc_id", "sense") if id == "new"]


def test_a_corpus_on_the_drivers_disk_gives_the_same_labels(
    on_cluster, disks, sample_store, tmp_path
):
    corpus = shutil.copytree(ROOT / "sample/corpus", disks.driver / "corpus")
    on_cluster("bootstrap", *CONFIG, "--corpus", corpus, "--store", tmp_path)
    assert labels_of(tmp_path) == labels_of(sample_store)


def test_other_files_at_the_same_paths_are_not_read(on_cluster, disks, store):
    corpus = disks.partly / "corpus"
    write_jsonl(disks.workers / "corpus/a.jsonl", [*FILLER, MACHINE])
    write_jsonl(corpus / "a.jsonl", [*FILLER, BIRD])
    pq.write_table(pa.Table.from_pylist([BIRD]), corpus / "b.parquet")
    on_cluster("label", "--corpus", corpus, "--store", store)
    assert new_senses(store) == ["bird", "bird"]


def test_workers_read_a_shared_disk_themselves(on_cluster, store, tmp_path):
    write_jsonl(tmp_path / "corpus/split.jsonl", [*FILLER, BIRD])
    write_jsonl(tmp_path / "corpus/whole.jsonl", [MACHINE])
    on_cluster("label", "--corpus", tmp_path / "corpus", "--store", store, without=[HANDING])
    assert new_senses(store) == ["bird", "machine"]


def test_a_corpus_too_large_to_send_is_refused(on_cluster, disks, store):
    shard = write_jsonl(disks.partly / "corpus/a.jsonl", [BIRD])
    with shard.open("r+b") as file:
        file.truncate(300 << 20)
    out = on_cluster("label", "--corpus", shard.parent, "--store", store, status=2)
    assert "corpus is on the driver's disk" in out
    assert "at most 256 MiB itself, and this run must read 300 MiB" in out


@pytest.mark.parametrize("has_another", [False, True], ids=["missing", "different"])
@pytest.mark.parametrize("name", ["split.jsonl", "whole.txt"])
def test_an_executor_that_was_not_asked_stops_the_run(on_cluster, disks, store, name, has_another):
    if has_another:
        write_jsonl(disks.workers / "corpus" / name, [MACHINE, *FILLER])
    shard = write_jsonl(disks.driver / "corpus" / name, [BIRD, *FILLER])
    out = on_cluster("label", "--corpus", shard, "--store", store, status=2, without=[ASKING])
    assert f"{shard}: the corpus is on the driver's disk" in out
    assert table_version(store, "runs") == 0


def test_a_delta_corpus_on_the_drivers_disk_is_refused(on_cluster, disks, store):
    write_deltalake(disks.partly / "table", pa.Table.from_pylist([BIRD]))
    out = on_cluster("label", "--corpus", disks.partly / "table", "--store", store, status=2)
    assert "Delta table is on the driver's disk" in out


def test_a_store_on_the_drivers_disk_is_refused_before_any_work(on_cluster, disks):
    store = disks.partly / "store"
    [message] = on_cluster("bootstrap", *DEMO, "--store", store, status=2).splitlines()
    assert message.startswith(f"{store}: the store is on the driver's disk")
    assert ([path.name for path in store.iterdir()], [*disks.workers.iterdir()]) == (["_lock"], [])


def test_a_copy_of_the_store_on_each_machine_is_not_written(on_cluster, disks, sample_store):
    for disk in (disks.driver, disks.workers):
        shutil.copytree(sample_store, disk / "store")
    out = on_cluster("forget", "--target", "crane", "--store", disks.driver / "store", status=2)
    assert "store is on the driver's disk" in out


def test_an_export_of_documents_needs_a_shared_store_and_folder(on_cluster, disks, store, tmp_path):
    hidden = shutil.copytree(store, disks.driver / "store")
    corpus = shutil.copytree(ROOT / "sample/corpus", disks.driver / "corpus")
    export = "export", "--corpus", corpus, "--store"
    out = on_cluster(*export, hidden, "--output", tmp_path / "out", status=2)
    assert "store is on the driver's disk" in out
    out = on_cluster(*export, store, "--output", disks.driver / "out", status=2)
    assert "output folder is on the driver's disk" in out
    assert not [*disks.workers.iterdir()]
    on_cluster(*export, store, "--output", tmp_path / "out")
    written, given = (
        sorted(
            json.loads(line)["text"] for path in paths for line in path.read_bytes().splitlines()
        )
        for paths in ((tmp_path / "out").glob("*.json"), corpus.iterdir())
    )
    assert written == given


def test_a_pipeline_on_the_drivers_disk_is_refused(on_cluster, disks, tmp_path):
    import spacy

    spacy.load("en_core_web_sm").to_disk(disks.partly / "pipeline")
    config = tmp_path / "words.yaml"
    config.write_text(f"pipeline: {disks.partly}/pipeline\n{CONFIG[1].read_text()}")
    places = "--config", config, *DEMO[2:], "--store", tmp_path / "store"
    out = on_cluster("bootstrap", *places, "--analysis", "parsed", status=2)
    assert "spaCy pipeline is on the driver's disk" in out
