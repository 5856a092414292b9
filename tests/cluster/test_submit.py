"""The jobs under spark-submit. Everything listens on loopback only."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.request import Request, urlopen

import polars
import pytest
from planted import labels_of, read_table, rules_of

from wsd.core.machine import package_folder
from wsd.system.jars import delta_jars, delta_package

ROOT = Path(__file__).parents[2]
SPARK = package_folder("pyspark")
DEMO = "--config", ROOT / "conf/demo.yaml", "--corpus", ROOT / "sample/corpus"
LOOPBACK = "127.0.0.1"
ENVIRONMENT = {
    **{key: value for key, value in os.environ.items() if not key.startswith(("AWS_", "PYSPARK_"))},
    "SPARK_HOME": str(SPARK),
    "SPARK_LOCAL_IP": LOOPBACK,
    "SPARK_SCALA_VERSION": "2.13",
    "PYSPARK_DRIVER_PYTHON": sys.executable,
}


def submit(job, *arguments, spark=(), python=sys.executable):
    command = [SPARK / "bin/spark-submit", "--conf", "spark.ui.enabled=false", *spark]
    return subprocess.Popen(
        list(map(str, [*command, ROOT / f"jobs/{job}.py", *arguments])),
        env=ENVIRONMENT | {"PYSPARK_PYTHON": python},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def finish(process, status=0):
    out = process.stdout.read()
    assert process.wait() == status, out[-5000:]
    return out


def free_port():
    with socket.create_server((LOOPBACK, 0)) as server:
        return server.getsockname()[1]


@contextmanager
def server(port, *command, log):
    with log.open("w") as output:
        process = subprocess.Popen(
            list(map(str, command)),
            env=ENVIRONMENT,
            stdout=output,
            stderr=output,
            start_new_session=True,
            cwd=log.parent,
        )
    try:
        for _ in range(600):
            assert process.poll() is None, log.read_text()
            with socket.socket() as probe:
                if probe.connect_ex((LOOPBACK, port)) == 0:
                    break
            time.sleep(0.1)
        yield process
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_separate_executors_give_local_modes_labels(sample_store, tmp_path):
    spark = "--master", "local-cluster[2,1,1024]", "--jars", ",".join(delta_jars())
    # Starting three JVMs on two cores takes less time without the optimising compiler.
    for side in ("driver", "executor"):
        spark += "--conf", f"spark.{side}.extraJavaOptions=-XX:TieredStopAtLevel=1"
    finish(submit("bootstrap", *DEMO, "--store", tmp_path, spark=spark))
    assert labels_of(tmp_path) == labels_of(sample_store)
    assert read_table(tmp_path, "shards", "source") == read_table(sample_store, "shards", "source")


@pytest.mark.cluster
def test_without_delta_the_job_says_which_package_to_give(tmp_path):
    out = finish(submit("bootstrap", *DEMO, "--store", tmp_path), status=2)
    assert f"--packages {delta_package()}" in out


@pytest.mark.cluster
def test_a_standalone_cluster_with_a_packed_environment_survives_losing_an_executor(
    sample_store, tmp_path
):
    # The workers' own Python lacks the project, and so does the place where it was packed.
    shutil.rmtree(ROOT / "build/environment", ignore_errors=True)
    daemon, port = (SPARK / "bin/spark-class",), free_port()
    master = f"spark://{LOOPBACK}:{port}"
    with ExitStack() as servers:
        listen = "--host", LOOPBACK, "--port", port, "--webui-port", free_port()
        servers.enter_context(
            server(
                port,
                *daemon,
                "org.apache.spark.deploy.master.Master",
                *listen,
                log=tmp_path / "master.log",
            )
        )
        workers = []
        for name in "ab":
            port = free_port()
            listen = "--host", LOOPBACK, "--port", port, "--webui-port", free_port()
            size = "--cores", 1, "--memory", "2g", "--work-dir", tmp_path / name
            worker = server(
                port,
                *daemon,
                "org.apache.spark.deploy.worker.Worker",
                *listen,
                *size,
                master,
                log=tmp_path / f"{name}.log",
            )
            workers.append(servers.enter_context(worker))
        spark = (
            "--master",
            master,
            "--packages",
            delta_package(),
            "--archives",
            f"{ROOT}/build/environment.tar.gz#environment",
        )
        store = tmp_path / "store"
        driver = submit(
            "bootstrap", *DEMO, "--store", store, spark=spark, python="./environment/bin/python"
        )
        assert any(line.startswith("Iteration 2") for line in iter(driver.stdout.readline, ""))
        children = Path(f"/proc/{workers[0].pid}/task").glob("*/children")
        [executor] = [int(pid) for path in children for pid in path.read_text().split()]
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
    [hadoop] = (SPARK / "jars").glob("hadoop-client-api-*.jar")
    connector = f"org.apache.hadoop:hadoop-aws:{hadoop.stem.rpartition('-')[2]}"
    spark = ["--master", "local[2]", "--packages", f"{delta_package()},{connector}"]
    for key, value in settings.items():
        spark += ["--conf", f"spark.hadoop.fs.s3a.{key}={value}"]
    places = "--corpus", "s3a://news/corpus", "--store", "s3a://news/store"
    shards = sorted((ROOT / "sample/corpus").iterdir())

    with server(ports["s3"], *weed, log=tmp_path / "weed.log"):
        put("news")
        for shard in shards:
            put(f"news/corpus/day%201/{shard.name}", shard.read_bytes())
        finish(submit("bootstrap", *DEMO[:2], *places, spark=spark))
        put("news/corpus/day%202/part-0.jsonl", b'{"id": "new", "text": "A crane nests."}')
        assert "in 1 shard (3 unchanged)" in finish(submit("label", *places, spark=spark))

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
