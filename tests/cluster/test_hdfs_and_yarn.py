"""The jobs on a real HDFS, and on YARN. Paths without a scheme are on HDFS."""

import os
import shutil
import signal
import subprocess

import pytest
from cluster.hadoop import Hadoop
from cluster.servers import (
    CONFIG,
    LOOPBACK,
    PACKED,
    ROOT,
    SPARK,
    conf,
    submit,
    submitted,
    wait_until,
    with_delta,
)
from planted import labels_of, read_table, rules_of, write_jsonl

from wsd.store.store import Store
from wsd.system.jars import delta_package

pytestmark = pytest.mark.cluster


@pytest.fixture(scope="module")
def hadoop(tmp_path_factory):
    hadoop = Hadoop(tmp_path_factory.mktemp("hadoop"))
    with hadoop.hdfs():
        hadoop.shell("-put", ROOT / "sample/corpus", "/corpus")
        yield hadoop


@pytest.fixture
def locally(hadoop):
    return {"spark": ("--master", "local[2]", *with_delta()), "environment": hadoop.environment}


def fetched(hadoop, path, folder):
    hadoop.shell("-get", path, folder / "fetched")
    return folder / "fetched"


def outcome(store):
    return labels_of(store), rules_of(store), read_table(store, "occurrences", "doc_id", "word")


def test_corpus_and_store_on_hdfs(hadoop, locally, sample_store, tmp_path):
    hadoop.shell("-cp", "/corpus", "/growing")
    places = "--corpus", "/growing", "--store", "/store"
    submit("bootstrap", *CONFIG, *places, **locally)
    # This shard is large enough to be split.
    filler = [{"id": f"filler-{n}", "text": "Nothing here. " * 100} for n in range(2000)]
    write_jsonl(tmp_path / "new/day 2/a.jsonl", [*filler, {"id": "new", "text": "A crane nests."}])
    hadoop.shell("-put", tmp_path / "new", "/growing")
    assert "in 1 shard (3 unchanged)" in submit("label", *places, **locally)

    store = fetched(hadoop, "/store", tmp_path)
    assert [row for row in labels_of(store) if row[0] != "new"] == labels_of(sample_store)
    source = f"{hadoop.uri}/growing/new/day%202/a.jsonl"
    assert ("new", "bird", source) in read_table(store, "labels", "doc_id", "sense", "source")


def test_a_second_writer_is_refused(hadoop, locally, spark):
    store, places = Store(f"{hadoop.uri}/busy"), ("--corpus", "/corpus", "--store", "/busy")
    with store.locked() as check_lock:
        out = submit("bootstrap", *CONFIG, *places, status=1, **locally)
        check_lock()
    assert f"Another run is writing to {store}" in out
    assert not list(store.files.list(store.path))


def test_the_run_after_a_killed_driver_makes_the_store_whole(
    hadoop, locally, spark, sample_store, tmp_path
):
    store, places = Store(f"{hadoop.uri}/killed"), ("--corpus", "/corpus", "--store", "/killed")
    commit = f"{store.path}/models/_delta_log/{0:020}.json"  # labels are committed after it
    with submitted("bootstrap", *CONFIG, *places, **locally, stdout=subprocess.DEVNULL) as driver:
        wait_until(lambda: store.files.exists(commit), driver)
        os.killpg(driver.pid, signal.SIGKILL)
    assert list(store.files.list(f"{store.path}/_unfinished"))
    [lease] = store.files.list(f"{store.path}/_leases")
    hadoop.shell("-touch", "-m", "-t", "20200101:000000", lease.path)  # instead of waiting

    assert "this one finishes its work" in submit("label", *places, **locally)
    after = fetched(hadoop, "/killed", tmp_path)
    assert outcome(after) == outcome(sample_store)
    assert not [*after.glob("_unfinished/*"), *after.glob("_leases/*")]


def test_yarn_in_cluster_mode_gives_local_modes_labels(hadoop, sample_store, tmp_path):
    shutil.rmtree(ROOT / "build/environment", ignore_errors=True)  # only the archive may serve
    python = "./environment/bin/python"
    settings = {
        "spark.pyspark.python": python,
        "spark.yarn.maxAppAttempts": 1,
        # The rest is for one small machine.
        "spark.yarn.jars": f"local:{SPARK}/jars/*",
        "spark.executor.instances": 1,
        "spark.sql.shuffle.partitions": 2,
    }
    # Containers do not inherit variables, and another BLAS kernel would round weights differently.
    blas = {key: value for key, value in os.environ.items() if key.startswith("OPENBLAS_")}
    for key, value in (blas | {"SPARK_LOCAL_IP": LOOPBACK}).items():
        settings |= {f"spark.{side}.{key}": value for side in ("yarn.appMasterEnv", "executorEnv")}
    spark = "--master", "yarn", "--deploy-mode", "cluster", "--packages", delta_package()
    spark += "--archives", PACKED, "--files", ROOT / "conf/demo.yaml", *conf(settings)
    environment = {
        key: one
        for key, one in hadoop.environment.items()
        if not key.startswith(("PYSPARK_", "PYTHONPATH"))
    }
    arguments = "--config", "demo.yaml", "--corpus", "/corpus", "--store", "/yarn"
    with hadoop.yarn():
        submit("bootstrap", *arguments, spark=spark, environment=environment)
    assert outcome(fetched(hadoop, "/yarn", tmp_path)) == outcome(sample_store)
