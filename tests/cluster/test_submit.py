"""The jobs under spark-submit. Everything listens on loopback only."""

import json
import os
import shutil
import signal
from contextlib import suppress
from pathlib import Path
from urllib.request import Request, urlopen

import polars
import pytest
from cluster.servers import (
    CONFIG,
    DEMO,
    ENVIRONMENT,
    LOOPBACK,
    PACKED,
    ROOT,
    finish,
    free_port,
    hadoop_version,
    on_all_workers,
    server,
    spark_master,
    spark_worker,
    submit,
    submitted,
    with_delta,
)
from planted import labels_of, read_table, rules_of

from wsd.system.jars import delta_package


def executors_of(worker):
    """A worker has other children now and then, and several of its threads may list one."""
    children, executors = set(), set()
    for thread in Path(f"/proc/{worker.pid}/task").iterdir():
        with suppress(OSError):  # it has just ended
            children.update((thread / "children").read_text().split())
    for child in children:
        with suppress(OSError):
            if b"ExecutorBackend" in Path(f"/proc/{child}/cmdline").read_bytes():
                status = Path(f"/proc/{child}/status").read_text()
                executors.add(int(status.partition("Tgid:")[2].split()[0]))
    return executors


def test_separate_executors_give_local_modes_labels(sample_store, tmp_path):
    spark = "--master", "local-cluster[2,1,1024]", *with_delta()
    submit("bootstrap", *DEMO, "--store", tmp_path, spark=spark)
    assert labels_of(tmp_path) == labels_of(sample_store)
    assert read_table(tmp_path, "shards", "source") == read_table(sample_store, "shards", "source")


@pytest.mark.cluster
def test_without_delta_the_job_says_which_package_to_give(tmp_path):
    out = submit("bootstrap", *DEMO, "--store", tmp_path, status=2)
    assert f"--packages {delta_package()}" in out


@pytest.mark.cluster
def test_a_standalone_cluster_with_a_packed_environment_survives_losing_an_executor(
    sample_store, tmp_path
):
    # The workers' own Python lacks the project, and so does the place where it was packed.
    shutil.rmtree(ROOT / "build/environment", ignore_errors=True)
    environment = ENVIRONMENT | {"PYSPARK_PYTHON": "./environment/bin/python"}
    store = tmp_path / "store"
    with (
        spark_master(tmp_path) as master,
        spark_worker(master, tmp_path / "a") as worker,
        spark_worker(master, tmp_path / "b"),
    ):
        spark = *on_all_workers(master, 2), "--packages", delta_package(), "--archives", PACKED
        job = "bootstrap", *DEMO, "--store", store
        with submitted(*job, spark=spark, environment=environment) as driver:
            assert any(line.startswith("Iteration 2") for line in iter(driver.stdout.readline, ""))
            for executor in executors_of(worker):
                os.kill(executor, signal.SIGKILL)
            assert "Lost executor" in finish(driver)
    assert (labels_of(store), rules_of(store)) == (labels_of(sample_store), rules_of(sample_store))


@pytest.mark.cluster
def test_corpus_and_store_on_s3(sample_store, tmp_path):
    ports = {name: free_port() for name in ("master", "volume", "filer", "s3")}
    listen = [f"-{name}.port={port}" for name, port in ports.items()]
    listen += [f"-{name}.port.grpc={free_port()}" for name in ports]
    keys = {"accessKey": "dummy", "secretKey": "dummy"}
    identities = [
        {"name": "test", "credentials": [keys], "actions": ["Admin"]},
        {"name": "anonymous", "actions": ["Admin"]},
    ]
    (tmp_path / "s3.json").write_text(json.dumps({"identities": identities}))
    weed = (
        ROOT / "build/seaweedfs/bin/weed",
        "server",
        "-s3",
        f"-s3.config={tmp_path}/s3.json",
        f"-dir={tmp_path}",
    )
    weed += (
        f"-ip={LOOPBACK}",
        f"-ip.bind={LOOPBACK}",
        "-master.telemetry=false",
        "-s3.port.iceberg=0",
        "-master.volumeSizeLimitMB=64",
        *listen,
    )
    endpoint = f"http://{LOOPBACK}:{ports['s3']}"

    def put(path, content=b""):
        headers = {"Content-Type": "application/octet-stream"}
        urlopen(Request(f"{endpoint}/{path}", content, headers, method="PUT"), timeout=60).close()

    settings = {
        "endpoint": endpoint,
        "endpoint.region": "us-east-1",
        "path.style.access": "true",
        "connection.ssl.enabled": "false",
        "aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "access.key": "dummy",
        "secret.key": "dummy",
    }
    connector = f"org.apache.hadoop:hadoop-aws:{hadoop_version()}"
    spark = ["--master", "local[2]", "--packages", f"{delta_package()},{connector}"]
    for key, value in settings.items():
        spark += ["--conf", f"spark.hadoop.fs.s3a.{key}={value}"]
    places = "--corpus", "s3a://news/corpus", "--store", "s3a://news/store"
    shards = sorted((ROOT / "sample/corpus").iterdir())

    with server(ports["s3"], *weed, log=tmp_path / "weed.log"):
        put("news")
        for shard in shards:
            put(f"news/corpus/day%201/{shard.name}", shard.read_bytes())
        submit("bootstrap", *CONFIG, *places, spark=spark)
        put("news/corpus/day%202/part-0.jsonl", b'{"id": "new", "text": "A crane nests."}')
        assert "in 1 shard (3 unchanged)" in submit("label", *places, spark=spark)

        options = {
            "endpoint": endpoint,
            "allow_http": "true",
            "region": "us-east-1",
            "access_key_id": "dummy",
            "secret_access_key": "dummy",
        }
        labels = polars.read_delta("s3://news/store/labels", storage_options=options).to_dicts()
    found = sorted((row["doc_id"], row["start_char"], row["sense"]) for row in labels)
    expected = read_table(sample_store, "labels", "doc_id", "start_char", "sense")
    assert found == sorted([*expected, ("new", 2, "bird")])
    assert "s3a://news/corpus/day%202/part-0.jsonl" in {row["source"] for row in labels}
