"""Spark Connect, against a real server. A client needs a process of its own: `on_connect.py`."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

import wsd
from wsd.model.stored import digest_of
from wsd.system.installation import installation


@pytest.fixture
def server(tmp_path):
    spark = installation()
    if not any(spark.home.glob("jars/spark-connect_*")):
        pytest.skip("this Spark comes without the Connect server")
    if spark.release < (4,) and len(socket.if_nameindex()) > 1:
        pytest.skip("this server listens on every interface; use a network of loopback alone")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": 2,
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    command = [spark.home / "bin/spark-submit", "--master", "local[2]"]
    command += [f"--conf={key}={value}" for key, value in settings.items()]
    command += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer"]
    environment = os.environ | {"SPARK_HOME": str(spark.home), "PYSPARK_PYTHON": sys.executable}
    with (tmp_path / "log").open("w") as log:
        process = subprocess.Popen(
            [*command, "spark-internal"], env=environment, cwd=tmp_path, stdout=log, stderr=log
        )
    try:
        while not is_listening(port):
            assert process.poll() is None, (tmp_path / "log").read_text()
            time.sleep(0.2)
        yield f"sc://127.0.0.1:{port}"
    finally:
        process.terminate()
        process.wait()


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def test_connect_learns_and_labels_as_a_classic_session_does(server, model, texts, seeds, tmp_path):
    texts = [*texts, None, ""]
    examples = [
        wsd.Example(str(n), "crane", text, label.start_char, label.end_char, (label.sense,))
        for n, text in enumerate(texts[:40])
        for label in model.label(text)[:1]
    ]
    asked = {"server": server, "texts": texts, "seeds": seeds, "examples": examples}
    client = [sys.executable, Path(__file__).with_name("on_connect.py"), tmp_path]
    done = subprocess.run(client, input=json.dumps(asked), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    said = json.loads(done.stdout)
    assert said["labels"] == json.loads(json.dumps(model.label_many(texts)))
    assert said["seeded"] == digest_of(model.targets["crane"])
    assert said["trained"] == digest_of(wsd.train(examples, analysis="surface").targets["crane"])
    assert "need a classic Spark session" in said["refusal"]
    if installation().release >= (4,):  # earlier, Spark ML saves nothing through Connect
        assert said["reloaded"] == said["labels"]
        [stage] = (tmp_path / "pipeline/stages").iterdir()
        assert wsd.load(stage).label(texts[0]) == model.label(texts[0])
